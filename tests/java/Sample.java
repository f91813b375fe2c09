import java.io.IOException;
import java.io.StringReader;
import java.util.*;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A little of everything, for tests that compare whole tables. */
class Sample<T extends Comparable<T>> {
    enum Size { SMALL, LARGE }

    record Item(String name, long price, Size size) {
        Item {
            name = name.trim();
        }
    }

    static final int LIMIT = 10;
    private final List<Item> items = new ArrayList<>();
    private final T best;

    Sample(Collection<? extends T> candidates) {
        best = Collections.max(candidates);
    }

    long total(Size wanted, int... extras) {
        long sum = 0;
        for (var item : items) {
            if (item.size() != wanted) {
                continue;
            }
            sum += item.price() * (extras.length > 0 ? extras[0] : 1);
        }
        return Math.min(sum, LIMIT);
    }

    Map<Size, List<String>> names() {
        items.sort(Comparator.comparing(Item::name).thenComparingLong(item -> -item.price()));
        return items.stream()
                .filter(item -> !item.name().isEmpty())
                .collect(Collectors.groupingBy(Item::size, Collectors.mapping(Item::name, Collectors.toList())));
    }

    String describe(Object thing) {
        if (!(thing instanceof Item item)) {
            return "größe 😀 " + thing;
        }
        var weight = switch (item.size()) {
            case SMALL -> 1;
            case LARGE -> {
                double scaled = item.price() / 2f;
                yield scaled;
            }
        };
        return String.format("%s %f", item.name().charAt(0), weight);
    }

    int first(String text) {
        int found;
        try (var reader = new StringReader(text)) {
            found = reader.read();
        } catch (IOException | IllegalStateException e) {
            found = e.getMessage().length();
        } finally {
            items.clear();
        }
        return found;
    }

    <R> Iterator<R> repeated(Function<? super T, ? extends R> mapper, int times) {
        return new Iterator<R>() {
            private int done;

            public boolean hasNext() {
                return done < times;
            }

            public R next() {
                done++;
                return Optional.of(best).map(mapper).orElseThrow();
            }
        };
    }

    static int search(int[][] grid, byte needle) {
        class Counter {
            int steps;
        }
        var counter = new Counter();
        rows:
        for (int row = 0; row < grid.length; row++) {
            int column = 0;
            while (true) {
                counter.steps += 1;
                if (column >= grid[row].length) {
                    continue rows;
                }
                if ((grid[row][column++] & 0xFF) == needle) {
                    break rows;
                }
            }
        }
        return counter.steps;
    }
}
