package orders;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import stock.Shelf;

abstract class DeskContract {
    final Consumer<Integer> courier = mock();

    @Test
    void shipsTheOnlyPiece() {
        Desk.order(new Shelf(1), 1, courier);
        verify(courier).accept(1);
    }
}
