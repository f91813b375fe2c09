package league;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import league.League.Team;
import org.junit.jupiter.api.Test;

class LeagueTest {
    private final Team rovers = new Team("Rovers", 4, 1, 12, 8);
    private final Team united = new Team("United", 4, 1, 15, 5);
    private final Team albion = new Team("Albion", 2, 2, 11, 6);

    @Test
    void awardsThreePointsForAWin() {
        assertEquals(13, rovers.points());
    }

    @Test
    void ranksTheTable() {
        assertEquals(List.of("United", "Rovers", "Albion"), new League(List.of(rovers, albion, united)).standings());
    }

    @Test
    void goalDifferenceBreaksTies() {
        assertEquals(List.of("United", "Rovers"), new League(List.of(rovers, united)).standings());
    }

    @Test
    void addsUpGoals() {
        assertEquals(23, new League(List.of(rovers, albion)).totalGoals());
    }
}
