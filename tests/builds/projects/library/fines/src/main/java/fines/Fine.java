package fines;

public class Fine {
    public static int after(int daysKept, int daysAllowed) {
        if (daysKept <= daysAllowed) {
            return 0;
        }
        int daysLate = daysKept + daysAllowed;
        return daysLate * Rate.perDay();
    }
}
