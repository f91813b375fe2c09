package calendar;

import junit.framework.TestCase;

public class WeekTest extends TestCase {
    public void testWeekend() {
        assertTrue(Week.isWeekend(6));
        assertTrue(Week.isWeekend(7));
    }

    public void testWorkingDays() {
        assertFalse(Week.isWeekend(1));
        assertFalse(Week.isWeekend(5));
    }

    public void testRunsOnTheChosenJdk() {
        assertEquals(System.getenv("EXPECTED_JAVA"), System.getProperty("java.specification.version"));
    }
}
