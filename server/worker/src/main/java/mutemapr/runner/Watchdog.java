package mutemapr.runner;

import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import mutemapr.Channel;

/** Ends what counting ticks cannot: blocked threads and long calls into libraries. */
final class Watchdog {
    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(25);
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LONGEST_WARM_UP = TimeUnit.SECONDS.toNanos(20);

    private final Thread tested = Thread.currentThread();
    private boolean isWatching;
    private boolean hasStruck;
    private long allowed;
    private long deadline;
    private long lastDeadline;

    Watchdog() {
        Thread thread = new Thread(this::watch, "mutemapr-watchdog");
        thread.setDaemon(true);
        thread.start();
    }

    synchronized void allow(long millis) {
        rest();
        isWatching = true;
        allowed = TimeUnit.MILLISECONDS.toNanos(millis);
        deadline = System.nanoTime() + allowed;
        lastDeadline = deadline + LONGEST_WARM_UP;
    }

    synchronized void rest() {
        isWatching = false;
        hasStruck = false;
        Thread.interrupted();
    }

    synchronized boolean hasStruck() {
        return hasStruck;
    }

    private void watch() {
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = 0;
        while (true) {
            LockSupport.parkNanos(POLL);
            Thread.interrupted();
            long loadedBefore = loaded;
            loaded = classes.getTotalLoadedClassCount();
            check(loaded > loadedBefore);
        }
    }

    /** Whichever test comes first pays for loading the libraries, so that time is not held against it. */
    private synchronized void check(boolean isLoadingClasses) {
        long now = System.nanoTime();
        if (isLoadingClasses && !hasStruck) {
            deadline = Math.min(now + allowed, lastDeadline);
        }
        if (isWatching && now - deadline > 0) {
            if (hasStruck) {
                Channel.halt();
            }
            hasStruck = true;
            deadline = now + GRACE;
            Probe.stop();
            tested.interrupt();
        }
    }
}
