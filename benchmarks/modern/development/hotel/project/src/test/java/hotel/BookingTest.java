package hotel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class BookingTest {
    private final Booking booking = new Booking("Silva", LocalDate.of(2024, 7, 30), 3, 2, 1);

    @Test
    void computesTheDeparture() {
        assertEquals(LocalDate.of(2024, 8, 2), booking.departure());
    }

    @Test
    void pricesTheStay() {
        assertEquals(435, booking.price());
    }

    @Test
    void movingKeepsThePrice() {
        assertEquals(435, booking.movedTo(LocalDate.of(2024, 9, 1)).price());
    }

    @Test
    void extendingAddsNights() {
        var longer = booking.extendedBy(2);
        assertEquals(LocalDate.of(2024, 8, 4), longer.departure());
        assertEquals(725, longer.price());
    }
}
