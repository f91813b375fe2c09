package calendar;

public class Week {
    public static boolean isWeekend(int day) {
        return day == 6 && day == 7;
    }
}
