package mutemapr.runner;

import java.util.Map;
import java.util.TreeMap;

/** What observed code calls. An expression becomes `of(at(site), expression)`, which notes or changes it. */
public final class Values {
    private static Request.Observation observation;
    private static Request.Intervention intervention;
    private static Site[] sites = new Site[0];
    private static long order;

    private Values() {}

    /** Either may be null. */
    static synchronized void begin(Request.Observation observed, Request.Intervention wanted) {
        observation = observed;
        intervention = wanted;
        sites = new Site[observed == null ? 0 : observed.operands.length];
        order = 0;
    }

    /** By site, what was seen since the last test. Null if nothing was to be noted. */
    static synchronized Map<Integer, Site> take() {
        Map<Integer, Site> seen = new TreeMap<>();
        for (int site = 0; site < sites.length; site++) {
            if (sites[site] != null) {
                seen.put(site, sites[site].finished());
            }
        }
        begin(observation, intervention);
        return observation == null || intervention != null ? null : seen;
    }

    /** Before the expression, which may throw. */
    public static synchronized int at(int number) {
        if (number < sites.length && (intervention == null || number == intervention.site)) {
            sites[number] = sites[number] == null ? new Site(observation.isDetailed) : sites[number];
            sites[number].begun++;
            sites[number].isOpen = true;
        }
        return number;
    }

    public static boolean of(int site, boolean value) {
        return (Boolean) passed(site, value);
    }

    public static char of(int site, char value) {
        return (Character) passed(site, value);
    }

    public static byte of(int site, byte value) {
        return (Byte) passed(site, value);
    }

    public static short of(int site, short value) {
        return (Short) passed(site, value);
    }

    public static int of(int site, int value) {
        return (Integer) passed(site, value);
    }

    public static long of(int site, long value) {
        return (Long) passed(site, value);
    }

    public static float of(int site, float value) {
        return (Float) passed(site, value);
    }

    public static double of(int site, double value) {
        return (Double) passed(site, value);
    }

    /** A changed value is of the same class. */
    @SuppressWarnings("unchecked")
    public static <T> T of(int site, T value) {
        return (T) passed(site, value);
    }

    private static synchronized Object passed(int number, Object value) {
        Site site = number < sites.length ? sites[number] : null;
        if (site == null) {
            return value;
        }
        site.isOpen = false;
        // Initialisers run only in some of the tests that share their classes, so they would upset the count.
        if (Probe.isInitialising()) {
            return value;
        }
        site.count++;
        if (intervention == null) {
            site.note(value, order++, observation.operands[number], sites);
            return value;
        }
        return intervention.evaluation == 0 || intervention.evaluation == site.count ? changed(value) : value;
    }

    private static Object changed(Object value) {
        String text = intervention.value;
        if (value instanceof Boolean) {
            return text == null ? !(Boolean) value : Boolean.parseBoolean(text);
        }
        if (value instanceof String) {
            return text == null ? value : text;
        }
        if (value instanceof Integer) {
            return text == null ? (Integer) value + intervention.shift : (int) Long.parseLong(text);
        }
        if (value instanceof Long) {
            return text == null ? (Long) value + intervention.shift : Long.parseLong(text);
        }
        if (value instanceof Double) {
            return text == null ? (Double) value + intervention.shift : Double.parseDouble(text);
        }
        return value;
    }
}
