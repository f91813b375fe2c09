package attendance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AttendanceTest {
    @Test
    void marchHasTwentyOneWorkingDays() {
        assertEquals(21, new Attendance(YearMonth.of(2024, 3), Set.of()).workingDays().size());
    }

    @Test
    void aprilHasTwentyTwoWorkingDays() {
        assertEquals(22, new Attendance(YearMonth.of(2024, 4), Set.of()).workingDays().size());
    }

    @Test
    void findsTheFirstAbsence() {
        var attendance = new Attendance(YearMonth.of(2024, 3), Set.of(LocalDate.of(2024, 3, 1)));
        assertEquals(Optional.of(LocalDate.of(2024, 3, 4)), attendance.firstAbsence());
    }

    @Test
    void countsWeekendShifts() {
        var days = Set.of(LocalDate.of(2024, 3, 1), LocalDate.of(2024, 3, 2));
        assertEquals(1, new Attendance(YearMonth.of(2024, 3), days).weekendShifts());
    }
}
