package clinic;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

public class Clinic {
    public record Patient(int arrival, String name, int urgency) {}

    private final NavigableSet<Patient> waiting;
    private int arrivals;

    public Clinic() {
        waiting = new TreeSet<>(Comparator.comparingInt(Patient::urgency).reversed());
    }

    public void checkIn(String name, int urgency) {
        if (urgency < 1 || urgency > 5) {
            throw new IllegalArgumentException("Urgency must be from 1 to 5");
        }
        waiting.add(new Patient(++arrivals, name, urgency));
    }

    public Optional<String> callNext() {
        return Optional.ofNullable(waiting.pollFirst()).map(Patient::name);
    }

    public List<String> queue() {
        return waiting.stream().map(Patient::name).toList();
    }
}
