package mutemapr.runner;

import org.junit.Test;
import org.junit.runner.Runner;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;
import org.junit.runners.model.Statement;

/**
 * The default runner, less the time-outs that our own limit makes idle. Each would cost a thread, and JUnit 4.12 also
 * leaves a thread group behind.
 */
final class JUnit4Trial extends BlockJUnit4ClassRunner {
    private final long millis;

    private JUnit4Trial(Class<?> entry, long millis) throws InitializationError {
        super(entry);
        this.millis = millis;
    }

    static Runner of(Class<?> entry, long millis) throws InitializationError {
        return new JUnit4Trial(entry, millis);
    }

    @Override
    @SuppressWarnings("deprecation")
    protected Statement withPotentialTimeout(FrameworkMethod method, Object test, Statement next) {
        Test annotation = method.getAnnotation(Test.class);
        return annotation != null && annotation.timeout() >= millis
                ? next
                : super.withPotentialTimeout(method, test, next);
    }
}
