package flights;

import static org.junit.jupiter.api.Assertions.assertEquals;

import flights.Flights.Offer;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FlightsTest {
    private final Offer budget = new Offer("BX10", 60, 55, 190, 1);
    private final Offer regular = new Offer("RG22", 90, 10, 150, 1);
    private final Offer premium = new Offer("PR7", 210, 0, 95, 0);
    private final Flights flights = new Flights(List.of(budget, regular, premium));

    @Test
    void findsTheFastest() {
        assertEquals(Optional.of(premium), flights.fastest());
    }

    @Test
    void findsTheCheapest() {
        assertEquals(Optional.of(regular), flights.cheapest());
    }

    @Test
    void listsDirectFlights() {
        assertEquals(List.of(premium), flights.direct());
    }

    @Test
    void respectsTheBudget() {
        assertEquals(List.of(budget, regular), flights.within(115));
    }
}
