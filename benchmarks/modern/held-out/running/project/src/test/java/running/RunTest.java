package running;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RunTest {
    private final Run park = new Run("Jo", 5000, Duration.ofSeconds(25 * 60 + 30));
    private final Run half = new Run("Jo", 21097, Duration.parse("PT1H52M7S"));

    @Test
    void showsTheDistance() {
        assertEquals("21.1 km", half.distance());
    }

    @Test
    void showsThePace() {
        assertEquals("5:06 /km", park.pace());
    }

    @Test
    void showsAParkRunTime() {
        assertEquals("0:25:30", park.finishTime());
    }

    @Test
    void showsAHalfMarathonTime() {
        assertEquals("1:52:07", half.finishTime());
    }

    @Test
    void fasterRunWins() {
        assertTrue(park.beats(new Run("Al", 5000, Duration.ofMinutes(26))));
    }
}
