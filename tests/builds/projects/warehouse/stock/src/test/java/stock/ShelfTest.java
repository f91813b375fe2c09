package stock;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class ShelfTest {
    @Test
    public void sourceEncodingIsKept() {
        assertEquals("\u00e9tag\u00e8re", Shelf.LABEL);
    }

    @Test
    public void resourcesAreFiltered() throws Exception {
        assertEquals("1.0-SNAPSHOT", new String(Shelf.class.getResourceAsStream("version.txt").readAllBytes()).trim());
    }
}
