package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class CartTest {
    private static Cart cartWorth(int cents) {
        return new Cart().add(new Item("voucher", cents, 0, 1));
    }

    @Test
    void emptyCartCostsNothing() {
        assertEquals(0, new Cart().total());
    }

    @Test
    void subtotalAndWeightCountEveryPiece() {
        Cart cart = new Cart().add(new Item("tea", 450, 1, 3)).add(new Item("pot", 2_900, 2, 1));
        assertEquals(4_250, cart.subtotal());
        assertEquals(5, cart.weight());
    }

    @Test
    void noDiscountBelowThreshold() {
        assertEquals(0, cartWorth(9_999).discount());
    }

    @Test
    void discountAtThreshold() {
        assertEquals(1_000, cartWorth(10_000).discount());
    }

    @Test
    void discountAboveThreshold() {
        assertEquals(2_500, cartWorth(25_000).discount());
    }

    @Test
    void totalTakesDiscountAndAddsShipping() {
        assertEquals(18_490, new Cart().add(new Item("kettle", 20_000, 2, 1)).total());
    }

    @Test
    void quantityMustBePositive() {
        assertThrows(IllegalArgumentException.class, () -> new Item("tea", 450, 1, 0));
    }
}
