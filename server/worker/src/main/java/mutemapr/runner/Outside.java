package mutemapr.runner;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** Notices sockets and processes, and refuses them unless the request allows them. */
public final class Outside {
    public static final Runnable GUARD = Outside::guard;

    /** Mockito starts a process to attach to its own JVM, and Windows builds a selector from two sockets. */
    private static final Pattern STAYS_INSIDE = Pattern.compile("net\\.bytebuddy\\.agent\\..*|sun\\.nio\\.ch\\.PipeImpl.*");

    private static final AtomicBoolean WAS_TRIED = new AtomicBoolean();

    static volatile boolean isOpen;

    private Outside() {}

    /** Since the last time that this was asked. */
    static boolean wasTried() {
        return WAS_TRIED.getAndSet(false);
    }

    static void countAsTried() {
        WAS_TRIED.set(true);
    }

    private static void guard() {
        if (isOpen && WAS_TRIED.get()) {
            return;
        }
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (STAYS_INSIDE.matcher(frame.getClassName()).matches()) {
                return;
            }
        }
        WAS_TRIED.set(true);
        if (!isOpen) {
            throw new SecurityException("MuTemAPR lets no candidate open a socket or start a process");
        }
    }
}
