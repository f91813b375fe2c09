package loans;

import fines.Fine;

public record Loan(int days) {
    public int fine() {
        return Fine.after(days, 14);
    }
}
