package bank;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Ordinary code of many kinds, for the property tests. */
public class Ledger<T extends Comparable<T>> {
    enum Kind { CREDIT, DEBIT }

    record Entry(String account, long cents, Kind kind) {}

    private static final int LIMIT = 100;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Long> totals;
    private String owner;
    private T largest;

    Ledger(String owner) {
        this.totals = new HashMap<>();
        this.owner = owner == null ? "" : owner.trim();
    }

    boolean add(Entry entry) {
        if (entry == null) {
            throw new IllegalArgumentException("no entry");
        }
        if (entries.size() >= LIMIT || entry.cents() < 0) {
            return false;
        }
        long signed = switch (entry.kind()) {
            case CREDIT -> entry.cents();
            case DEBIT -> -entry.cents();
        };
        totals.merge(entry.account(), signed, Long::sum);
        return entries.add(entry);
    }

    static double mean(int[] values, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            if (i < values.length) {
                sum += values[i];
            }
        }
        return (double) sum / Math.max(1, to - from);
    }

    int load(String text) {
        int count;
        try (BufferedReader reader = new BufferedReader(new StringReader(text))) {
            count = 0;
            String line;
            while ((line = reader.readLine()) != null) {
                int space = line.indexOf(' ');
                if (space < 0)
                    continue;
                var name = line.substring(0, space);
                add(new Entry(name, Long.parseLong(line.substring(space + 1)), Kind.CREDIT));
                count++;
            }
        } catch (IOException error) {
            count = -1;
        }
        return count;
    }

    List<String> accounts(long least) {
        Predicate<Entry> isLarge = entry -> entry.cents() >= least;
        List<String> names = new ArrayList<>();
        entries.stream().filter(isLarge).forEach(entry -> {
            if (!names.contains(entry.account())) {
                names.add(entry.account());
            }
        });
        names.sort(Comparator.naturalOrder());
        return names;
    }

    void offer(T value) {
        if (largest == null || value.compareTo(largest) > 0) {
            largest = value;
        }
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Ledger<?> ledger)) {
            return false;
        }
        return owner.equals(ledger.owner) && totals.equals(ledger.totals);
    }

    String grade(char mark) {
        StringBuilder out = new StringBuilder();
        switch (mark) {
            case 'a':
                out.append("good");
                break;
            default:
                out.append(mark).append('?');
        }
        while (true) {
            if (out.length() > 7) {
                return out.toString();
            }
            out.append(' ');
        }
    }
}
