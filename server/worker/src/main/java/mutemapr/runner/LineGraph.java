package mutemapr.runner;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** The control-flow graph of one method, with a node for each of its lines. */
final class LineGraph {
    /** The line of each node. */
    final List<Integer> lines = new ArrayList<>();
    /** The node of each instruction. */
    final int[] nodes;
    /** Before each instruction. Null where it cannot be reached. */
    final Frame<BasicValue>[] frames;

    private final List<BitSet> successors = new ArrayList<>();
    private final BitSet exits = new BitSet();

    LineGraph(String owner, MethodNode method) throws AnalyzerException {
        AbstractInsnNode[] code = method.instructions.toArray();
        nodes = new int[code.length];
        Map<Integer, Integer> byLine = new HashMap<>();
        int node = 0;
        for (int at = 0; at < code.length; at++) {
            if (code[at] instanceof LineNumberNode) {
                node = byLine.computeIfAbsent(((LineNumberNode) code[at]).line, this::add);
                for (int label = at - 1; label >= 0 && code[label].getOpcode() < 0; label--) {
                    nodes[label] = node;
                }
            }
            nodes[at] = node;
            int opcode = code[at].getOpcode();
            if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN || opcode == Opcodes.ATHROW) {
                exits.set(node);
            }
        }
        if (lines.isEmpty()) {
            add(0);
        }
        frames = new Analyzer<BasicValue>(new BasicInterpreter()) {
            @Override
            protected void newControlFlowEdge(int from, int to) {
                if (nodes[from] != nodes[to]) {
                    successors.get(nodes[from]).set(nodes[to]);
                }
            }
        }.analyze(owner, method);
    }

    /** For each node, those that decide whether it runs (Ferrante, Ottenstein and Warren, 1987). */
    int[][] deciders() {
        BitSet[] postDominators = postDominators();
        int[][] found = new int[lines.size()][];
        for (int node = 0; node < found.length; node++) {
            BitSet deciders = new BitSet();
            for (int branch = 0; branch < found.length; branch++) {
                BitSet next = successors.get(branch);
                for (int to = next.nextSetBit(0); to >= 0; to = next.nextSetBit(to + 1)) {
                    if (postDominators[to].get(node) && !postDominators[branch].get(node)) {
                        deciders.set(branch);
                    }
                }
            }
            found[node] = deciders.stream().toArray();
        }
        return found;
    }

    private int add(int line) {
        lines.add(line);
        successors.add(new BitSet());
        return lines.size() - 1;
    }

    private BitSet[] postDominators() {
        int count = lines.size();
        BitSet[] found = new BitSet[count];
        for (int node = 0; node < count; node++) {
            found[node] = new BitSet();
            found[node].set(0, count);
        }
        for (boolean hasChanged = true; hasChanged; ) {
            hasChanged = false;
            for (int node = count - 1; node >= 0; node--) {
                BitSet common = exits.get(node) ? new BitSet() : (BitSet) found[node].clone();
                successors.get(node).stream().forEach(next -> common.and(found[next]));
                common.set(node);
                hasChanged |= !common.equals(found[node]);
                found[node] = common;
            }
        }
        return found;
    }
}
