package mutemapr.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.testng.IAlterSuiteListener;
import org.testng.ITestNGListener;
import org.testng.annotations.AfterGroups;
import org.testng.annotations.AfterSuite;
import org.testng.annotations.AfterTest;
import org.testng.annotations.BeforeGroups;
import org.testng.annotations.BeforeSuite;
import org.testng.annotations.BeforeTest;
import org.testng.annotations.Factory;
import org.testng.annotations.Test;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** Cuts the build's suite down to what one class needs, since TestNG makes an instance of every class in it. */
final class TestNgSuites {
    private final Map<String, Set<String>> companies = new HashMap<>();

    XmlSuite around(Class<?> entry, Set<String> ids, List<String> classes) {
        XmlSuite suite = new XmlSuite();
        suite.setName("mutemapr");
        XmlTest test = new XmlTest(suite);
        test.setName(entry.getName());
        for (String name : companies.computeIfAbsent(entry.getName(), key -> company(entry, classes))) {
            XmlClass own = new XmlClass(load(name, entry));
            test.getXmlClasses().add(own);
            // TestNG is slow to prepare many methods, and fails if one that is needed is left out.
            if (ids != null && name.equals(entry.getName()) && isIndependent(entry)) {
                ids.forEach(id -> own.getIncludedMethods().add(new XmlInclude(id.substring(id.indexOf('#') + 1))));
            }
        }
        return suite;
    }

    ITestNGListener narrowingTo(Class<?> entry) {
        return new IAlterSuiteListener() {
            @Override
            public void alter(List<XmlSuite> suites) {
                suites.forEach(suite -> narrow(suite, entry));
            }
        };
    }

    static boolean hasTests(Class<?> type) {
        return uses(type, Test.class) || uses(type, Factory.class);
    }

    static boolean uses(Class<?> type, Class<? extends Annotation> annotation) {
        return annotations(type, annotation).findAny().isPresent();
    }

    private void narrow(XmlSuite suite, Class<?> entry) {
        suite.getChildSuites().forEach(child -> narrow(child, entry));
        suite.setParallel(XmlSuite.ParallelMode.NONE);
        List<String> names = new ArrayList<>();
        for (XmlTest test : suite.getTests()) {
            test.getXmlPackages().forEach(each -> test.getXmlClasses().addAll(each.getXmlClasses()));
            test.setXmlPackages(new ArrayList<>());
            test.setParallel(XmlSuite.ParallelMode.NONE);
            test.getXmlClasses().forEach(each -> names.add(each.getName()));
        }
        Set<String> company = names.contains(entry.getName()) ? company(entry, names) : Collections.emptySet();
        suite.getTests().forEach(test -> test.getXmlClasses().removeIf(each -> !company.contains(each.getName())));
    }

    /** The entry, and those that set the suite up. If it depends on another class, all. */
    private static Set<String> company(Class<?> entry, List<String> classes) {
        boolean needsAll = annotations(entry, Test.class).anyMatch(TestNgSuites::looksBeyondItsClass);
        Set<Method> setUps = new HashSet<>(sharedSetUps(entry));
        Set<String> company = new LinkedHashSet<>();
        for (String name : classes) {
            try {
                Class<?> other = load(name, entry);
                if (!Modifier.isAbstract(other.getModifiers())
                        && (setUps.addAll(sharedSetUps(other)) || needsAll && hasTests(other))) {
                    company.add(name);
                }
            } catch (LinkageError gone) {
                continue; // the build compiled it before its source changed
            }
        }
        company.add(entry.getName());
        return company;
    }

    private static boolean isIndependent(Class<?> type) {
        return annotations(type, Test.class)
                .allMatch(test -> test.dependsOnGroups().length + test.dependsOnMethods().length == 0);
    }

    private static boolean looksBeyondItsClass(Test test) {
        return test.dependsOnGroups().length > 0
                || Stream.of(test.dependsOnMethods()).anyMatch(name -> name.contains("."));
    }

    private static List<Method> sharedSetUps(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> Stream.of(BeforeSuite.class, BeforeTest.class, BeforeGroups.class,
                                AfterSuite.class, AfterTest.class, AfterGroups.class)
                        .anyMatch(method::isAnnotationPresent))
                .collect(Collectors.toList());
    }

    private static <A extends Annotation> Stream<A> annotations(Class<?> type, Class<A> annotation) {
        Stream<A> found = Stream.of(type.getMethods()).map(method -> method.getAnnotation(annotation));
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            found = Stream.concat(found, Stream.of(each.getAnnotation(annotation)));
        }
        return found.filter(Objects::nonNull);
    }

    private static Class<?> load(String name, Class<?> beside) {
        try {
            return Class.forName(name, false, beside.getClassLoader());
        } catch (ClassNotFoundException error) {
            throw new NoClassDefFoundError(name);
        }
    }
}
