package mailing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LetterTest {
    private final Letter letter = new Letter("Dear {name}, you have won {prize}. Well done, {name}!");

    @Test
    void listsFieldsOnce() {
        assertEquals(List.of("name", "prize"), letter.fields());
    }

    @Test
    void fillsEveryField() {
        assertEquals("Dear Ola, you have won a bike. Well done, Ola!",
                letter.fill(Map.of("name", "Ola", "prize", "a bike")));
    }

    @Test
    void announcesACashPrize() {
        assertEquals("Dear Ola, you have won $250. Well done, Ola!",
                letter.fill(Map.of("name", "Ola", "prize", "$250")));
    }

    @Test
    void refusesIncompleteData() {
        assertThrows(IllegalArgumentException.class, () -> letter.fill(Map.of("name", "Ola")));
    }
}
