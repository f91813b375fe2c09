package mutemapr.runner;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import junit.framework.AssertionFailedError;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/** JUnit 4 cannot pick single tests out of nested or decorated suites, and may not be there at all. */
final class JUnit3 implements Framework {
    private final Selection selection;

    JUnit3(Selection selection) {
        this.selection = selection;
    }

    @Override
    public boolean run(Class<?> entry, Set<String> ids, Recorder recorder) throws Exception {
        Method factory = suiteMethod(entry);
        boolean isCase = TestCase.class.isAssignableFrom(entry) && !Modifier.isAbstract(entry.getModifiers());
        if ((factory == null && !isCase) || !selection.admitsGroups(group -> false)) {
            return false;
        }
        Test suite = factory == null ? new TestSuite(entry) : (Test) factory.invoke(null);
        suite.run(new Result(ids, recorder));
        return true;
    }

    private static Method suiteMethod(Class<?> entry) {
        try {
            Method method = entry.getMethod("suite");
            boolean fits = Modifier.isStatic(method.getModifiers()) && Modifier.isPublic(entry.getModifiers());
            return fits && Test.class.isAssignableFrom(method.getReturnType()) ? method : null;
        } catch (NoSuchMethodException absent) {
            return null;
        }
    }

    private final class Result extends TestResult {
        private final Set<String> ids;
        private final Recorder recorder;

        Result(Set<String> ids, Recorder recorder) {
            this.ids = ids;
            this.recorder = recorder;
        }

        @Override
        protected void run(TestCase test) {
            boolean isWarning = test.getClass().getName().startsWith("junit.framework."); // "no tests found"
            boolean isWanted = ids == null
                    ? selection.admitsMethod(test.getClass().getName(), test.getName())
                    : ids.contains(nameOf(test));
            if (isWanted && !isWarning) {
                super.run(test);
            }
        }

        @Override
        public void startTest(Test test) {
            recorder.started(nameOf(test), nameOf(test));
        }

        @Override
        public void addError(Test test, Throwable thrown) {
            recorder.failed(thrown);
        }

        @Override
        public void addFailure(Test test, AssertionFailedError thrown) {
            recorder.failed(thrown);
        }

        @Override
        public void endTest(Test test) {
            recorder.finished();
        }

        @Override
        public boolean shouldStop() {
            return recorder.isOver();
        }

        private String nameOf(Test test) {
            return test instanceof TestCase
                    ? test.getClass().getName() + "#" + ((TestCase) test).getName()
                    : JUnit4Names.of(test.toString());
        }
    }
}
