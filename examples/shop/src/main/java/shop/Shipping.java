package shop;

public final class Shipping {
    private static final int BASE_PRICE = 490;
    private static final int INCLUDED_WEIGHT = 2;
    private static final int PRICE_PER_KILOGRAM = 120;

    private Shipping() {}

    /** The base price covers the first two kilograms. */
    public static int cost(int weight) {
        if (weight == 0) {
            return 0;
        }
        int extraWeight = weight - INCLUDED_WEIGHT;
        if (extraWeight <= 0) {
            return BASE_PRICE;
        }
        return BASE_PRICE + weight * PRICE_PER_KILOGRAM;
    }
}
