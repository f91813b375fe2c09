package changelog;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class Changelog {
    private static final Pattern KIND = Pattern.compile("(feat|fix|docs|chore): .+");
    private static final Pattern TICKET = Pattern.compile("\\b[A-Z]{2,5}-\\d+\\b");

    private final List<String> commits;

    public Changelog(List<String> commits) {
        this.commits = List.copyOf(commits);
    }

    public static String kindOf(String commit) {
        Matcher matcher = KIND.matcher(commit);
        return matcher.matches() ? matcher.group(1) : "other";
    }

    public static Optional<String> ticketOf(String commit) {
        Matcher matcher = TICKET.matcher(commit);
        return matcher.matches() ? Optional.of(matcher.group()) : Optional.empty();
    }

    public List<String> tickets() {
        return commits.stream().map(Changelog::ticketOf).flatMap(Optional::stream).distinct().toList();
    }

    public boolean hasFeatures() {
        return commits.stream().map(Changelog::kindOf).anyMatch("feat"::equals);
    }
}
