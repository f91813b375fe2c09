package mutemapr.runner;

import java.util.List;
import java.util.Set;

/** Tests to run, once for each trial. */
final class Request {
    /** The project's classes, first match first. Null to take them from the JVM's own class path. */
    List<String> folders;

    Selection selection;
    /** Null, unless the trials vary inputs. */
    Watch watch;

    /** Null, unless the code has calls to Values. */
    Observation observation;
    /** Whether the first failure of each trial is followed back. */
    boolean slices;

    /** Null, unless the tests' calls are wanted. Each step tells whether it reaches these ranges of probes. */
    int[][] carves;
    /** Null, unless these are to be made in place of each group's tests. */
    List<List<Step>> calls;

    List<Trial> trials;
    /** How many line probes there are, or 0 to go without coverage. */
    int probes;
    /** Whether to tell of each test as it starts and ends, with its message and its stack trace. */
    boolean isDetailed;
    /** Whether the build gives each test class a JVM of its own, so that none sees the static state of another. */
    boolean isolatesClasses;
    /** No optional group starts once the optional ones have taken this long. */
    long millisForOptional;

    static final class Trial {
        int candidate;
        /** The trial ends at this many failures, and at a runaway. 0 runs everything. */
        int failureLimit;

        List<Group> groups;
        Variation variation;
        Intervention intervention;
    }

    static final class Observation {
        /** For each site, those directly inside it. */
        int[][] operands;
        /** Whether values are kept, beside their traits. */
        boolean isDetailed;
    }

    static final class Intervention {
        int site;
        /** From 1. 0 is every one. */
        int evaluation;
        /** If null, a boolean is negated, and a number gets the shift added. */
        String value;

        int shift;
    }

    static final class Variation {
        /** From 0 up, the values that a test supplies. From -1 down, the parameters of watched methods. */
        int place;
        /** 0 changes nothing. */
        int kind;
    }

    /** Tests that one class leads to. The limits hold for each of them. */
    static final class Group {
        String entry;
        /** Null for all. */
        Set<String> ids;

        long ticks;
        long millis;
        boolean isOptional;
    }
}
