package mutemapr.runner;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.Filterable;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;

final class JUnit4 implements Framework {
    private final Selection selection;
    /** One patch after another runs the same tests, and finding them takes longer than running them. */
    private final Map<List<Object>, Runner> prepared = new HashMap<>();

    JUnit4(Selection selection) {
        this.selection = selection;
    }

    @Override
    public boolean run(Class<?> entry, Set<String> ids, Recorder recorder) throws Exception {
        List<Object> key = Arrays.asList(entry, ids, recorder.millisOfTrial());
        Runner known = prepared.get(key);
        if (known == null && !holdsTests(entry)) {
            return false;
        }
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Listener(recorder, notifier));
        try {
            (known == null ? prepare(entry, ids, recorder.millisOfTrial(), key) : known).run(notifier);
        } catch (NoTestsRemainException | StoppedByUserException over) {
            // Nothing is left to run.
        }
        return true;
    }

    private Runner prepare(Class<?> entry, Set<String> ids, Long millisOfTrial, List<Object> key) throws Exception {
        Runner runner = org.junit.runner.Request.aClass(entry).getRunner();
        String name = runner.getClass().getName();
        boolean isDefault = name.matches("org\\.junit\\.runners\\.(JUnit4|BlockJUnit4ClassRunner)");
        if (isDefault && millisOfTrial != null) { // another runner may have state
            runner = JUnit4Trial.of(entry, millisOfTrial);
        }
        if (runner instanceof Filterable) { // Filter.apply has another signature before 4.5
            ((Filterable) runner).filter(new Wanted(ids));
        }
        if (isDefault && millisOfTrial != null) {
            prepared.keySet().removeIf(old -> ((Class<?>) old.get(0)).getClassLoader() != entry.getClassLoader());
            prepared.put(key, runner);
        }
        return runner;
    }

    private static boolean holdsTests(Class<?> entry) {
        if (Modifier.isAbstract(entry.getModifiers())) {
            return false;
        }
        if (entry.isAnnotationPresent(RunWith.class)) {
            return true;
        }
        for (Method method : entry.getMethods()) {
            if (method.isAnnotationPresent(Test.class)) {
                return !junit.framework.TestCase.class.isAssignableFrom(entry);
            }
        }
        return false;
    }

    private final class Wanted extends Filter {
        private final Set<String> ids;

        Wanted(Set<String> ids) {
            this.ids = ids;
        }

        @Override
        public boolean shouldRun(Description test) {
            if (test.isSuite()) {
                return test.getChildren().stream().anyMatch(this::shouldRun);
            }
            String name = JUnit4Names.of(test.getDisplayName());
            if (ids != null) {
                return ids.contains(name);
            }
            String[] parts = name.split("[#\\[]");
            return selection.admitsMethod(parts[0], parts.length > 1 ? parts[1] : "")
                    && (!selection.hasTags() || selection.admitsGroups(category -> isIn(test, category)));
        }

        /** Surefire lets the package be left out. */
        private boolean isIn(Description test, String category) {
            return categories(test).stream().anyMatch(name -> name.endsWith(category));
        }

        private Set<String> categories(Description test) {
            Set<String> names = new HashSet<>();
            Class<?> owner = test.getTestClass();
            Category ofClass = owner == null ? null : owner.getAnnotation(Category.class);
            for (Category category : new Category[] {test.getAnnotation(Category.class), ofClass}) {
                for (Class<?> type : category == null ? new Class<?>[0] : category.value()) {
                    addWithSupertypes(type, names);
                }
            }
            return names;
        }

        private void addWithSupertypes(Class<?> type, Set<String> names) {
            if (type != null && names.add(type.getName())) {
                addWithSupertypes(type.getSuperclass(), names);
                for (Class<?> each : type.getInterfaces()) {
                    addWithSupertypes(each, names);
                }
            }
        }

        @Override
        public String describe() {
            return "the selected tests";
        }
    }

    private static final class Listener extends RunListener {
        private final Recorder recorder;
        private final RunNotifier notifier;

        Listener(Recorder recorder, RunNotifier notifier) {
            this.recorder = recorder;
            this.notifier = notifier;
        }

        @Override
        public void testStarted(Description test) {
            String name = JUnit4Names.of(test.getDisplayName());
            recorder.started(name, name);
        }

        @Override
        public void testFailure(Failure failure) {
            recorder.failed(failure.getException());
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            recorder.skipped();
        }

        @Override
        public void testFinished(Description test) {
            recorder.finished();
            if (recorder.isOver()) {
                notifier.pleaseStop();
            }
        }
    }
}
