package mutemapr.runner;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A value as text that is the same in every class loader. The project's objects are shown by their fields. */
final class Depiction {
    private static final int DEPTH = 5;
    private static final int MOST_PARTS = 300;
    private static final int LONGEST_TEXT = 2000;
    private static final Pattern PRINTS_ITSELF = Pattern.compile("java\\.(math|time)\\..*|java\\.net\\.UR[IL]"
            + "|java\\.util\\.(Locale|UUID|Currency|BitSet|Optional\\w+|regex\\.Pattern|concurrent\\.atomic\\.Atomic[ILB].*)"
            + "|java\\.io\\.(File|StringWriter)|java\\.lang\\.String(Builder|Buffer)|java\\.awt\\.(Color|geom\\.\\w+2D.*)");

    private final Set<Object> around = Collections.newSetFromMap(new IdentityHashMap<>());
    private int parts;

    private Depiction() {}

    static String of(Object value) {
        try {
            return new Depiction().depicted(value);
        } catch (IllegalAccessException | RuntimeException | LinkageError unreadable) {
            return nameOf(value.getClass());
        }
    }

    static String nameOf(Class<?> type) {
        return type.isSynthetic() ? "a lambda" : type.getName().replaceAll(".*\\.", "").replace('$', '.');
    }

    private String depicted(Object value) throws IllegalAccessException {
        if (value instanceof String) {
            String text = (String) value;
            return '"' + Descriptions.escaped(text.substring(0, Math.min(text.length(), LONGEST_TEXT))) + '"';
        }
        if (value == null || value instanceof Enum || value instanceof Class
                || Replay.PARSERS.containsKey(value.getClass().getName())) {
            return Descriptions.of(value);
        }
        if (PRINTS_ITSELF.matcher(value.getClass().getName()).matches() || value instanceof ByteArrayOutputStream) {
            return nameOf(value.getClass()) + "(" + depicted(value.toString()) + ")";
        }
        if (value instanceof Date || value instanceof Calendar) {
            Object moment = value instanceof Date ? value : ((Calendar) ((Calendar) value).clone()).getTime();
            return nameOf(value.getClass()) + "(" + ((Date) moment).getTime() + ")";
        }
        if (around.size() == DEPTH || !around.add(value)) {
            return "\u2026";
        }
        try {
            return composite(value);
        } finally {
            around.remove(value);
        }
    }

    private String composite(Object value) throws IllegalAccessException {
        Class<?> type = value.getClass();
        List<String> inside = new ArrayList<>();
        if (StateDigest.isProjects(type)) {
            for (Class<?> each = type; StateDigest.isProjects(each); each = each.getSuperclass()) {
                for (Field field : each.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && ++parts < MOST_PARTS) {
                        field.setAccessible(true);
                        inside.add(field.getName() + "=" + depicted(field.get(value)));
                    }
                }
            }
            return nameOf(type) + "{" + String.join(", ", inside) + "}";
        }
        if (value instanceof Optional) {
            return ((Optional<?>) value).isPresent() ? "Optional[" + depicted(((Optional<?>) value).get()) + "]" : "Optional.empty";
        }
        if (value instanceof Map.Entry) {
            return depicted(((Map.Entry<?, ?>) value).getKey()) + "=" + depicted(((Map.Entry<?, ?>) value).getValue());
        }
        if (type.isArray()) {
            for (int at = 0; at < Array.getLength(value) && ++parts < MOST_PARTS; at++) {
                inside.add(depicted(Array.get(value, at)));
            }
        } else if (value instanceof Collection || value instanceof Map) {
            for (Object each : value instanceof Map ? ((Map<?, ?>) value).entrySet() : (Collection<?>) value) {
                if (++parts >= MOST_PARTS) {
                    break;
                }
                inside.add(depicted(each));
            }
            if (type.getName().matches("java\\.util\\.(\\w*(?<!Linked)Hash|ImmutableCollections\\$(Set|Map)).*")) {
                Collections.sort(inside);
            }
        } else {
            return nameOf(type);
        }
        return "[" + String.join(", ", inside) + "]";
    }
}
