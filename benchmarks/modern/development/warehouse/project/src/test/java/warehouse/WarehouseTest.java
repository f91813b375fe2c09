package warehouse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import warehouse.Warehouse.Bin;

class WarehouseTest {
    private final Bin bolts = new Bin("A1", "bolt", 40);
    private final Bin nuts = new Bin("A2", "nut", 0);
    private final Bin moreBolts = new Bin("B7", "bolt", 25);

    @Test
    void countsAllUnits() {
        assertEquals(65, new Warehouse(List.of(bolts, nuts, moreBolts)).totalUnits());
    }

    @Test
    void listsEmptyBins() {
        assertEquals(List.of("A2"), new Warehouse(List.of(bolts, nuts)).emptyBins());
    }

    @Test
    void shipsOnlyWhatIsInStock() {
        var warehouse = new Warehouse(List.of(bolts, nuts));
        assertTrue(warehouse.canShip("bolt", 40));
        assertFalse(warehouse.canShip("nut", 1));
    }

    @Test
    void reportsStockAcrossBins() {
        var warehouse = new Warehouse(List.of(bolts, nuts, moreBolts));
        assertEquals(Map.of("bolt", 65, "nut", 0), warehouse.stockBySku());
    }
}
