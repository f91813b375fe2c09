package parking;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import parking.Parking.Vehicle;

class ParkingTest {
    private final Parking parking = new Parking();

    @Test
    void roundsUpToWholeHours() {
        assertEquals(500, parking.fee(Vehicle.CAR, Duration.ofMinutes(61)));
    }

    @Test
    void shortStopIsFree() {
        assertEquals(0, parking.fee(Vehicle.CAR, Duration.ofMinutes(10)));
    }

    @Test
    void chargesVans() {
        assertEquals(600, parking.fee(Vehicle.VAN, Duration.ofHours(2)));
        assertEquals(1400, parking.fee(Vehicle.VAN, Duration.ofHours(4)));
    }

    @Test
    void capsTheDay() {
        assertEquals(1800, parking.fee(Vehicle.VAN, Duration.ofHours(9)));
    }
}
