package settings;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

public class Settings {
    private final Map<String, String> values;

    public Settings(Map<String, String> values) {
        this.values = new HashMap<>(values);
    }

    public Optional<String> text(String key) {
        return Optional.of(values.get(key)).map(String::strip).filter(value -> !value.isEmpty());
    }

    public int number(String key, int fallback) {
        return text(key).map(Integer::parseInt).orElse(fallback);
    }

    public boolean flag(String key) {
        return text(key).map(Boolean::parseBoolean).orElse(false);
    }

    public String required(String key) {
        return text(key).orElseThrow(() -> new IllegalStateException("Missing setting: " + key));
    }
}
