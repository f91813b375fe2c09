package chores;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

public class Chores {
    public record Chore(String title, String owner, LocalDate due) {}

    private final List<Chore> chores = new ArrayList<>();

    public void add(String title, String owner, LocalDate due) {
        chores.add(new Chore(title, owner, due));
    }

    public List<String> overdue(LocalDate today) {
        return chores.stream()
                .filter(chore -> chore.due() != null && chore.due().isBefore(today))
                .map(Chore::title)
                .toList();
    }

    public List<String> agenda() {
        return chores.stream()
                .sorted(Comparator.nullsLast(Comparator.comparing(Chore::due)))
                .map(Chore::title)
                .toList();
    }

    public Map<String, Long> workload() {
        return chores.stream().collect(Collectors.groupingBy(Chore::owner, Collectors.counting()));
    }
}
