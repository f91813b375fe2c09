package mutemapr.runner;

import java.util.regex.Pattern;

final class JUnit4Names {
    private static final Pattern IDENTITY_HASH = Pattern.compile("@[0-9a-f]{4,8}\\b");

    private JUnit4Names() {}

    /** Turns total[1](shop.CartTest) into shop.CartTest#total[1], which is the same in every JVM. */
    static String of(String displayName) {
        int open = displayName.lastIndexOf('(');
        if (open < 0 || !displayName.endsWith(")")) {
            return displayName;
        }
        String method = displayName.substring(0, open);
        return displayName.substring(open + 1, displayName.length() - 1) + "#"
                + (method.indexOf('@') < 0 ? method : IDENTITY_HASH.matcher(method).replaceAll(""));
    }
}
