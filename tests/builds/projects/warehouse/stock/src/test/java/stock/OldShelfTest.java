package stock;

import junit.framework.TestCase;

public class OldShelfTest extends TestCase {
    public void testHoldsFewer() {
        assertTrue(new Shelf(5).holds(1));
    }

    public void testLacksMore() {
        assertFalse(new Shelf(5).holds(6));
    }
}
