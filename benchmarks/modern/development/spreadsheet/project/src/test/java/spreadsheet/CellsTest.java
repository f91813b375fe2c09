package spreadsheet;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class CellsTest {
    @Test
    void sumSkipsText() {
        assertEquals(4.0, Cells.sum(List.of("Price", 1.5, 2.5)), 1e-9);
    }

    @Test
    void sumsAnImportedColumn() {
        assertEquals(15.5, Cells.sum(List.of("Amount", 3, 2.5, 10L)), 1e-9);
    }

    @Test
    void displaysValues() {
        assertEquals("TRUE", Cells.display(true));
        assertEquals("", Cells.display(null));
        assertEquals("7", Cells.display(7));
    }

    @Test
    void countsFilledCells() {
        assertEquals(2, Cells.countFilled(List.of("a", " ", 0)));
    }
}
