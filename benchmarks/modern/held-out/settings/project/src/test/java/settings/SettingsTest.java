package settings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
    private final Settings settings = new Settings(Map.of("workers", " 8 ", "verbose", "true", "title", " "));

    @Test
    void readsNumbers() {
        assertEquals(8, settings.number("workers", 1));
    }

    @Test
    void readsFlags() {
        assertTrue(settings.flag("verbose"));
    }

    @Test
    void usesTheFallback() {
        assertEquals(3, settings.number("retries", 3));
    }

    @Test
    void blankValueDoesNotSatisfyRequired() {
        assertThrows(IllegalStateException.class, () -> settings.required("title"));
    }
}
