package mutemapr.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;

/** What instrumented code calls. Races between its threads only blur the counts. */
public final class Probe {
    private static final int TICKS_PER_CHECK = 256;
    private static final Pattern VALUES = Pattern.compile("java\\.lang\\.(String|Class|Object|Enum)|.*Logger.*"
            + "|java\\.(math|time)\\..*|java\\.util\\.(Locale|UUID|regex\\.Pattern)");
    private static final ClassValue<Boolean> IMMUTABLE = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return isImmutable(type);
        }
    };

    static int candidate;
    static boolean[] covered = new boolean[0];
    static boolean[] coveredByInitialisers = new boolean[0];
    /** For each probe, the step in which it was last hit. */
    static int[] lastSteps = new int[0];
    /** Lines of test code that have run. */
    static long steps;
    /** Whether static fields may now differ from those of freshly loaded classes. */
    static boolean staticsChanged;

    /** Whether the copy of the project may have changed unseen. */
    static boolean filesUsed;

    private static int initialisers;
    private static int fuel;
    private static long ticks;
    private static volatile long budget = Long.MAX_VALUE;
    private static volatile boolean ranAway;

    private Probe() {}

    /** Thrown again and again once the budget is spent, so that catching it does not help. */
    static final class Runaway extends Error {
        private static final long serialVersionUID = 1;

        Runaway() {
            super("Stopped, because it ran for too long", null, false, false);
        }
    }

    static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit(int status) {
            super("Tried to end the JVM with status " + status);
        }
    }

    static void begin(long allowedTicks) {
        staticsChanged |= initialisers > 0; // one has thrown, and its class is now unusable
        initialisers = 0;
        steps = 0;
        ticks = 0;
        fuel = TICKS_PER_CHECK;
        ranAway = false;
        budget = allowedTicks;
    }

    static void stop() {
        budget = -1;
        fuel = 0;
    }

    static long ticks() {
        return ticks;
    }

    static boolean ranAway() {
        return ranAway;
    }

    static boolean isInitialising() {
        return initialisers > 0;
    }

    /** Which of the variants that were compiled together is to run. */
    public static int candidate() {
        staticsChanged |= initialisers > 0;
        return candidate;
    }

    /** At method entries and backward jumps. */
    public static void tick() {
        if (--fuel < 0) {
            refuel();
        }
    }

    private static void refuel() {
        ticks += TICKS_PER_CHECK;
        if (ticks > budget) {
            fuel = 0;
            ranAway = true;
            throw new Runaway();
        }
        fuel = TICKS_PER_CHECK;
    }

    public static void hit(int probe) {
        boolean[] lines = covered;
        if (probe < lines.length) {
            lines[probe] = true;
            lastSteps[probe] = (int) steps;
            if (initialisers > 0) {
                coveredByInitialisers[probe] = true;
            }
        }
    }

    /** For a method that is too large to get a probe on each line. */
    public static void hitAll(int first, int last) {
        for (int probe = first; probe <= last && probe < covered.length; probe++) {
            hit(probe);
        }
    }

    public static void step() {
        steps++;
    }

    public static void enterInitialiser() {
        initialisers++;
    }

    public static void leaveInitialiser() {
        initialisers--;
    }

    public static void writesStatic(String field) {
        staticsChanged |= initialisers <= 0;
        Footprint.write(field);
    }

    /** Whoever reads a mutable object may go on to change it. */
    public static void readsStatic(Object value, String field) {
        boolean isNews = Footprint.read(field);
        if ((isNews || !staticsChanged && initialisers <= 0) && value != null) {
            Class<?> type = value.getClass();
            if (type.isArray() ? Array.getLength(value) > 0 : !IMMUTABLE.get(type)) {
                writesStatic(field);
            }
        }
    }

    public static void usesFiles() {
        // Seccomp would tell of every write. A copy of this class in a framework's loader has no settings.
        filesUsed |= Agent.settings != null && !Agent.settings.usesSeccomp;
        Footprint.read(Footprint.ANY_FILE);
    }

    public static void exit(int status) {
        throw new Exit(status);
    }

    public static void exit(Runtime runtime, int status) {
        throw new Exit(status);
    }

    private static boolean isImmutable(Class<?> type) {
        try {
            for (Class<?> each = type; !isValue(each); each = each.getSuperclass()) {
                for (Field field : each.getDeclaredFields()) {
                    int modifiers = field.getModifiers();
                    boolean holdsValue = field.getType() != Object.class && isValue(field.getType());
                    if (!Modifier.isStatic(modifiers) && !(Modifier.isFinal(modifiers) && holdsValue)) {
                        return false;
                    }
                }
            }
            return true;
        } catch (LinkageError missingFieldType) {
            return false;
        }
    }

    private static boolean isValue(Class<?> type) {
        return type.isPrimitive() || VALUES.matcher(type.getName()).matches();
    }
}
