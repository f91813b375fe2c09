package mutemapr.runner;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which tests the build runs. */
final class Selection {
    /** Null for whichever the class path holds. */
    String framework;

    List<String> includedEngines;
    List<String> excludedEngines;
    List<String> includedTags;
    List<String> excludedTags;
    /** Regular expressions over shop.CartTest#total, or over /shop/CartTest.class#total if they start with a slash. */
    List<String> includedMethods;

    List<String> excludedMethods;
    /** TestNG's. Without any, the classes make one suite. */
    List<String> suiteFiles;

    List<String> suiteClasses;

    boolean admitsMethod(String className, String method) {
        String name = className + "#" + method;
        String path = "/" + className.replace('.', '/') + ".class#" + method;
        return admits(includedMethods, excludedMethods, regex -> (regex.startsWith("/") ? path : name).matches(regex));
    }

    boolean hasTags() {
        return !includedTags.isEmpty() || !excludedTags.isEmpty();
    }

    boolean hasGroupExpression() {
        return Stream.concat(includedTags.stream(), excludedTags.stream()).anyMatch(GroupExpression::hasOperator);
    }

    /** A test that is in just the groups whose names pass. */
    boolean admitsGroups(Predicate<String> isIn) {
        return admits(includedTags, excludedTags, text -> GroupExpression.holds(text, isIn));
    }

    private static boolean admits(List<String> included, List<String> excluded, Predicate<String> matches) {
        return (included.isEmpty() || included.stream().anyMatch(matches))
                && excluded.stream().noneMatch(matches);
    }
}
