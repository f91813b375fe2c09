package chores;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChoresTest {
    private final Chores chores = new Chores();

    @BeforeEach
    void fill() {
        chores.add("Mow lawn", "Sam", LocalDate.of(2024, 5, 12));
        chores.add("Pay rent", "Kim", LocalDate.of(2024, 5, 1));
    }

    @Test
    void ordersByDueDate() {
        assertEquals(List.of("Pay rent", "Mow lawn"), chores.agenda());
    }

    @Test
    void somedayChoresComeAtTheEnd() {
        chores.add("Paint shed", "Sam", null);
        chores.add("Book dentist", "Kim", LocalDate.of(2024, 5, 6));
        assertEquals(List.of("Pay rent", "Book dentist", "Mow lawn", "Paint shed"), chores.agenda());
    }

    @Test
    void findsOverdueChores() {
        assertEquals(List.of("Pay rent"), chores.overdue(LocalDate.of(2024, 5, 12)));
    }

    @Test
    void countsWorkload() {
        assertEquals(Map.of("Sam", 1L, "Kim", 1L), chores.workload());
    }
}
