package mutemapr.runner;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.testng.IMethodInstance;
import org.testng.ITestNGListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.Factory;
import org.testng.xml.XmlSuite;

/** A method is one test, however many rows its data provider has. */
final class TestNg implements Framework {
    private final Selection selection;
    private final TestNgSuites suites = new TestNgSuites();

    TestNg(Selection selection) {
        this.selection = selection;
    }

    @Override
    public boolean run(Class<?> entry, Set<String> ids, Recorder recorder) throws ReflectiveOperationException {
        if (Modifier.isAbstract(entry.getModifiers()) || !TestNgSuites.hasTests(entry)) {
            return false;
        }
        TestNG testng = new TestNG(false);
        if (selection.suiteFiles.isEmpty()) {
            XmlSuite suite = suites.around(entry, ids, selection.suiteClasses);
            testng.setXmlSuites(new ArrayList<>(Collections.singleton(suite)));
        } else {
            testng.setTestSuites(selection.suiteFiles);
            listen(testng, suites.narrowingTo(entry));
        }
        if (selection.hasTags() && !selection.hasGroupExpression()) {
            testng.setGroups(String.join(",", selection.includedTags));
            testng.setExcludedGroups(String.join(",", selection.excludedTags));
        }
        testng.setMethodInterceptor((methods, context) -> needed(methods, each -> isWanted(each, entry, ids)));
        testng.setVerbose(0);
        listen(testng, new Listener(recorder));
        testng.run();
        return true;
    }

    /** Version 6.8 takes only an Object. */
    private static void listen(TestNG testng, ITestNGListener listener) throws ReflectiveOperationException {
        try {
            testng.addListener(listener);
        } catch (NoSuchMethodError old) {
            TestNG.class.getMethod("addListener", Object.class).invoke(testng, listener);
        }
    }

    private boolean isWanted(ITestNGMethod method, Class<?> entry, Set<String> ids) {
        String owner = method.getTestClass().getName();
        if (ids != null) {
            return ids.contains(owner + "#" + method.getMethodName());
        }
        Predicate<String> isIn = pattern -> Stream.of(method.getGroups()).anyMatch(group -> group.matches(pattern));
        // A factory's tests are of any class.
        return (owner.equals(entry.getName()) || TestNgSuites.uses(entry, Factory.class))
                && selection.admitsMethod(owner, method.getMethodName())
                && (!selection.hasGroupExpression() || selection.admitsGroups(isIn));
    }

    /** The wanted ones, and all that they depend on. */
    private static List<IMethodInstance> needed(List<IMethodInstance> methods, Predicate<ITestNGMethod> isWanted) {
        List<IMethodInstance> needed = new ArrayList<>(methods);
        needed.removeIf(each -> !isWanted.test(each.getMethod()));
        for (int at = 0; at < needed.size(); at++) {
            for (IMethodInstance other : methods) {
                if (dependsOn(needed.get(at).getMethod(), other.getMethod()) && !needed.contains(other)) {
                    needed.add(other);
                }
            }
        }
        needed.sort(Comparator.comparingInt(methods::indexOf));
        return needed;
    }

    /** Both kinds of name are regular expressions. That of a method may have the class that declares it. */
    private static boolean dependsOn(ITestNGMethod method, ITestNGMethod other) {
        for (String name : method.getMethodsDependedUpon()) {
            if (other.getMethodName().matches(name.replaceFirst("^([\\w$]+\\.)+(?=[\\w$.])", ""))) {
                return true;
            }
        }
        return Stream.of(method.getGroupsDependedUpon())
                .anyMatch(pattern -> Stream.of(other.getGroups()).anyMatch(group -> group.matches(pattern)));
    }

    private static final class Listener extends TestListenerAdapter {
        private final Recorder recorder;

        Listener(Recorder recorder) {
            this.recorder = recorder;
        }

        @Override
        public void onTestStart(ITestResult result) {
            String name = result.getTestClass().getName() + "#" + result.getMethod().getMethodName();
            recorder.started(name, name);
        }

        @Override
        public void onTestSuccess(ITestResult result) {
            recorder.finished();
        }

        @Override
        public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
            recorder.finished();
        }

        @Override
        public void onTestFailure(ITestResult result) {
            onConfigurationFailure(result);
            recorder.finished();
        }

        @Override
        public void onTestSkipped(ITestResult result) {
            recorder.skipped();
            recorder.finished();
        }

        @Override
        public void onConfigurationFailure(ITestResult result) {
            recorder.failed(result.getThrowable() == null ? new AssertionError() : result.getThrowable());
        }
    }
}
