package mutemapr.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What watched code calls: it varies one of a test's inputs, and keeps the results that follow. */
public final class Inputs {
    /** For a value that the test supplies. Those are counted as they come. */
    static final int OF_TEST = 0;

    private static final int DEPTH = 4;
    private static final Set<Long> RESULTS = ConcurrentHashMap.newKeySet();

    private static Request.Variation variation;
    private static int supplied;

    private Inputs() {}

    static void begin(Request.Variation wanted) {
        variation = wanted;
        supplied = 0;
        RESULTS.clear();
    }

    /** A digest of the results, whatever their order and however often each came. */
    static long end() {
        variation = null;
        return RESULTS.stream().mapToLong(each -> each * each + each).sum();
    }

    public static int vary(int value, int place) {
        return (int) vary((long) value, place);
    }

    public static boolean vary(boolean value, int place) {
        return value ^ kindAt(place) == 1;
    }

    public static long vary(long value, int place) {
        return new long[] {value, value + 1, value - 1, 0, -value, 2 * value}[kindAt(place)];
    }

    public static double vary(double value, int place) {
        return new double[] {value, value + 1, value - 0.5, 0, -value, 2 * value}[kindAt(place)];
    }

    public static String vary(String value, int place) {
        int kind = kindAt(place);
        if (kind == 0 || value == null) {
            return value;
        }
        if (value.isEmpty()) {
            return kind == 1 ? " " : "a";
        }
        int last = value.length() - 1;
        String upper = value.toUpperCase(Locale.ROOT);
        String recased = upper.equals(value) ? value.toLowerCase(Locale.ROOT) : upper;
        return new String[] {
            value.substring(0, last) + (char) (value.charAt(last) ^ 1),
            recased.equals(value) ? (char) (value.charAt(0) ^ 1) + value.substring(1) : recased,
            "",
            " " + value + " ",
            value.substring(0, last)
        }[kind - 1];
    }

    public static void returns(Object value) {
        try {
            RESULTS.add(digest(value, DEPTH));
        } catch (IllegalAccessException | RuntimeException | LinkageError unreadable) {
            RESULTS.add(-1L);
        }
    }

    public static void returns(int value) {
        RESULTS.add((long) value + 2);
    }

    public static void returns(long value) {
        RESULTS.add(value + 2);
    }

    public static void returns(double value) {
        RESULTS.add(Double.doubleToLongBits(value));
    }

    private static int kindAt(int place) {
        Request.Variation wanted = variation;
        return wanted != null && wanted.place == (place == OF_TEST ? supplied++ : place) ? wanted.kind : 0;
    }

    /** The same in every class loader. It calls no method of the project. */
    private static long digest(Object value, int depth) throws IllegalAccessException {
        if (value == null || depth == 0) {
            return 1;
        }
        Class<?> type = value.getClass();
        long digest = 17;
        if (value instanceof Enum) {
            digest = ((Enum<?>) value).name().hashCode();
        } else if (StateDigest.isProjects(type)) {
            for (; StateDigest.isProjects(type); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                        field.setAccessible(true);
                        digest += field.getName().hashCode() * digest(field.get(value), depth - 1);
                    }
                }
            }
        } else if (value instanceof CharSequence || value instanceof Number || value instanceof Boolean
                || value instanceof Character || type.getName().startsWith("java.time.")) {
            digest = value.toString().hashCode();
        } else if (value instanceof Optional) {
            digest += digest(((Optional<?>) value).orElse(null), depth);
        } else if (value instanceof Collection || value instanceof Map) {
            boolean isOrdered = !(value instanceof Set || value instanceof Map);
            for (Object each : value instanceof Map ? ((Map<?, ?>) value).values() : (Collection<?>) value) {
                digest = digest * (isOrdered ? 31 : 1) + digest(each, depth - 1);
            }
        } else if (type.isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) {
                digest = digest * 31 + digest(Array.get(value, at), depth - 1);
            }
        }
        return digest;
    }
}
