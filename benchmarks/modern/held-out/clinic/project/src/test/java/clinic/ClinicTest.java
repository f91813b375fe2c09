package clinic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ClinicTest {
    private final Clinic clinic = new Clinic();

    @Test
    void callsTheMostUrgentFirst() {
        clinic.checkIn("Omar", 2);
        clinic.checkIn("Lena", 5);
        assertEquals(Optional.of("Lena"), clinic.callNext());
        assertEquals(List.of("Omar"), clinic.queue());
    }

    @Test
    void queuesABusyMorning() {
        clinic.checkIn("Omar", 2);
        clinic.checkIn("Lena", 4);
        clinic.checkIn("Abe", 2);
        clinic.checkIn("Zoe", 2);
        assertEquals(List.of("Lena", "Omar", "Abe", "Zoe"), clinic.queue());
    }

    @Test
    void emptyRoomHasNobodyToCall() {
        assertTrue(clinic.callNext().isEmpty());
    }

    @Test
    void rejectsUnknownUrgency() {
        assertThrows(IllegalArgumentException.class, () -> clinic.checkIn("Omar", 6));
    }
}
