package running;

import java.time.Duration;
import java.util.Locale;

public record Run(String runner, int metres, Duration time) {
    public Run {
        if (metres <= 0) {
            throw new IllegalArgumentException("Distance must be positive");
        }
    }

    public String distance() {
        return String.format(Locale.ROOT, "%.1f km", metres / 1000.0);
    }

    public String pace() {
        Duration perKilometre = time.multipliedBy(1000).dividedBy(metres);
        return "%d:%02d /km".formatted(perKilometre.toMinutes(), perKilometre.toSecondsPart());
    }

    public String finishTime() {
        return "%d:%02d:%02d".formatted(time.toHours(), time.toMinutes(), time.toSecondsPart());
    }

    public boolean beats(Run other) {
        return metres == other.metres && time.compareTo(other.time) < 0;
    }
}
