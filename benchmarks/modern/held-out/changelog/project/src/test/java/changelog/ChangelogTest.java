package changelog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ChangelogTest {
    private final Changelog log = new Changelog(List.of(
            "feat: export to CSV (SHOP-12)", "docs: reword the intro", "fix: OPS-7 retry on timeout"));

    @Test
    void classifiesCommits() {
        assertEquals("fix", Changelog.kindOf("fix: round prices"));
        assertEquals("other", Changelog.kindOf("Revert fix: round prices"));
    }

    @Test
    void noticesFeatures() {
        assertTrue(log.hasFeatures());
    }

    @Test
    void collectsTickets() {
        assertEquals(List.of("SHOP-12", "OPS-7"), log.tickets());
    }

    @Test
    void commitMayHaveNoTicket() {
        assertEquals(Optional.empty(), Changelog.ticketOf("chore: tidy up"));
    }
}
