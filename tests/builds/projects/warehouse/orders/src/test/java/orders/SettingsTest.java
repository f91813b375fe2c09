package orders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import stock.Shelf;

/** Passes only when it is run as the POM says. */
class SettingsTest {
    @Test
    void argLine() {
        assertEquals("resolved", System.getProperty("orders.late"));
        assertEquals("good day", System.getProperty("orders.greeting"));
    }

    @Test
    void propertiesAndEnvironment() {
        assertEquals("north, south", System.getProperty("orders.region"));
        assertEquals("test", System.getenv("ORDERS_MODE"));
    }

    @Test
    void workingFolder() throws Exception {
        assertEquals("bolts", Files.readString(Path.of("catalogue.txt")).trim());
    }

    @Test
    void assertionsAndParameterNames() throws Exception {
        assertTrue(Desk.class.desiredAssertionStatus());
        assertEquals("count", Shelf.class.getConstructor(int.class).getParameters()[0].getName());
    }

    @Test
    @Tag("slow")
    void excludedByTag() {
        fail();
    }
}
