package mutemapr.runner;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import mutemapr.Channel;

/** Undoes what a trial did to the state that all class loaders share. */
final class Housekeeper {
    private static final int MOST_THREADS = 100;
    private static final int MILLIS_TO_END = 20;

    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Set<Thread> known = new HashSet<>(threads());

    /** Returns false if only a new JVM will do. */
    boolean tidy() throws InterruptedException {
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        if (!properties.equals(System.getProperties())) {
            System.setProperties((Properties) properties.clone());
        }
        Channel.silenceStandardStreams();
        return endNewThreads();
    }

    /** Then a library or another thread may have been hit. One refused huge array harms nobody else. */
    static boolean heapWasFull() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .map(MemoryPoolMXBean::getPeakUsage)
                .anyMatch(peak -> peak.getUsed() > Runtime.getRuntime().maxMemory() / 3);
    }

    /** Equal for equal settings. */
    static List<Object> settings() {
        return Arrays.asList(Locale.getDefault(), TimeZone.getDefault(), System.getProperties().clone());
    }

    /** The threads that run by now are meant to stay. */
    void adoptThreads() {
        known.addAll(threads());
    }

    private boolean endNewThreads() throws InterruptedException {
        List<Thread> strays = threads();
        strays.removeAll(known);
        if (strays.size() > MOST_THREADS) {
            return false;
        }
        Probe.stop();
        strays.forEach(Thread::interrupt);
        long deadline = System.currentTimeMillis() + MILLIS_TO_END;
        for (Thread stray : strays) {
            stray.join(Math.max(1, deadline - System.currentTimeMillis()));
            if (stray.isAlive() && isBusy(stray)) {
                return false;
            }
        }
        known.addAll(strays); // idle ones, such as those of a pool, do no harm
        known.removeIf(thread -> !thread.isAlive());
        return known.size() <= MOST_THREADS;
    }

    private static boolean isBusy(Thread thread) throws InterruptedException {
        StackTraceElement[] stack = thread.getStackTrace();
        if (thread.getState() != Thread.State.RUNNABLE || stack.length == 0 || stack[0].isNativeMethod()) {
            return false;
        }
        thread.join(10L * MILLIS_TO_END); // it may only be waiting for a core
        return thread.getState() == Thread.State.RUNNABLE;
    }

    private static List<Thread> threads() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        Thread[] threads = new Thread[group.activeCount() + 8];
        return new ArrayList<>(Arrays.asList(threads).subList(0, group.enumerate(threads)));
    }
}
