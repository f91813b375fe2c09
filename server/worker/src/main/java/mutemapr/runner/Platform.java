package mutemapr.runner;

import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JUnit 5 and 6, and every other engine of the JUnit Platform. */
final class Platform implements Framework {
    private final Selection selection;
    private final Launcher launcher = LauncherFactory.create();

    Platform(Selection selection) {
        this.selection = selection;
    }

    @Override
    public boolean run(Class<?> entry, Set<String> ids, Recorder recorder) {
        // Coverage can only be told apart when one test runs at a time.
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        if (ids == null) {
            request.selectors(DiscoverySelectors.selectClass(entry)).filters((PostDiscoveryFilter) this::byName);
        } else if (ids.iterator().next().startsWith("[engine:")) {
            ids.forEach(id -> request.selectors(DiscoverySelectors.selectUniqueId(id)));
        } else {
            return false;
        }
        if (!selection.includedEngines.isEmpty()) {
            request.filters(EngineFilter.includeEngines(selection.includedEngines));
        }
        if (!selection.excludedEngines.isEmpty()) {
            request.filters(EngineFilter.excludeEngines(selection.excludedEngines));
        }
        if (!selection.includedTags.isEmpty()) {
            request.filters(TagFilter.includeTags(selection.includedTags));
        }
        if (!selection.excludedTags.isEmpty()) {
            request.filters(TagFilter.excludeTags(selection.excludedTags));
        }
        Listener listener = new Listener(entry, recorder);
        launcher.execute(request.build(), listener);
        return listener.foundTests;
    }

    private FilterResult byName(TestDescriptor test) {
        TestSource source = test.getSource().orElse(null);
        MethodSource method = source instanceof MethodSource ? (MethodSource) source : null;
        return FilterResult.includedIf(
                method == null || selection.admitsMethod(method.getClassName(), method.getMethodName()));
    }

    private static final class Listener implements TestExecutionListener {
        private final Class<?> entry;
        private final Recorder recorder;
        boolean foundTests;

        Listener(Class<?> entry, Recorder recorder) {
            this.entry = entry;
            this.recorder = recorder;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            foundTests |= test.getParentId().isPresent();
            if (test.isTest()) {
                recorder.started(test.getUniqueId(), nameOf(test));
            }
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            foundTests = true;
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
            Throwable thrown = result.getThrowable().orElse(null);
            if (test.isTest()) {
                if (failed) {
                    recorder.failed(thrown == null ? new AssertionError() : thrown);
                } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    recorder.skipped();
                }
                recorder.finished();
            } else if (failed) {
                String id = test.getParentId().isPresent() ? test.getUniqueId() : Outcome.CLASS;
                recorder.containerFailed(id, nameOf(test), thrown == null ? new AssertionError() : thrown);
            }
        }

        /** As shop.CartTest#total[2], for the second invocation of a parameterised or dynamic test. */
        private String nameOf(TestIdentifier test) {
            TestSource source = test.getSource().orElse(null);
            StringBuilder name = new StringBuilder();
            if (source instanceof MethodSource) {
                name.append(((MethodSource) source).getClassName() + "#" + ((MethodSource) source).getMethodName());
            } else {
                name.append(source instanceof ClassSource ? ((ClassSource) source).getClassName() : entry.getName());
                name.append(test.isTest() ? "#" + test.getDisplayName() : "");
            }
            String id = test.getUniqueId();
            for (int at = id.indexOf(":#"); at >= 0; at = id.indexOf(":#", at + 1)) {
                name.append('[').append(id, at + 2, id.indexOf(']', at) + 1);
            }
            return name.toString();
        }
    }
}
