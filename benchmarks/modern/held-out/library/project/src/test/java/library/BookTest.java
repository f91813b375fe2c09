package library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class BookTest {
    private final Book first = new Book("978-1-00-000001-1", "Garden Birds", 1);
    private final Book second = new Book("978-1-00-000002-8", "Garden Birds", 2);

    @Test
    void labelsLaterEditions() {
        assertEquals("Garden Birds", first.label());
        assertEquals("Garden Birds (ed. 2)", second.label());
    }

    @Test
    void laterEditionSupersedes() {
        assertTrue(second.supersedes(first));
        assertFalse(first.supersedes(second));
    }

    @Test
    void hyphensDoNotMatter() {
        assertEquals(first, new Book("9781000000011", "Garden birds", 1));
    }

    @Test
    void findsABookOnTheShelf() {
        assertEquals(1, List.of(first, second).indexOf(second));
    }
}
