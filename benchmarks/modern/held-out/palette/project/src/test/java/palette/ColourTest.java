package palette;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class ColourTest {
    @Test
    void parsesHex() {
        assertEquals(new Colour(255, 128, 0), Colour.parse("#ff8000"));
    }

    @Test
    void writesPastels() {
        assertEquals("#ffc0cb", new Colour(255, 192, 203).hex());
    }

    @Test
    void invertsYellowToBlue() {
        assertEquals("#0000ff", new Colour(255, 255, 0).inverted().hex());
    }

    @Test
    void mixesEvenly() {
        assertEquals(new Colour(50, 20, 100), new Colour(100, 0, 0).mix(new Colour(0, 40, 200)));
    }

    @Test
    void rejectsChannelsOutOfRange() {
        assertThrows(IllegalArgumentException.class, () -> new Colour(0, 256, 0));
    }
}
