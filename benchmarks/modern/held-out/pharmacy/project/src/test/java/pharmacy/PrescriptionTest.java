package pharmacy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class PrescriptionTest {
    private final Prescription prescription = new Prescription("Mr Diaz", "Cetirizine", 60, 2, LocalDate.of(2024, 3, 1));

    @Test
    void computesWhenItRunsOut() {
        assertEquals(LocalDate.of(2024, 3, 31), prescription.runsOut());
    }

    @Test
    void remindsFiveDaysAhead() {
        assertFalse(prescription.needsReminder(LocalDate.of(2024, 3, 25)));
        assertTrue(prescription.needsReminder(LocalDate.of(2024, 3, 26)));
    }

    @Test
    void namesTheMedicineInTheSubject() {
        assertEquals("Refill for Cetirizine", prescription.subject());
    }

    @Test
    void writesTheReminder() {
        assertEquals(
                List.of("Dear Mr Diaz,", "your supply of Cetirizine runs out on 2024-03-31. Please order a refill."),
                prescription.reminder().lines().toList());
    }
}
