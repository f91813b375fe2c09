package mutemapr.runner;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import mutemapr.Channel;

/** Runs tests. Candidates share the project's loaded classes until one may have changed their static state. */
public final class Runner {
    /** Ends a trial. */
    static final class Report {
        List<Outcome> outcomes;
        String coveredByInitialisers;
        Set<String> externalEntries;
        /** With any of these the remaining trials are not run, since the controller has to clean up. */
        Set<String> filesWritten;

        boolean filesUsed;
        boolean needsNewJvm;
    }

    private static final String LATE = "mutemapr.late.";

    private final Channel channel = new Channel();
    private final Watchdog watchdog = new Watchdog();
    private final Housekeeper housekeeper = new Housekeeper();
    private List<Framework> frameworks;
    private ProjectLoader.Shelf shelf;
    private ClassLoader loader = ClassLoader.getSystemClassLoader();

    private Runner() {}

    public static void main(String[] arguments) {
        setLateProperties();
        Runner runner = new Runner();
        runner.channel.serve(Request.class, runner::handle);
    }

    /** Surefire sets its system properties once the JVM runs, so they do not change the locale or the encoding. */
    private static void setLateProperties() {
        Locale.getDefault();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith(LATE)) {
                System.setProperty(name.substring(LATE.length()), System.clearProperty(name));
            }
        }
    }

    private void handle(Request request) throws InterruptedException {
        if (frameworks == null) {
            frameworks = Framework.available(request.selection);
        }
        Contexts.housekeeper = housekeeper;
        Contexts.mayBeReused = request.folders != null;
        Probe.lastSteps = new int[request.probes];
        Probe.covered = new boolean[request.probes];
        Probe.coveredByInitialisers = new boolean[request.probes];
        for (Request.Trial trial : request.trials) {
            chooseLoader(request);
            Arrays.fill(Probe.covered, false); // closing a context runs the project's code
            Report report = run(request, trial);
            channel.send(report);
            if (!report.filesWritten.isEmpty() || report.filesUsed || report.needsNewJvm) {
                return;
            }
        }
    }

    private void chooseLoader(Request request) {
        if (request.folders != null) {
            boolean isOtherCode = shelf == null || !shelf.serves(request);
            if (isOtherCode) {
                shelf = new ProjectLoader.Shelf(request);
            }
            boolean needsInitialisers = request.probes > 0 || request.slices;
            if (isOtherCode || Probe.staticsChanged || needsInitialisers || !Contexts.areAsNew()) {
                Contexts.closeAll();
                loader = new ProjectLoader(shelf);
            }
        }
        Probe.staticsChanged = false;
    }

    private Report run(Request request, Request.Trial trial) throws InterruptedException {
        Recorder recorder = new Recorder(request, trial, channel, watchdog);
        Probe.candidate = trial.candidate;
        Probe.filesUsed = false;
        Contexts.recorder = recorder;
        Values.begin(request.observation, trial.intervention);
        Dependences.begin(request.slices);
        for (Request.Group group : trial.groups) {
            if (!recorder.admits(group)) {
                break;
            }
            if (request.isolatesClasses && group != trial.groups.get(0)) {
                chooseLoader(request);
            }
            Steps.begin(request.carves);
            if (request.calls == null) {
                run(group, recorder);
            } else {
                Thread.currentThread().setContextClassLoader(loader);
                recorder.enter(group);
                recorder.replay(loader);
            }
        }
        Steps.begin(null);
        watchdog.rest();
        Dependences.begin(false);
        Report report = new Report();
        report.outcomes = recorder.outcomes;
        report.coveredByInitialisers = Recorder.encoded(Recorder.bitsOf(Probe.coveredByInitialisers));
        report.externalEntries = recorder.externalEntries;
        report.needsNewJvm = recorder.ranOutOfMemory && Housekeeper.heapWasFull() || !housekeeper.tidy();
        Journal.take(); // what threads wrote after their test
        report.filesWritten = Journal.takeWritten();
        report.filesUsed = Probe.filesUsed;
        Probe.begin(Long.MAX_VALUE);
        return report;
    }

    private void run(Request.Group group, Recorder recorder) {
        Thread.currentThread().setContextClassLoader(loader);
        recorder.enter(group);
        boolean hasEngine = true;
        try {
            Class<?> entry = Class.forName(group.entry, false, loader);
            hasEngine = runOnAnyFramework(entry, group, recorder) || Modifier.isAbstract(entry.getModifiers());
        } catch (Throwable thrown) {
            recorder.failed(thrown instanceof InvocationTargetException ? thrown.getCause() : thrown);
            recorder.finished();
        }
        recorder.leave(hasEngine);
    }

    private boolean runOnAnyFramework(Class<?> entry, Request.Group group, Recorder recorder) throws Exception {
        for (Framework framework : frameworks) {
            if (framework.run(entry, group.ids, recorder)) {
                return true;
            }
        }
        return false;
    }
}
