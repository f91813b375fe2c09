package mutemapr.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/** The calls that a test makes. One with an operand of unknown origin, such as a lambda or a mock, is left out. */
public final class Steps {
    static final Set<String> TEST_CLASSES = ConcurrentHashMap.newKeySet();

    private static final int MOST_STEPS = 3000;
    private static final int LONGEST_TEXT = 200;
    private static final int LONGEST_ARRAY = 32;
    private static final Pattern OF_TESTING = Pattern.compile("(?i).*(junit|testng|assert|hamcrest|mock|truth).*");

    private static final List<Step> STEPS = new ArrayList<>();
    /** For each object, the step that last gave it. */
    private static final Map<Object, Integer> ORIGINS = new IdentityHashMap<>();

    /** Pairs of a first and an end probe. Null unless steps are wanted. */
    private static int[][] reach;
    /** The one that is under way, with what it was given. */
    private static Step open;

    private static Object[] given;
    private static String stateBefore;

    private Steps() {}

    static synchronized void begin(int[][] wanted) {
        reach = wanted;
        open = null;
        STEPS.clear();
        ORIGINS.clear();
    }

    /** Null unless they are wanted. */
    static synchronized List<Step> take() {
        close();
        return reach == null ? null : new ArrayList<>(STEPS);
    }

    public static synchronized void before(String owner, String name, String descriptor, Object[] operands) {
        close(); // the last one has thrown, or calls back
        if (reach == null || STEPS.size() >= MOST_STEPS) {
            return;
        }
        int count = operands.length;
        if (name.equals("assertEquals") && count > 1 && isProjects(operands[count - 1]) && isProjects(operands[count - 2])) {
            owner = operands[count - 2].getClass().getName();
            name = "equals";
            descriptor = "(Ljava/lang/Object;)Z";
            operands = Arrays.copyOfRange(operands, count - 2, count);
        }
        try {
            Class<?> type = Class.forName(owner, false, Thread.currentThread().getContextClassLoader());
            if (!TEST_CLASSES.contains(owner) && (StateDigest.isProjects(type) || !OF_TESTING.matcher(owner).matches())) {
                open = stepOf(type, name, descriptor, operands);
            }
        } catch (ReflectiveOperationException | LinkageError unknown) {
            return;
        }
        if (open != null) {
            STEPS.add(open);
            given = operands;
            stateBefore = Depiction.of(operands);
            hasReached();
        }
    }

    public static synchronized void after(Object result) {
        if (open != null) {
            boolean isFluent = given.length > 0 && result == given[0];
            open.changesOperands = open.returns.equals("void") || isFluent || !stateBefore.equals(Depiction.of(given));
            if (result != null && literalOf(result) == null && (isFluent || !ORIGINS.containsKey(result))) {
                ORIGINS.put(result, STEPS.size() - 1);
                boolean isErased = open.returns.equals("java.lang.Object");
                if (isErased && Modifier.isPublic(result.getClass().getModifiers())) {
                    open.cast = result.getClass().getName();
                }
            }
        }
        close();
    }

    private static void close() {
        if (open != null) {
            open.reaches = hasReached();
            open = null;
        }
    }

    /** Since the last time that this was asked. */
    private static boolean hasReached() {
        boolean found = false;
        for (int[] probes : reach) {
            for (int probe = probes[0]; probe < probes[1]; probe++) {
                found |= Probe.lastSteps[probe] > 0;
                Probe.lastSteps[probe] = 0;
            }
        }
        return found;
    }

    private static boolean isProjects(Object value) {
        return value != null && StateDigest.isProjects(value.getClass()) && !(value instanceof Enum);
    }

    private static Step stepOf(Class<?> owner, String name, String descriptor, Object[] operands)
            throws ReflectiveOperationException {
        Step step = new Step();
        step.owner = owner.getName();
        step.name = name;
        step.operands = Stream.of(operands).map(Steps::operandOf).collect(Collectors.toList());
        if (descriptor == null) {
            Field field = owner.getField(name);
            step.returns = field.getType().getName();
            step.isStatic = true;
            return step;
        }
        step.parameters = Stream.of(Type.getArgumentTypes(descriptor)).map(Steps::nameOf).collect(Collectors.toList());
        boolean creates = name.equals(Step.CONSTRUCTOR);
        step.returns = creates ? step.owner : nameOf(Type.getReturnType(descriptor));
        step.isStatic = step.parameters.size() == operands.length;
        Stream<? extends Executable> namesakes = creates
                ? Stream.of(owner.getDeclaredConstructors())
                : Stream.concat(Stream.of(owner.getMethods()), Stream.of(owner.getDeclaredMethods()))
                        .filter(each -> each.getName().equals(name) && !each.isBridge());
        step.isOverloaded = namesakes.distinct().filter(e -> e.getParameterCount() == step.parameters.size()).count() > 1;
        return step.operands.contains(null) ? null : step;
    }

    private static String nameOf(Type type) {
        return type.getSort() == Type.ARRAY ? type.getDescriptor().replace('/', '.') : type.getClassName();
    }

    private static Step.Operand operandOf(Object value) {
        Step.Operand operand = new Step.Operand();
        if (value == null || (operand.step = ORIGINS.get(value)) != null) {
            return operand;
        }
        Class<?> type = value instanceof Enum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
        operand.type = type.getName();
        if (type.isArray() && Array.getLength(value) <= LONGEST_ARRAY) {
            operand.elements = new ArrayList<>();
            for (int at = 0; at < Array.getLength(value); at++) {
                Object element = Array.get(value, at);
                operand.elements.add(element == value ? null : operandOf(element));
            }
            return operand.elements.contains(null) ? null : operand;
        }
        operand.text = literalOf(value);
        return operand.text != null && operand.text.length() <= LONGEST_TEXT ? operand : null;
    }

    private static String literalOf(Object value) {
        if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        }
        if (value instanceof Class) {
            return ((Class<?>) value).getName();
        }
        return value instanceof String || Replay.PARSERS.containsKey(value.getClass().getName()) ? value.toString() : null;
    }
}
