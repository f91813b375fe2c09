package restaurant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import restaurant.Restaurant.Table;

class RestaurantTest {
    private final Restaurant restaurant = new Restaurant(List.of(new Table(1, 6), new Table(2, 2), new Table(3, 4)));

    @Test
    void picksTheSmallestTableThatFits() {
        assertEquals(3, restaurant.seat(3).orElseThrow().number());
        assertEquals(8, restaurant.freeSeats());
    }

    @Test
    void turnsAwayALargeParty() {
        assertTrue(restaurant.seat(7).isEmpty());
    }

    @Test
    void seatsTwoCouples() {
        assertEquals(Optional.of(2), restaurant.seat(2).map(Table::number));
        assertEquals(Optional.of(3), restaurant.seat(2).map(Table::number));
    }

    @Test
    void clearedTableIsFreeAgain() {
        restaurant.clear(restaurant.seat(5).orElseThrow());
        assertEquals(12, restaurant.freeSeats());
    }
}
