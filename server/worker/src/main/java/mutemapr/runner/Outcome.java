package mutemapr.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How one test went. A failure outside any test, as in a class's set-up, counts as a test of its own. */
final class Outcome {
    /** The id that stands for a whole class. */
    static final String CLASS = "";

    private static final int MOST_CAUSES = 8;
    private static final int MOST_FRAMES = 40;
    private static final int LONGEST_MESSAGE = 300;

    final String entry;
    final String id;
    final String name;
    boolean isContainer;
    boolean skipped;
    /** The class of what was thrown. */
    String failure;

    String message;
    /** As shop/Cart.java:21, innermost first. */
    List<String> frames;

    boolean ranAway;
    /** By our limits, and not by a time-out of its own. */
    boolean wasStopped;
    /** A file outside the sandbox that it could not write. */
    String refusedWrite;
    /** A name lookup or native code tried to reach the network, in vain. */
    boolean refusedNetwork;
    /** It tried to open a socket or to start a process. */
    boolean isExternal;

    boolean usesContext;
    long steps;
    /** A digest of what the watched methods returned. */
    long results;

    /** By site. Null unless values were observed. */
    Map<Integer, Site> values;
    /** Null unless the failure was followed back. */
    Slice.Distances slice;

    /** Null unless they were carved: the calls of its group so far. */
    List<Step> carved;
    /** Null unless calls were made in its place. */
    List<Replay.Answer> answers;

    long ticks;
    long millis;
    /** Base64 of the probes that were hit, four bytes each. */
    String covered;
    /** Only for a failure: each probe and the step that last hit it, encoded likewise. */
    String lastSteps;

    Outcome(String entry, String id, String name) {
        this.entry = entry;
        this.id = id;
        this.name = name;
    }

    void fail(Throwable thrown, boolean isDetailed) {
        failure = thrown.getClass().getName();
        try {
            String text = String.valueOf(thrown.getMessage());
            message = text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
        } catch (RuntimeException | Error brokenMessage) {
            message = "";
        }
        ranAway |= failure.endsWith("TestTimedOutException")
                || failure.endsWith("ThreadTimeoutException")
                || message.contains("timed out after");
        Slice run = Dependences.end();
        if (isDetailed || run != null) {
            frames = new ArrayList<>();
            for (int depth = 0; thrown != null && depth < MOST_CAUSES; depth++, thrown = thrown.getCause()) {
                frames.addAll(0, framesOf(thrown));
            }
        }
        slice = run == null ? null : run.from(frames, name);
    }

    private static List<String> framesOf(Throwable thrown) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String owner = frame.getClassName();
            String folder = owner.substring(0, owner.lastIndexOf('.') + 1).replace('.', '/');
            if (frames.size() < MOST_FRAMES && frame.getLineNumber() > 0) {
                frames.add(folder + frame.getFileName() + ":" + frame.getLineNumber());
            }
        }
        return frames;
    }
}
