package mutemapr.runner;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Values in a few words. Only the JDK's own methods are called, and none that would call the project's. */
final class Descriptions {
    private static final int LONGEST_TEXT = 40;
    private static final int MOST_DIGITS = 30;
    /** A view, such as an unmodifiable list, asks the collection behind it. */
    private static final Pattern KNOWS_ITS_SIZE = Pattern.compile("java\\.util\\.(ArrayList|LinkedList|ArrayDeque|Stack"
            + "|Vector|(Linked)?Hash(Map|Set)|TreeMap|Arrays\\$ArrayList|ImmutableCollections\\$(List|Set|Map)(N|12?)"
            + "|Collections\\$(Empty|Singleton)(List|Set|Map))");

    private static final ClassValue<Boolean> IS_SIZED = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return KNOWS_ITS_SIZE.matcher(type.getName()).matches();
        }
    };
    private static final ClassValue<String> NAMES = new ClassValue<String>() {
        @Override
        protected String computeValue(Class<?> type) {
            String name = type.getName().replaceAll(".*[.$]", "");
            if (type.isArray() || type.isSynthetic() || !name.matches("\\p{Lu}.*")) {
                return type.isArray() ? "an array" : "an object";
            }
            return (name.matches("[AEIO].*|Un.*") ? "an " : "a ") + name;
        }
    };

    private Descriptions() {}

    /** Only a string or a character begins with a quote. */
    static String of(Object value) {
        if (isText(value)) {
            CharSequence text = (CharSequence) value;
            String shown = text.subSequence(0, Math.min(text.length(), LONGEST_TEXT)).toString();
            return '"' + escaped(shown) + (text.length() > LONGEST_TEXT ? "\u2026" : "") + '"';
        }
        if (value instanceof Character) {
            return "'" + escaped(value.toString()) + "'";
        }
        if (value == null || value instanceof Boolean || isNumber(value)) {
            return String.valueOf(value);
        }
        if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        }
        if (value instanceof Class) {
            return ((Class<?>) value).getName() + ".class";
        }
        int size = sizeOf(value);
        String name = NAMES.get(value.getClass());
        if (size == 0) {
            return "an empty" + name.substring(name.indexOf(' '));
        }
        return size < 0 || value instanceof Optional ? name : name + " of size " + size;
    }

    /** The kind of value that it is, as far as that often matters. */
    static String traitOf(Object value) {
        if (value == null || value instanceof Boolean) {
            return String.valueOf(value);
        }
        if (isNumber(value)) {
            double number = ((Number) value).doubleValue();
            return !Double.isFinite(number) ? "not finite" : number < 0 ? "negative" : number == 0 ? "zero" : "positive";
        }
        return sizeOf(value) == 0 ? "empty" : "present";
    }

    static String orderOf(Object left, Object right) {
        if (!(isPrimitiveNumber(left) && isPrimitiveNumber(right))) {
            return "unordered";
        }
        if (isWhole(left) && isWhole(right)) {
            int sign = Long.compare(numberOf(left).longValue(), numberOf(right).longValue());
            return sign < 0 ? "less" : sign == 0 ? "equal" : "greater";
        }
        if (left instanceof Float != right instanceof Float) { // Java may round the other one to a float
            return "unordered";
        }
        double one = numberOf(left).doubleValue();
        double other = numberOf(right).doubleValue();
        return one < other ? "less" : one == other ? "equal" : one > other ? "greater" : "unordered";
    }

    static String changeableType(Object value) {
        return value instanceof Boolean ? "boolean"
                : value instanceof Integer ? "int"
                : value instanceof Long ? "long"
                : value instanceof Double ? "double" : value instanceof String ? "String" : null;
    }

    /** Negative if it has none that we may ask for. */
    private static int sizeOf(Object value) {
        if (isText(value)) {
            return ((CharSequence) value).length();
        }
        if (value instanceof Optional) {
            return ((Optional<?>) value).isPresent() ? 1 : 0;
        }
        if (IS_SIZED.get(value.getClass())) {
            return value instanceof Map ? ((Map<?, ?>) value).size() : ((Collection<?>) value).size();
        }
        return value.getClass().isArray() ? Array.getLength(value) : -1;
    }

    private static boolean isText(Object value) {
        return value instanceof String || value instanceof StringBuilder || value instanceof StringBuffer;
    }

    private static boolean isWhole(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Character
                || value instanceof Short || value instanceof Byte;
    }

    private static boolean isPrimitiveNumber(Object value) {
        return isWhole(value) || value instanceof Double || value instanceof Float;
    }

    private static boolean isNumber(Object value) {
        Class<?> type = value.getClass();
        return isPrimitiveNumber(value) && type != Character.class
                || type == BigInteger.class && ((BigInteger) value).bitLength() < 3 * MOST_DIGITS
                || type == BigDecimal.class && ((BigDecimal) value).precision() < MOST_DIGITS;
    }

    private static Number numberOf(Object value) {
        return value instanceof Character ? Integer.valueOf((Character) value) : (Number) value;
    }

    /** As in a literal, so that nothing in it is invisible or steers a terminal. */
    static String escaped(String text) {
        StringBuilder result = new StringBuilder();
        for (char each : text.toCharArray()) {
            int simple = "\n\r\t\"\\".indexOf(each);
            int type = Character.getType(each);
            if (simple >= 0) {
                result.append('\\').append("nrt\"\\".charAt(simple));
            } else if (type == Character.CONTROL || type == Character.FORMAT || type == Character.SURROGATE
                    || each != ' ' && Character.isSpaceChar(each)) {
                result.append("\\u").append(Integer.toHexString(0x10000 | each).substring(1));
            } else {
                result.append(each);
            }
        }
        return result.toString();
    }
}
