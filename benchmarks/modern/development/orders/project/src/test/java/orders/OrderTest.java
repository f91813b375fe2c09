package orders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import orders.Order.Status;
import org.junit.jupiter.api.Test;

class OrderTest {
    private final Order placed = new Order("A-17", Status.PLACED, 4200);

    @Test
    void movesThroughTheSteps() {
        assertEquals(Status.PACKED, placed.advance().advance().status());
    }

    @Test
    void shippedOrderCannotBeCancelled() {
        var shipped = new Order("A-18", Status.SHIPPED, 900);
        assertFalse(shipped.canCancel());
        assertEquals(0, shipped.refundOnCancel());
    }

    @Test
    void unpaidOrderHasNothingToRefund() {
        assertEquals(0, placed.refundOnCancel());
    }

    @Test
    void refundsInFullUntilShipping() {
        assertEquals(4200, placed.advance().refundOnCancel());
        assertEquals(4200, placed.advance().advance().refundOnCancel());
    }
}
