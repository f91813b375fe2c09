package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ShippingTest {
    @Test
    void nothingToShipIsFree() {
        assertEquals(0, Shipping.cost(0));
    }

    @Test
    void lightParcelPaysBasePrice() {
        assertEquals(490, Shipping.cost(1));
        assertEquals(490, Shipping.cost(2));
    }

    @Test
    void heavyParcelPaysForExtraWeight() {
        assertEquals(610, Shipping.cost(3));
        assertEquals(1_450, Shipping.cost(10));
    }
}
