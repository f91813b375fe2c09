package mutemapr.runner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * What traced code calls. It builds the graph of a run: each time that a line runs is a step, which rests on the
 * steps that wrote what it read, and on the one that decided that it would run.
 */
public final class Dependences {
    private static final int MOST_STEPS = 1_000_000;
    /** Stands for all the elements of an array, and for the state of a library's object. */
    private static final String CONTENT = "";

    static final class Method {
        /** As shop/Cart.java. */
        String file;

        String name;
        boolean isTest;
        int slots;
        List<Integer> lines;
        int[][] deciders;
    }

    static final class Step {
        final Method method;
        final int node;
        final int order;
        /** In its own activation. */
        Step previous;

        Step decider;
        final List<Step> sources = new ArrayList<>(0);

        Step(Method method, int node, int order) {
            this.method = method;
            this.node = node;
            this.order = order;
        }

        /** As shop/Cart.java:21. */
        String place() {
            return method.file + ":" + method.lines.get(node);
        }

        void rests(Step source) {
            if (source != null && source != this && (sources.isEmpty() || sources.get(sources.size() - 1) != source)) {
                sources.add(source);
            }
        }
    }

    /** One call of a method. Traced code keeps it in a local of its own. */
    private static final class Activation {
        Method method;
        Activation caller;
        Step call;
        Step current;
        Step handler;
        /** Null for a parameter. */
        Step[] writers;
        /** By node. */
        Step[] latest;
    }

    private static final List<Method> METHODS = new ArrayList<>();

    /** The last step of each line. Null while nothing is traced. */
    private static Map<Method, Step[]> latest;

    private static Map<Object, Map<String, Step>> heap;
    private static ThreadLocal<Activation> running;
    private static Step last;
    private static int steps;

    private Dependences() {}

    static synchronized int register(Method method) {
        METHODS.add(method);
        return METHODS.size() - 1;
    }

    static synchronized void begin(boolean isWanted) {
        latest = isWanted ? new HashMap<>() : null;
        heap = new IdentityHashMap<>();
        running = new ThreadLocal<>();
        last = null;
        steps = 0;
    }

    /** Null if the run was not traced, or was too long. */
    static synchronized Slice end() {
        Slice slice = latest == null ? null : new Slice(latest);
        begin(false);
        return slice;
    }

    public static synchronized Object enter(int number) {
        Activation own = new Activation();
        own.method = METHODS.get(number);
        own.writers = new Step[own.method.slots];
        own.latest = new Step[own.method.lines.size()];
        if (latest != null) {
            own.caller = running.get();
            // Whoever happens to set off an initialiser has no part in what it does.
            own.call = own.caller == null || isInitialiser(own) ? null : own.caller.current;
            running.set(own);
            advance(own, 0);
        }
        return own;
    }

    /** A statement that spans lines `continues` with what its earlier lines have computed. */
    public static synchronized void line(Object activation, int node, boolean continues) {
        Activation own = (Activation) activation;
        if (isTraced(own)) {
            Step before = own.current;
            running.set(own);
            advance(own, node).rests(continues || before.node == node ? before : null);
        }
    }

    /** All that follows runs because the last step threw. */
    public static synchronized void caught(Object activation, int node) {
        Activation own = (Activation) activation;
        if (isTraced(own)) {
            Step thrower = last;
            line(own, node, true);
            own.current.rests(thrower);
            own.handler = own.current;
        }
    }

    public static synchronized void leave(Object activation) {
        Activation own = (Activation) activation;
        if (isTraced(own)) {
            running.set(own.caller);
            if (own.call != null && own.caller.current != null) {
                Step call = own.caller.current;
                Step after = advance(own.caller, call.node);
                after.rests(call);
                after.rests(own.current);
            }
        }
    }

    public static synchronized void load(Object activation, int slot) {
        Activation own = (Activation) activation;
        if (isTraced(own)) {
            own.current.rests(own.writers[slot] == null ? own.call : own.writers[slot]);
        }
    }

    public static synchronized void store(Object activation, int slot) {
        Activation own = (Activation) activation;
        own.writers[slot] = own.current;
    }

    /** The owner of a static field is null. */
    public static synchronized void read(Object owner, Object activation, String field) {
        Map<String, Step> writers = isTraced((Activation) activation) ? heap.get(owner) : null;
        if (writers != null) {
            ((Activation) activation).current.rests(writers.get(field));
        }
    }

    public static synchronized void write(Object owner, Object activation, String field) {
        if (isTraced((Activation) activation)) {
            heap.computeIfAbsent(owner, key -> new HashMap<>(4)).put(field, ((Activation) activation).current);
        }
    }

    public static void readContent(Object owner, Object activation) {
        read(owner, activation, CONTENT);
    }

    /** What was there may stay. */
    public static void changeContent(Object owner, Object activation) {
        if (owner != null && !(owner instanceof String)) {
            read(owner, activation, CONTENT);
            write(owner, activation, CONTENT);
        }
    }

    public static synchronized void wraps(Object wrapper, Object inner) {
        if (latest != null && inner != null) {
            heap.put(wrapper, heap.computeIfAbsent(inner, key -> new HashMap<>(4)));
        }
    }

    private static boolean isTraced(Activation own) {
        return latest != null && own.current != null;
    }

    private static boolean isInitialiser(Activation own) {
        return own.method.name.equals("<clinit>");
    }

    private static Step advance(Activation own, int node) {
        Step step = new Step(own.method, node, steps++);
        for (int branch : own.method.deciders[node]) {
            Step decider = own.latest[branch];
            if (decider != null && (step.decider == null || decider.order > step.decider.order)) {
                step.decider = decider;
            }
        }
        if (step.decider == null) {
            step.decider = own.handler == null ? own.call : own.handler;
        }
        step.previous = own.current;
        latest.computeIfAbsent(own.method, method -> new Step[method.lines.size()])[node] = step;
        last = own.latest[node] = own.current = step;
        if (steps > MOST_STEPS) {
            begin(false);
        }
        return step;
    }
}
