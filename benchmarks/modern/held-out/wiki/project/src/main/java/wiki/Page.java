package wiki;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

public record Page(String title, String text) {
    private static final Pattern HEADING = Pattern.compile("^#+ (.+)$", Pattern.MULTILINE);

    public String slug() {
        return title.strip().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    }

    public List<String> headings() {
        return HEADING.matcher(text).results().map(match -> match.group(1)).toList();
    }

    public List<String> links() {
        return Pattern.compile("\\[\\[(.+)]]").matcher(text).results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    public boolean linksTo(Page other) {
        return links().contains(other.title());
    }
}
