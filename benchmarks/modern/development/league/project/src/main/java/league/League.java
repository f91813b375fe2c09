package league;

import java.util.Comparator;
import java.util.List;

public class League {
    public record Team(String name, int wins, int draws, int scored, int conceded) {
        public int points() {
            return 3 * wins + draws;
        }

        public int goalDifference() {
            return scored - conceded;
        }
    }

    private final List<Team> teams;

    public League(List<Team> teams) {
        this.teams = List.copyOf(teams);
    }

    public List<String> standings() {
        return teams.stream()
                .sorted(Comparator.comparingInt(Team::points).reversed()
                        .thenComparingInt(Team::goalDifference).reversed())
                .map(Team::name)
                .toList();
    }

    public int totalGoals() {
        return teams.stream().mapToInt(Team::scored).sum();
    }
}
