package mutemapr.runner.spring;

import mutemapr.runner.Contexts;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Hears which context each test uses. It comes after Spring's own listeners, which start the context. */
public final class UseWatcher extends AbstractTestExecutionListener {
    @Override
    public void prepareTestInstance(TestContext test) {
        beforeTestMethod(test);
    }

    @Override
    public void beforeTestMethod(TestContext test) {
        if (Contexts.areWatched()) {
            SpringContext.usedBy(test).forEach(Contexts::using);
        }
    }
}
