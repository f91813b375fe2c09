package mutemapr.runner;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Surefire's expressions over categories and groups, such as {@code Fast AND !Remote}. They group to the right. */
final class GroupExpression {
    private static final Pattern TOKEN = Pattern.compile("&&|\\|\\||[!(),]|[^\\s&|!(),]+");
    private static final Pattern OPERATOR = Pattern.compile("[!&]|\\|\\||(?i)\\b(and|or|not)\\s");

    private final Deque<String> tokens = new ArrayDeque<>();
    private final Predicate<String> isIn;

    private GroupExpression(String text, Predicate<String> isIn) {
        this.isIn = isIn;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            tokens.add(token.group());
        }
    }

    static boolean holds(String text, Predicate<String> isIn) {
        return new GroupExpression(text, isIn).expression();
    }

    static boolean hasOperator(String text) {
        return OPERATOR.matcher(text).find();
    }

    private boolean expression() {
        boolean left = operand();
        if (tokens.isEmpty() || tokens.peek().equals(")")) {
            return left;
        }
        return tokens.poll().matches("(?i)and|&&") ? left & expression() : left | expression();
    }

    private boolean operand() {
        String token = tokens.poll();
        if ("!".equals(token) || "NOT".equals(token)) {
            return !operand();
        }
        if ("(".equals(token)) {
            boolean inside = expression();
            tokens.poll();
            return inside;
        }
        return token != null && isIn.test(token.replaceFirst("\\.class$", ""));
    }
}
