package mutemapr.runner.spring;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import mutemapr.runner.Contexts;
import mutemapr.runner.StateDigest;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.target.SingletonTargetSource;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.TestContext;

/** Its state is the fields of the project's beans and the rows of its databases. */
final class SpringContext extends Contexts.Context {
    private static final Map<ApplicationContext, SpringContext> KNOWN = new IdentityHashMap<>();

    private final ConfigurableApplicationContext context;
    private TestContext lastUser;

    private SpringContext(ConfigurableApplicationContext context) {
        this.context = context;
    }

    static SpringContext register(ConfigurableApplicationContext context) {
        return KNOWN.computeIfAbsent(context, key -> new SpringContext(context));
    }

    /** The test's context and its parents. */
    static List<SpringContext> usedBy(TestContext test) {
        List<SpringContext> used = new ArrayList<>();
        for (ApplicationContext each = test.getApplicationContext(); each != null; each = each.getParent()) {
            if (KNOWN.containsKey(each)) {
                KNOWN.get(each).lastUser = test;
                used.add(KNOWN.get(each));
            }
        }
        return used;
    }

    @Override
    protected long state() throws SQLException, IllegalAccessException {
        StateDigest digest = new StateDigest();
        for (Object bean : beans()) {
            if (bean instanceof DataSource) {
                digest.addRows((DataSource) bean);
            } else if (StateDigest.isProjects(bean.getClass())) {
                digest.add(bean);
            }
        }
        return digest.value();
    }

    @Override
    protected void clearCaches() {
        for (Object bean : beans()) {
            if (bean instanceof CacheManager) {
                CacheManager manager = (CacheManager) bean;
                manager.getCacheNames().forEach(name -> manager.getCache(name).clear());
            }
        }
    }

    @Override
    protected void close() {
        KNOWN.remove(context);
        if (lastUser != null) { // this also takes it out of Spring's cache
            lastUser.markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
        }
        context.close();
    }

    /** Without their proxies. */
    private List<Object> beans() {
        List<Object> beans = new ArrayList<>();
        if (context.isActive()) {
            ConfigurableListableBeanFactory factory = context.getBeanFactory();
            for (String name : factory.getSingletonNames()) {
                Object bean = factory.getSingleton(name);
                while (bean instanceof Advised && ((Advised) bean).getTargetSource() instanceof SingletonTargetSource) {
                    bean = ((SingletonTargetSource) ((Advised) bean).getTargetSource()).getTarget();
                }
                beans.add(bean);
            }
        }
        return beans;
    }
}
