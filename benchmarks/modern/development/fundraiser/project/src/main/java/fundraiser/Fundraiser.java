package fundraiser;

import java.util.ArrayList;
import java.util.List;

public class Fundraiser {
    private final String cause;
    private final int goal;
    private final List<Integer> gifts = new ArrayList<>();

    public Fundraiser(String cause, int goal) {
        this.cause = cause;
        this.goal = goal;
    }

    public void donate(int amount) {
        gifts.add(amount);
    }

    public int raised() {
        return gifts.stream().mapToInt(Integer::intValue).sum();
    }

    public int percent() {
        return raised() * 100 / goal;
    }

    public String banner() {
        if (raised() >= goal) {
            return "%s: goal reached with %d gifts".formatted(cause, gifts.size());
        }
        return "%s: %d% funded, %d to go".formatted(cause, percent(), goal - raised());
    }
}
