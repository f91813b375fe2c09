package mutemapr.runner;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import mutemapr.Channel;

/** Hears from a framework how the tests of one trial go, and holds each to its limits. */
final class Recorder {
    /** Ends a class. */
    static final class Departure {
        String left;
        boolean hasEngine;
        /** Only with coverage. */
        Footprint footprint;
        /** After its last test. */
        String covered;
    }

    /** Where one test of a class ran away, the next ones are likely to. */
    private static final int SHARE_AFTER_RUNAWAY = 10;

    private static final long LEAST_TICKS = 30_000_000;
    private static final long MILLIS_FOR_A_START = 120_000;
    private static final long TICKS_FOR_A_START = 300_000_000;
    private static final long NANOS_TO_UNWIND = TimeUnit.MILLISECONDS.toNanos(20);

    final List<Outcome> outcomes = new ArrayList<>();
    /** Those whose set-up or clean-up went outside. */
    final Set<String> externalEntries = new HashSet<>();

    boolean ranOutOfMemory;

    private final Request request;
    private final Request.Trial trial;
    private final Channel channel;
    private final Watchdog watchdog;
    /** What runs between the tests of a class counts for all that follow. */
    private final BitSet coveredBySetUp = new BitSet();

    private Journal.Refusals refusedInSetUp;
    private List<Object> settingsOfJvm;
    private Request.Group group;
    private long allowedMillis;
    private long allowedTicks;
    private Outcome current;
    private long began;
    /** When the optional groups, which come last, have had their time. Null before the first. */
    private Long endOfOptional;

    private int failures;
    private boolean isOver;

    Recorder(Request request, Request.Trial trial, Channel channel, Watchdog watchdog) {
        this.request = request;
        this.trial = trial;
        this.channel = channel;
        this.watchdog = watchdog;
    }

    boolean isOver() {
        return isOver || isLate();
    }

    /** How long each test may take. Null for a survey, which has to run as in the build. */
    Long millisOfTrial() {
        return request.isDetailed ? null : group.millis;
    }

    /** Whether there is time for it. The first optional group starts the clock. */
    boolean admits(Request.Group next) {
        if (next.isOptional && endOfOptional == null) {
            endOfOptional = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(request.millisForOptional);
        }
        return !isOver();
    }

    private boolean isLate() {
        return endOfOptional != null && System.nanoTime() - endOfOptional >= 0;
    }

    synchronized void enter(Request.Group entered) {
        group = entered;
        allowedMillis = entered.millis;
        allowedTicks = entered.ticks;
        current = null;
        coveredBySetUp.clear();
        refusedInSetUp = new Journal.Refusals();
        if (request.probes > 0) {
            Footprint.begin();
            settingsOfJvm = Housekeeper.settings();
        }
        if (request.isDetailed) {
            channel.send(Collections.singletonMap("entered", entered.entry));
        }
        restartLimits();
    }

    synchronized void leave(boolean hasEngine) {
        noteOutsideOfTests();
        Departure departure = new Departure();
        departure.left = group.entry;
        departure.hasEngine = hasEngine;
        if (request.probes > 0) {
            if (!settingsOfJvm.equals(Housekeeper.settings())) {
                Footprint.write(Footprint.JVM);
            }
            departure.footprint = Footprint.end();
            departure.covered = encoded(takeCoverage());
        }
        if (request.isDetailed) {
            channel.send(departure);
        }
    }

    /** That takes far longer than a test, and only the first test pays for it. */
    synchronized void contextStarting() {
        watchdog.allow(Math.max(allowedMillis, MILLIS_FOR_A_START));
        Probe.begin(Math.max(allowedTicks, TICKS_FOR_A_START));
    }

    synchronized void contextUsed() {
        Footprint.read(Footprint.CONTEXT);
        Footprint.write(Footprint.CONTEXT);
        if (current != null) {
            current.usesContext = true;
        }
    }

    synchronized void started(String id, String name) {
        noteOutsideOfTests();
        current = new Outcome(group.entry, id, name);
        coveredBySetUp.or(takeCoverage());
        Inputs.begin(trial.variation);
        if (request.isDetailed) {
            channel.send(Collections.singletonMap("started", current));
        }
        restartLimits();
    }

    /** As if they were one test. Each has its own limit of ticks. */
    void replay(ClassLoader loader) {
        started(Outcome.CLASS, group.entry);
        Replay replay = new Replay(loader);
        current.answers = new ArrayList<>();
        for (List<Step> call : request.calls) {
            current.answers.add(watchdog.hasStruck() ? null : replay.answerTo(call));
        }
        Probe.begin(allowedTicks);
        finished();
    }

    synchronized void failed(Throwable thrown) {
        ranOutOfMemory |= thrown instanceof OutOfMemoryError;
        if (current == null) {
            containerFailed(Outcome.CLASS, group.entry, thrown);
        } else if (current.failure == null && !isOver) {
            current.fail(thrown, request.isDetailed);
        }
    }

    synchronized void containerFailed(String id, String name, Throwable thrown) {
        current = new Outcome(group.entry, id, name);
        current.isContainer = true;
        failed(thrown);
        finished();
    }

    synchronized void skipped() {
        if (current != null) {
            current.skipped = true;
        }
    }

    synchronized void finished() {
        Outcome outcome = current;
        current = null;
        long results = Inputs.end();
        if (outcome == null || isOver) {
            return;
        }
        outcome.results = results;
        outcome.values = Values.take();
        outcome.carved = Steps.take();
        if (outcome.ranAway && !Probe.ranAway()) {
            Probe.stop(); // the framework has given up on a thread, which is still running
            LockSupport.parkNanos(NANOS_TO_UNWIND);
        }
        if (Probe.ranAway() || watchdog.hasStruck()) {
            outcome.wasStopped = !outcome.ranAway;
            outcome.ranAway = true;
            if (outcome.failure == null) { // the test swallowed it
                outcome.fail(new Probe.Runaway(), request.isDetailed);
            }
            allowedMillis = group.millis / SHARE_AFTER_RUNAWAY;
            allowedTicks = Math.min(allowedTicks, Math.max(LEAST_TICKS, Probe.ticks() / SHARE_AFTER_RUNAWAY));
        }
        boolean isCutShort = isLate();
        if (isCutShort) { // a failure, so that nobody takes the class to have run in full
            outcome.fail(new Probe.Runaway(), request.isDetailed);
            outcome.wasStopped = true;
        }
        measure(outcome);
        failures += outcome.failure == null ? 0 : 1;
        isOver = isCutShort || trial.failureLimit > 0 && (failures >= trial.failureLimit || outcome.ranAway);
        if (request.isDetailed) {
            channel.send(Collections.singletonMap("finished", outcome));
        } else {
            outcomes.add(outcome);
        }
        restartLimits();
    }

    private void noteOutsideOfTests() {
        refusedInSetUp.add(Journal.take());
        if (Outside.wasTried()) {
            externalEntries.add(group.entry);
        }
    }

    private void measure(Outcome outcome) {
        outcome.isExternal = Outside.wasTried() || externalEntries.contains(group.entry);
        Journal.Refusals refused = Journal.take();
        refused.add(refusedInSetUp);
        outcome.refusedWrite = refused.write;
        outcome.refusedNetwork = refused.network;
        outcome.steps = Probe.steps;
        outcome.ticks = Probe.ticks();
        outcome.millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
        if (request.probes > 0) {
            BitSet covered = takeCoverage();
            if (outcome.failure != null) {
                IntStream pairs = covered.stream().flatMap(probe -> IntStream.of(probe, Probe.lastSteps[probe]));
                outcome.lastSteps = encoded(pairs.toArray());
            }
            covered.or(coveredBySetUp);
            outcome.covered = encoded(covered);
        }
    }

    synchronized void restartLimits() {
        watchdog.allow(isOver ? group.millis : allowedMillis);
        // Not every framework can be told to stop. The tests that it goes on to start die at once.
        Probe.begin(allowedTicks);
        if (isOver && current != null) {
            Probe.stop();
        }
        began = System.nanoTime();
    }

    private static BitSet takeCoverage() {
        BitSet covered = bitsOf(Probe.covered);
        Arrays.fill(Probe.covered, false);
        return covered;
    }

    static BitSet bitsOf(boolean[] flags) {
        BitSet bits = new BitSet();
        for (int i = 0; i < flags.length; i++) {
            if (flags[i]) {
                bits.set(i);
            }
        }
        return bits;
    }

    static String encoded(BitSet probes) {
        return encoded(probes.stream().toArray());
    }

    private static String encoded(int[] numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * numbers.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(numbers);
        return Base64.getEncoder().encodeToString(bytes.array());
    }
}
