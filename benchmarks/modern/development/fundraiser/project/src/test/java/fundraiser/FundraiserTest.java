package fundraiser;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FundraiserTest {
    private final Fundraiser fundraiser = new Fundraiser("New roof", 800);

    @Test
    void addsUpGifts() {
        fundraiser.donate(50);
        fundraiser.donate(150);
        assertEquals(200, fundraiser.raised());
        assertEquals(25, fundraiser.percent());
    }

    @Test
    void showsProgress() {
        fundraiser.donate(600);
        assertEquals("New roof: 75% funded, 200 to go", fundraiser.banner());
    }

    @Test
    void celebratesTheGoal() {
        fundraiser.donate(500);
        fundraiser.donate(300);
        assertEquals("New roof: goal reached with 2 gifts", fundraiser.banner());
    }
}
