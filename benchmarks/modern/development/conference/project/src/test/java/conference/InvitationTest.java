package conference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class InvitationTest {
    private final Invitation guest = new Invitation("Tariq", "DevDays", "B2", false);
    private final Invitation speaker = new Invitation("Mei", "DevDays", "B2", true);

    @Test
    void marksSpeakersOnTheBadge() {
        assertEquals("Tariq", guest.badge());
        assertEquals("Mei (speaker)", speaker.badge());
    }

    @Test
    void asksSpeakersToComeEarlier() {
        assertTrue(speaker.body().contains("45 minutes early"));
    }

    @Test
    void writesTheBody() {
        assertEquals("""
                Hello Tariq,
                welcome to DevDays.
                Please arrive 15 minutes early.
                We meet in room B2.
                """, guest.body());
    }

    @Test
    void changesTheRoom() {
        assertEquals("C1", guest.movedTo("C1").room());
    }
}
