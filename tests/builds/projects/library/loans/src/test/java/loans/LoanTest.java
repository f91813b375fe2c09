package loans;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import org.junit.jupiter.api.Test;

class LoanTest {
    @Test
    void lateLoanIsFined() {
        assertEquals(20, new Loan(15).fine());
        assertEquals(320, new Loan(30).fine());
    }

    @Test
    void runsAsTheBuildSays() {
        assertEquals("east side", System.getProperty("loans.branch"));
        assertEquals("test", System.getenv("LOANS_MODE"));
    }

    @Test
    void excludedByFilter() {
        fail();
    }
}
