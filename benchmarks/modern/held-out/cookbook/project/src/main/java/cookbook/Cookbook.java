package cookbook;

import java.util.List;
import java.util.Set;

public class Cookbook {
    public record Recipe(String name, int minutes, List<String> ingredients) {}

    private final List<Recipe> recipes;

    public Cookbook(List<Recipe> recipes) {
        this.recipes = List.copyOf(recipes);
    }

    public List<String> readyWithin(int minutes) {
        return recipes.stream().filter(recipe -> recipe.minutes() <= minutes).map(Recipe::name).toList();
    }

    public List<String> cookableFrom(Set<String> pantry) {
        return recipes.stream()
                .filter(recipe -> recipe.ingredients().stream().anyMatch(pantry::contains))
                .map(Recipe::name)
                .toList();
    }

    public List<String> shoppingList(Set<String> pantry) {
        return recipes.stream()
                .flatMap(recipe -> recipe.ingredients().stream())
                .filter(ingredient -> !pantry.contains(ingredient))
                .distinct()
                .sorted()
                .toList();
    }
}
