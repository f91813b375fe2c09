package wiki;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class PageTest {
    @Test
    void makesASlug() {
        assertEquals("getting-started", new Page("Getting Started", "").slug());
    }

    @Test
    void listsHeadings() {
        var page = new Page("Tea", "# Origins\nFrom China.\n## Brewing\nUse hot water.");
        assertEquals(List.of("Origins", "Brewing"), page.headings());
    }

    @Test
    void followsALink() {
        assertTrue(new Page("Tea", "Brewed in a [[Teapot]].").linksTo(new Page("Teapot", "")));
    }

    @Test
    void listsAllLinks() {
        var page = new Page("Tea", "See [[Green tea]] and [[Oolong]].\nAlso [[Teapot]].");
        assertEquals(List.of("Green tea", "Oolong", "Teapot"), page.links());
    }
}
