package cookbook;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cookbook.Cookbook.Recipe;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CookbookTest {
    private final Cookbook book = new Cookbook(List.of(
            new Recipe("Omelette", 10, List.of("egg", "butter")),
            new Recipe("Pancakes", 25, List.of("egg", "flour", "milk")),
            new Recipe("Risotto", 40, List.of("rice", "stock"))));

    @Test
    void findsQuickRecipes() {
        assertEquals(List.of("Omelette", "Pancakes"), book.readyWithin(25));
    }

    @Test
    void suggestsWhatThePantryAllows() {
        assertEquals(List.of("Omelette"), book.cookableFrom(Set.of("egg", "butter", "salt")));
    }

    @Test
    void emptyPantryCooksNothing() {
        assertEquals(List.of(), book.cookableFrom(Set.of()));
    }

    @Test
    void listsWhatToBuy() {
        assertEquals(List.of("flour", "milk", "stock"), book.shoppingList(Set.of("egg", "butter", "rice")));
    }
}
