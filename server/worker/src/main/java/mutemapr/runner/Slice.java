package mutemapr.runner;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mutemapr.runner.Dependences.Method;
import mutemapr.runner.Dependences.Step;

/** Follows a failure back through the steps that it rests on: a dynamic slice. */
final class Slice {
    /** For each line, as shop/Cart.java:21, how many lines lie between it and the failure. */
    static final class Distances {
        Map<String, Integer> overAll = Collections.emptyMap();
        /** Through values alone, and not through decisions. */
        Map<String, Integer> throughValues;
    }

    private static final int MOST_STEPS_BACK = 10;

    private final Map<String, Step> byPlace = new HashMap<>();
    private final List<Step> latest = new ArrayList<>();

    Slice(Map<Method, Step[]> latestByMethod) {
        for (Step[] steps : latestByMethod.values()) {
            for (Step step : steps) {
                if (step != null) {
                    latest.add(step);
                }
            }
        }
        latest.sort(Comparator.comparingInt(step -> step.order));
        latest.forEach(step -> byPlace.put(step.place(), step));
    }

    /** From the innermost of the frames that is the project's, or else from the end of the test's method. */
    Distances from(List<String> frames, String test) {
        Step failed = frames.stream().map(byPlace::get).filter(step -> step != null).findFirst().orElse(null);
        for (Step step : failed == null ? latest : Collections.<Step>emptyList()) {
            failed = step.method.name.equals(test.replaceAll(".*#|[\\[(].*", "")) ? step : failed;
        }
        List<Step> start = new ArrayList<>();
        Distances distances = new Distances();
        // `fail()`, or a test that merely ends, reads nothing of main code. A call before it should have thrown.
        for (Step step = failed; step != null && start.size() < MOST_STEPS_BACK; step = step.previous) {
            start.add(step);
            distances.overAll = search(start, true);
            if (distances.overAll.keySet().stream().anyMatch(place -> !byPlace.get(place).method.isTest)) {
                break;
            }
        }
        distances.throughValues = search(start, false);
        return distances;
    }

    /** Breadth first. Within a line it costs nothing. */
    private static Map<String, Integer> search(List<Step> start, boolean followsDecisions) {
        Map<String, Integer> distances = new HashMap<>();
        Set<Step> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Step> near = new ArrayDeque<>(start);
        for (int distance = 0; !near.isEmpty(); distance++) {
            Deque<Step> further = new ArrayDeque<>();
            while (!near.isEmpty()) {
                Step step = near.remove();
                if (seen.add(step)) {
                    distances.putIfAbsent(step.place(), distance);
                    for (Step source : step.sources) {
                        (source.method == step.method && source.node == step.node ? near : further).add(source);
                    }
                    if (followsDecisions && step.decider != null) {
                        further.add(step.decider);
                    }
                }
            }
            near = further;
        }
        return distances;
    }
}
