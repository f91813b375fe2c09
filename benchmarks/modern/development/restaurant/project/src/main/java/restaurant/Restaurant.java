package restaurant;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

public class Restaurant {
    public record Table(int number, int seats) {}

    private final List<Table> tables;
    private final Set<Table> taken = new HashSet<>();

    public Restaurant(List<Table> tables) {
        this.tables = tables.stream().sorted(Comparator.comparingInt(Table::seats)).toList();
    }

    public boolean isFree(Table table) {
        return !taken.contains(table);
    }

    public Optional<Table> seat(int guests) {
        Optional<Table> choice = tables.stream()
                .filter(table -> table.seats() >= guests)
                .findFirst()
                .filter(this::isFree);
        choice.ifPresent(taken::add);
        return choice;
    }

    public void clear(Table table) {
        taken.remove(table);
    }

    public int freeSeats() {
        return tables.stream().filter(this::isFree).mapToInt(Table::seats).sum();
    }
}
