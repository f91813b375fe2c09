package mutemapr.runner;

import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Which tests the build runs. */
final class Selection {
    /** Null for whichever the class path holds. */
    String framework;

    List<String> includedTags;
    List<String> excludedTags;
    /** Regular expressions over names such as shop.CartTest#total. */
    List<String> includedMethods;

    List<String> excludedMethods;

    boolean admitsMethod(String className, String method) {
        String name = className + "#" + method;
        return (includedMethods.isEmpty() || includedMethods.stream().anyMatch(name::matches))
                && excludedMethods.stream().noneMatch(name::matches);
    }

    boolean hasTags() {
        return !includedTags.isEmpty() || !excludedTags.isEmpty();
    }

    boolean admitsTags(Collection<String> tags) {
        return (includedTags.isEmpty() || !Collections.disjoint(includedTags, tags))
                && Collections.disjoint(excludedTags, tags);
    }
}
