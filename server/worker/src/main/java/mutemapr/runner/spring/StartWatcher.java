package mutemapr.runner.spring;

import java.util.List;
import mutemapr.runner.Contexts;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/** Hears that Spring is about to start a context. Spring finds it through META-INF/spring.factories. */
public final class StartWatcher implements ContextCustomizerFactory {
    /** One for all, since it is a part of the key under which Spring shares a context. */
    private static final ContextCustomizer CUSTOMIZER = StartWatcher::starting;

    @Override
    public ContextCustomizer createContextCustomizer(Class<?> test, List<ContextConfigurationAttributes> attributes) {
        return Contexts.areWatched() ? CUSTOMIZER : null;
    }

    private static void starting(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
        Contexts.starting(SpringContext.register(context));
    }
}
