package mutemapr.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.testng.IMethodInstance;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.Factory;
import org.testng.annotations.Test;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** A method is one test, however many rows its data provider has. */
final class TestNg implements Framework {
    private final Selection selection;

    TestNg(Selection selection) {
        this.selection = selection;
    }

    @Override
    public boolean run(Class<?> entry, Set<String> ids, Recorder recorder) {
        if (Modifier.isAbstract(entry.getModifiers()) || !(uses(entry, Test.class) || uses(entry, Factory.class))) {
            return false;
        }
        XmlClass tests = new XmlClass(entry);
        List<String> excluded = new ArrayList<>();
        for (Method method : entry.getMethods()) {
            if (ids == null && !selection.admitsMethod(entry.getName(), method.getName())) {
                excluded.add(method.getName());
            } else if (ids != null && ids.contains(entry.getName() + "#" + method.getName())) {
                tests.getIncludedMethods().add(new XmlInclude(method.getName()));
            }
        }
        tests.setExcludedMethods(excluded);
        XmlSuite suite = new XmlSuite();
        suite.setName("mutemapr");
        XmlTest test = new XmlTest(suite);
        test.setName(entry.getName());
        test.setXmlClasses(new ArrayList<>(Collections.singleton(tests)));
        TestNG testng = new TestNG(false);
        if (selection.hasGroupExpression()) {
            testng.setMethodInterceptor((methods, context) -> admitted(methods));
        } else {
            test.setIncludedGroups(new ArrayList<>(selection.includedTags));
            test.setExcludedGroups(new ArrayList<>(selection.excludedTags));
        }
        testng.setVerbose(0);
        testng.setXmlSuites(new ArrayList<>(Collections.singleton(suite)));
        ITestNGListener listener = new Listener(recorder);
        testng.addListener(listener);
        testng.run();
        return true;
    }

    private List<IMethodInstance> admitted(List<IMethodInstance> methods) {
        List<IMethodInstance> admitted = new ArrayList<>(methods);
        admitted.removeIf(each -> !selection.admitsGroups(
                pattern -> Stream.of(each.getMethod().getGroups()).anyMatch(group -> group.matches(pattern))));
        return admitted;
    }

    private static boolean uses(Class<?> entry, Class<? extends Annotation> annotation) {
        for (Class<?> each = entry; each != null; each = each.getSuperclass()) {
            if (each.isAnnotationPresent(annotation)) {
                return true;
            }
        }
        return Stream.of(entry.getMethods()).anyMatch(method -> method.isAnnotationPresent(annotation));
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
