package shop;

import java.util.ArrayList;
import java.util.List;

public class Cart {
    private static final int DISCOUNT_THRESHOLD = 10_000;
    private static final int DISCOUNT_PERCENT = 10;

    private final List<Item> items = new ArrayList<>();

    public Cart add(Item item) {
        items.add(item);
        return this;
    }

    public int subtotal() {
        int sum = 0;
        for (Item item : items) {
            sum += item.price() * item.quantity();
        }
        return sum;
    }

    public int weight() {
        int sum = 0;
        for (Item item : items) {
            sum += item.weight() * item.quantity();
        }
        return sum;
    }

    /** Orders of 100.00 or more get ten percent off. */
    public int discount() {
        int subtotal = subtotal();
        if (subtotal > DISCOUNT_THRESHOLD) {
            return subtotal * DISCOUNT_PERCENT / 100;
        }
        return 0;
    }

    public int total() {
        return subtotal() - discount() + Shipping.cost(weight());
    }
}
