package mutemapr.runner;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The values of one observed expression in one test. */
final class Site {
    private static final int FIRST_KEPT = 12;
    private static final int LAST_KEPT = 4;

    static final class Evaluation {
        /** From 1. */
        int number;
        /** Among those of all sites. */
        long order;

        String value;
        List<String> traits = new ArrayList<>(2);
        /** By site, those that are known to belong to it. */
        Map<Integer, String> operands = new TreeMap<>();
    }

    /** Also those that threw, and those in static initialisers. */
    int begun;

    int count;
    /** Whether the last one that began has not ended. */
    boolean isOpen;
    /** The simple name of its class, if an intervention can change it. */
    String type;

    final Set<String> traits = new TreeSet<>();
    /** The first and the last ones, and the first with each trait. */
    final List<Evaluation> evaluations = new ArrayList<>();

    private final transient boolean isDetailed;
    private final transient Deque<Evaluation> latest = new ArrayDeque<>();
    private transient Object last;
    private transient String lastText;
    /** Evaluations that the expression around it has not taken yet. Recursion makes it more than one. */
    private transient int untaken;

    Site(boolean isDetailed) {
        this.isDetailed = isDetailed;
    }

    void note(Object value, long order, int[] operands, Site[] sites) {
        Evaluation evaluation = new Evaluation();
        evaluation.number = count;
        evaluation.order = order;
        evaluation.value = isDetailed ? Descriptions.of(value) : null;
        evaluation.traits.add(Descriptions.traitOf(value));
        List<Object> taken = new ArrayList<>();
        for (int number : operands) {
            Site operand = sites[number];
            if (operand != null) {
                if (operand.untaken == 1) {
                    taken.add(operand.last);
                    evaluation.operands.put(number, operand.lastText);
                }
                operand.untaken = 0;
            }
        }
        if (value instanceof Boolean && operands.length == 2) {
            evaluation.traits.add(taken.size() == 2 ? Descriptions.orderOf(taken.get(0), taken.get(1)) : "unordered");
        }
        last = value;
        lastText = evaluation.value;
        untaken++;
        type = Descriptions.changeableType(value);
        keep(evaluation, traits.addAll(evaluation.traits));
    }

    Site finished() {
        evaluations.addAll(latest);
        return this;
    }

    private void keep(Evaluation evaluation, boolean hasNewTrait) {
        if (isDetailed && (hasNewTrait || count <= FIRST_KEPT)) {
            evaluations.add(evaluation);
        } else if (isDetailed && latest.add(evaluation) && latest.size() > LAST_KEPT) {
            latest.remove();
        }
    }
}
