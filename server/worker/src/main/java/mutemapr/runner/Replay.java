package mutemapr.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes rows of steps again, without a test around them, and tells what the last step of each gave. */
final class Replay {
    static final Map<String, Function<String, Object>> PARSERS = new HashMap<>();

    private static final long TICKS_FOR_A_CALL = 200_000;
    private static final int LONGEST_ANSWER = 600;
    private static final Class<?>[] PRIMITIVES = {
        boolean.class, char.class, byte.class, short.class, int.class, long.class, float.class, double.class
    };

    static {
        PARSERS.put("java.lang.Boolean", Boolean::valueOf);
        PARSERS.put("java.lang.Character", text -> text.charAt(0));
        PARSERS.put("java.lang.Byte", Byte::valueOf);
        PARSERS.put("java.lang.Short", Short::valueOf);
        PARSERS.put("java.lang.Integer", Integer::valueOf);
        PARSERS.put("java.lang.Long", Long::valueOf);
        PARSERS.put("java.lang.Float", Float::valueOf);
        PARSERS.put("java.lang.Double", Double::valueOf);
    }

    static final class Answer {
        /** What it returned, or else its first operand that is an object. Null if it threw. */
        String value;
        /** The simple name of a class. */
        String thrown;
        /** Whether the JVM would throw that by itself. */
        boolean isCrash;

        boolean ranAway;
        /** A digest of its operands afterwards. */
        int state;

        boolean breaksEquality;
    }

    private final ClassLoader loader;
    private final Map<String, Method> methods = new HashMap<>();

    Replay(ClassLoader loader) {
        this.loader = loader;
    }

    /** Null if a step cannot be made, as after a change of its signature. */
    Answer answerTo(List<Step> steps) {
        Answer answer = new Answer();
        Probe.begin(TICKS_FOR_A_CALL);
        try {
            List<Object> results = new ArrayList<>();
            Object[] operands = {};
            for (Step step : steps) {
                operands = valuesOf(step.operands, results);
                results.add(make(step, operands));
            }
            Step last = steps.get(steps.size() - 1);
            Object result = results.get(steps.size() - 1);
            answer.value = cut(Depiction.of(last.returns.equals("void") ? subjectOf(last, operands) : result));
            answer.state = Depiction.of(operands).hashCode();
            answer.breaksEquality = breaksEquality(last, operands, result);
        } catch (InvocationTargetException wrapper) {
            Throwable thrown = wrapper.getCause();
            if (thrown instanceof LinkageError || thrown instanceof OutOfMemoryError) {
                return null;
            }
            answer.thrown = Depiction.nameOf(thrown.getClass());
            answer.isCrash = thrown instanceof NullPointerException || thrown instanceof IndexOutOfBoundsException
                    || thrown instanceof ClassCastException || thrown instanceof StackOverflowError
                    || thrown instanceof NegativeArraySizeException;
        } catch (ReflectiveOperationException | RuntimeException | Error unfit) {
            if (!Probe.ranAway()) {
                return null;
            }
        }
        if (Probe.ranAway()) {
            answer = new Answer();
            answer.ranAway = true;
        }
        return answer;
    }

    private static Object subjectOf(Step step, Object[] operands) {
        for (int at = 0; at < operands.length; at++) {
            if (step.operands.get(at).step != null || step.operands.get(at).elements != null) {
                return operands[at];
            }
        }
        return null;
    }

    private static String cut(String text) {
        return text.length() <= LONGEST_ANSWER ? text : text.substring(0, LONGEST_ANSWER) + "\u2026" + text.hashCode();
    }

    private static boolean breaksEquality(Step step, Object[] operands, Object result) {
        if (!step.name.equals("equals") || step.isStatic || operands.length != 2 || !(result instanceof Boolean)) {
            return false;
        }
        Object one = operands[0];
        Object other = operands[1];
        boolean areEqual = (Boolean) result;
        if (!one.equals(one) || other == null) {
            return areEqual || other != null;
        }
        return areEqual != other.equals(one) || areEqual && one.hashCode() != other.hashCode();
    }

    private Object make(Step step, Object[] operands) throws ReflectiveOperationException {
        Class<?> owner = classOf(step.owner);
        if (step.parameters == null) {
            return owner.getField(step.name).get(null);
        }
        Class<?>[] types = new Class<?>[step.parameters.size()];
        for (int at = 0; at < types.length; at++) {
            types[at] = classOf(step.parameters.get(at));
        }
        if (step.name.equals(Step.CONSTRUCTOR)) {
            Constructor<?> constructor = owner.getDeclaredConstructor(types);
            constructor.setAccessible(StateDigest.isProjects(owner));
            return constructor.newInstance(operands);
        }
        String key = step.owner + "#" + step.name + step.parameters;
        if (!methods.containsKey(key)) {
            methods.put(key, methodOf(owner, step.name, types));
        }
        if (step.isStatic) {
            return methods.get(key).invoke(null, operands);
        }
        if (operands[0] == null) {
            throw new InvocationTargetException(new NullPointerException());
        }
        return methods.get(key).invoke(operands[0], Arrays.copyOfRange(operands, 1, operands.length));
    }

    private static Method methodOf(Class<?> owner, String name, Class<?>[] types) throws NoSuchMethodException {
        for (Class<?> each = owner; each != null && StateDigest.isProjects(each); each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                boolean fits = method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), types);
                if (fits && !Modifier.isPrivate(method.getModifiers())) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        return owner.getMethod(name, types);
    }

    private Object[] valuesOf(List<Step.Operand> operands, List<Object> results) throws ReflectiveOperationException {
        Object[] values = new Object[operands.size()];
        for (int at = 0; at < values.length; at++) {
            values[at] = valueOf(operands.get(at), results);
        }
        return values;
    }

    private Object valueOf(Step.Operand operand, List<Object> results) throws ReflectiveOperationException {
        if (operand.step != null || operand.type == null) {
            return operand.step == null ? null : results.get(operand.step);
        }
        Class<?> type = classOf(operand.type);
        if (type.isArray()) {
            Object[] elements = valuesOf(operand.elements, results);
            Object array = Array.newInstance(type.getComponentType(), elements.length);
            for (int at = 0; at < elements.length; at++) {
                Array.set(array, at, elements[at]);
            }
            return array;
        }
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants()).filter(e -> ((Enum<?>) e).name().equals(operand.text)).findAny().get();
        }
        return type == Class.class ? classOf(operand.text) : PARSERS.getOrDefault(operand.type, String::intern).apply(operand.text);
    }

    private Class<?> classOf(String name) throws ClassNotFoundException {
        for (Class<?> each : PRIMITIVES) {
            if (each.getName().equals(name)) {
                return each;
            }
        }
        return Class.forName(name, false, loader);
    }
}
