package mailing;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

public class Letter {
    private static final Pattern FIELD = Pattern.compile("\\{(\\w+)}");

    private final String text;

    public Letter(String text) {
        this.text = text;
    }

    public List<String> fields() {
        return FIELD.matcher(text).results().map(match -> match.group(1)).distinct().toList();
    }

    public List<String> missing(Map<String, String> values) {
        return fields().stream().filter(field -> !values.containsKey(field)).toList();
    }

    public String fill(Map<String, String> values) {
        if (!missing(values).isEmpty()) {
            throw new IllegalArgumentException("No value for " + String.join(", ", missing(values)));
        }
        return FIELD.matcher(text).replaceAll(match -> values.get(match.group(1)));
    }
}
