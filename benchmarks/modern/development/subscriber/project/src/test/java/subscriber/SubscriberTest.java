package subscriber;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

class SubscriberTest {
    @Test
    void greetsByName() {
        assertEquals("Hello Noor,", new Subscriber(" Noor ", "noor@example.org").greeting());
    }

    @Test
    void knowsTheDomain() {
        assertEquals("example.org", new Subscriber("Noor", "noor@example.org").domain());
    }

    @Test
    void countsARepeatedSignUpOnce() {
        var signUps = List.of(
                new Subscriber("Noor", "noor@example.org"),
                new Subscriber("Noor A.", "Noor@Example.org "),
                new Subscriber("Eli", "eli@example.org"));
        assertEquals(2, Subscriber.distinctAddresses(signUps));
    }

    @Test
    void rejectsABadAddress() {
        assertThrows(IllegalArgumentException.class, () -> new Subscriber("Noor", "example.org"));
    }
}
