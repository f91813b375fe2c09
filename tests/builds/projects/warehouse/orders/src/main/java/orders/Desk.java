package orders;

import java.util.function.Consumer;
import stock.Shelf;

public class Desk {
    public static void order(Shelf shelf, int wanted, Consumer<Integer> courier) {
        if (shelf.holds(wanted)) {
            courier.accept(wanted);
        }
    }
}
