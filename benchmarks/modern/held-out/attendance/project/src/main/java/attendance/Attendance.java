package attendance;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

public class Attendance {
    private final YearMonth month;
    private final Set<LocalDate> present;

    public Attendance(YearMonth month, Set<LocalDate> present) {
        this.month = month;
        this.present = Set.copyOf(present);
    }

    public static boolean isWeekday(LocalDate date) {
        return date.getDayOfWeek() != DayOfWeek.SATURDAY && date.getDayOfWeek() != DayOfWeek.SUNDAY;
    }

    public List<LocalDate> workingDays() {
        return IntStream.range(1, month.lengthOfMonth())
                .mapToObj(month::atDay)
                .filter(Attendance::isWeekday)
                .toList();
    }

    public Optional<LocalDate> firstAbsence() {
        return workingDays().stream().filter(day -> !present.contains(day)).findFirst();
    }

    public long weekendShifts() {
        return present.stream().filter(day -> !isWeekday(day)).count();
    }
}
