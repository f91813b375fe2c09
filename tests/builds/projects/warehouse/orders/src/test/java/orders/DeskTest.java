package orders;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import stock.Shelf;

class DeskTest extends DeskContract {
    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void shipsWhatIsThere(int wanted) {
        Desk.order(new Shelf(5), wanted, courier);
        verify(courier).accept(wanted);
    }

    @Test
    void shipsNothingBeyondTheStock() {
        Desk.order(new Shelf(5), 6, courier);
        verifyNoInteractions(courier);
    }

    @Nested
    class LargeShelf {
        @Test
        void holdsItsWholeStock() {
            assertTrue(new Shelf(100).holds(100));
        }
    }
}
