package shop;

/** One line of an order. Prices are in cents and weights in kilograms, both for a single piece. */
public record Item(String name, int price, int weight, int quantity) {
    public Item {
        if (quantity < 1) {
            throw new IllegalArgumentException("Cannot order " + quantity + " of " + name);
        }
    }
}
