package mutemapr.runner;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The application contexts that tests share, such as Spring's.
 *
 * <p>Starting one counts as a static initialiser. So candidates share it, as they share loaded classes, until one
 * has had a part in its start or has changed its state.
 */
public final class Contexts {
    /** A framework's side of one context. */
    public abstract static class Context {
        private BitSet coveredByStart;
        private boolean startWentOutside;
        private long stateAtStart;

        /** Equal for equal states. */
        protected abstract long state() throws Exception;

        /** Drops remembered results, which may be another candidate's. */
        protected abstract void clearCaches();

        protected abstract void close();
    }

    private static final List<Context> OPEN = new ArrayList<>();

    static Recorder recorder;
    static Housekeeper housekeeper;
    /** False where the JVM runs one version of the code only. */
    static boolean mayBeReused;

    private Contexts() {}

    /** False in a JVM of the build's, where we are only an agent. */
    public static boolean areWatched() {
        return recorder != null;
    }

    public static void starting(Context context) {
        OPEN.add(context);
        recorder.contextStarting();
        Probe.enterInitialiser();
    }

    /** Every test that uses a context rests on the code that started it. */
    public static void using(Context context) {
        if (context.coveredByStart == null) {
            started(context);
        }
        context.coveredByStart.stream().filter(probe -> probe < Probe.covered.length).forEach(Probe::hit);
        if (context.startWentOutside) {
            Outside.countAsTried();
        }
        recorder.contextUsed();
    }

    private static void started(Context context) {
        Probe.leaveInitialiser();
        context.coveredByStart = Recorder.bitsOf(Probe.covered);
        context.startWentOutside = Outside.wasTried();
        if (mayBeReused && !context.startWentOutside) {
            context.stateAtStart = stateOf(context);
        }
        housekeeper.adoptThreads();
        recorder.restartLimits();
    }

    /** Whether the next candidate would find each as it was after its start. */
    static boolean areAsNew() {
        for (Context context : OPEN) {
            if (context.coveredByStart == null || context.startWentOutside || context.stateAtStart != stateOf(context)) {
                return false;
            }
            context.clearCaches();
        }
        return true;
    }

    static void closeAll() {
        while (!OPEN.isEmpty()) {
            OPEN.remove(OPEN.size() - 1).close();
        }
    }

    private static long stateOf(Context context) {
        try {
            return context.state();
        } catch (Exception | LinkageError | StackOverflowError unreadable) {
            return System.nanoTime(); // equal to no other state
        }
    }
}
