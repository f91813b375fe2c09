package parking;

import java.time.Duration;

public class Parking {
    public enum Vehicle { BICYCLE, MOTORBIKE, CAR, VAN }

    private static final int DAILY_CAP = 1800;

    public long billedHours(Duration stay) {
        return (stay.toMinutes() + 59) / 60;
    }

    public boolean isGracePeriod(Duration stay) {
        return stay.toMinutes() <= 10;
    }

    public long fee(Vehicle vehicle, Duration stay) {
        long hours = isGracePeriod(stay) ? 0 : billedHours(stay);
        return switch (vehicle) {
            case BICYCLE -> 0;
            case MOTORBIKE -> Math.min(hours * 100, DAILY_CAP);
            case CAR -> Math.min(hours * 250, DAILY_CAP);
            case VAN -> {
                long base = hours * 300;
                long surcharged = hours > 2 ? base + 200 : base;
                yield Math.min(base, DAILY_CAP);
            }
        };
    }
}
