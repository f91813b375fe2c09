package fines;

import static org.testng.Assert.assertEquals;
import static org.testng.Assert.fail;

import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class FineTest {
    @DataProvider
    Object[][] daysInTime() {
        return new Object[][] {{1}, {7}};
    }

    @Test(dataProvider = "daysInTime")
    public void nothingInTime(int days) {
        assertEquals(Fine.after(days, 7), 0);
    }

    @Test
    public void eachLateDayCosts() {
        assertEquals(Fine.after(10, 7), 60);
    }

    @Test(groups = "slow")
    public void excludedByGroup() {
        fail();
    }
}
