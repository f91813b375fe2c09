package mutemapr.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Drives one of the project's own test frameworks. */
interface Framework {
    /**
     * Runs the class's tests that have these ids, or all of them for null.
     *
     * @return false if the class holds no tests of this framework
     */
    boolean run(Class<?> entry, Set<String> ids, Recorder recorder) throws Exception;

    /** Those on the class path, in the order in which a class is offered to them. */
    static List<Framework> available(Selection selection) {
        List<Framework> found = new ArrayList<>();
        String wanted = selection.framework;
        if ((wanted == null || wanted.equals("platform"))
                && has("org.junit.platform.launcher.Launcher")
                && ClassLoader.getSystemResource("META-INF/services/org.junit.platform.engine.TestEngine") != null) {
            found.add(new Platform(selection));
        }
        if ((wanted == null || wanted.equals("testng")) && has("org.testng.TestNG")) {
            found.add(new TestNg(selection));
        }
        if (wanted == null || wanted.equals("junit4")) {
            if (has("org.junit.runner.Request")) {
                found.add(new JUnit4(selection));
            }
            if (has("junit.framework.TestCase")) {
                found.add(new JUnit3(selection));
            }
        }
        return found;
    }

    static boolean has(String className) {
        return ClassLoader.getSystemResource(className.replace('.', '/') + ".class") != null;
    }
}
