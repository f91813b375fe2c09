package mutemapr.compiler;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SIPUSH;

import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mutemapr.ClassFiles;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Adds calls to the Probe. None of them branches, so the stack map frames stay as they are. */
final class Instrumenter {
    private static final String PROBE = "mutemapr/runner/Probe";
    /** Stands for the name of a field that is not known. */
    private static final String BY_REFLECTION = "reflection";

    private static final Pattern FILES =
            Pattern.compile("java/(io/(File|RandomAccessFile)|nio/file/|lang/Process)|Print(Writer|Stream)<init>");

    private final Source source;
    private final boolean isTestCode;
    /** By method. A schema makes the same calls again and again. */
    private final Map<String, Boolean> usesFiles = new HashMap<>();

    /** The source is null for what an annotation processor wrote. */
    Instrumenter(Source source, boolean isTestCode) {
        this.source = source;
        this.isTestCode = isTestCode;
    }

    byte[] instrument(byte[] original) {
        // How often each method has proved too large: first for all its probes, then even for one.
        Map<String, Integer> overflows = new HashMap<>();
        while (true) {
            ClassNode node = ClassFiles.read(original, 0);
            for (MethodNode method : node.methods) {
                int count = overflows.getOrDefault(method.name + method.desc, 0);
                if (method.instructions.size() > 0 && count == 0) {
                    instrument(node.name, method);
                } else if (count == 1) {
                    markAllLines(method);
                }
            }
            try {
                ClassWriter writer = new ClassWriter(0);
                node.accept(writer);
                return writer.toByteArray();
            } catch (MethodTooLargeException error) {
                if (overflows.merge(error.getMethodName() + error.getDescriptor(), 1, Integer::sum) > 2) {
                    return original;
                }
            } catch (ClassTooLargeException error) {
                return original;
            }
        }
    }

    private void instrument(String owner, MethodNode method) {
        InsnList code = method.instructions;
        AbstractInsnNode[] original = code.toArray();
        boolean isInitialiser = method.name.equals("<clinit>");
        markLines(code, original);
        Set<LabelNode> passed = new HashSet<>();
        for (AbstractInsnNode each : original) {
            if (each instanceof LabelNode) {
                passed.add((LabelNode) each);
            } else if (each instanceof JumpInsnNode && passed.contains(((JumpInsnNode) each).label)) {
                code.insertBefore(each, call("tick", "()V"));
            } else if (each instanceof MethodInsnNode) {
                watchCall(code, (MethodInsnNode) each);
            } else if (each instanceof FieldInsnNode
                    && !(isInitialiser && ((FieldInsnNode) each).owner.equals(owner))) {
                watchField(code, (FieldInsnNode) each);
            } else if (each.getOpcode() == RETURN && isInitialiser) {
                code.insertBefore(each, call("leaveInitialiser", "()V"));
            }
        }
        code.insert(call(isInitialiser ? "enterInitialiser" : "tick", "()V"));
        method.maxStack += 2;
    }

    private void markAllLines(MethodNode method) {
        if (!isTestCode && source != null && source.firstProbe != null) {
            IntSummaryStatistics probes = Stream.of(method.instructions.toArray())
                    .filter(LineNumberNode.class::isInstance)
                    .mapToInt(line -> source.probeOf(((LineNumberNode) line).line))
                    .summaryStatistics();
            method.instructions.insert(call("hitAll", "(II)V"));
            method.instructions.insert(new LdcInsnNode(probes.getMax()));
            method.instructions.insert(new LdcInsnNode(probes.getMin()));
            method.maxStack += 2;
        }
    }

    /** At the start of a line, so that one which throws counts too, and wherever a jump enters a line. */
    private void markLines(InsnList code, AbstractInsnNode[] original) {
        if (!isTestCode && (source == null || source.firstProbe == null)) {
            return;
        }
        Set<LabelNode> targets = new HashSet<>();
        for (AbstractInsnNode each : original) {
            if (each instanceof JumpInsnNode) {
                targets.add(((JumpInsnNode) each).label);
            }
        }
        int line = 0;
        boolean isDue = false;
        for (AbstractInsnNode each : original) {
            if (each instanceof LineNumberNode) {
                line = ((LineNumberNode) each).line;
                isDue = true;
            } else if (each instanceof LabelNode) {
                isDue |= targets.contains(each);
            } else if (isDue && each.getOpcode() == NEW) {
                // Frames name a new object by its label, and tools that rewrite classes expect DUP next.
                code.insert(each.getNext().getOpcode() == DUP ? each.getNext() : each, mark(line));
                isDue = false;
            } else if (isDue && each.getOpcode() >= 0) {
                code.insertBefore(each, mark(line));
                isDue = false;
            }
        }
    }

    private InsnList mark(int line) {
        InsnList mark = new InsnList();
        if (isTestCode) {
            mark.add(call("step", "()V"));
        } else {
            int probe = source.probeOf(line);
            mark.add(probe <= Short.MAX_VALUE ? new IntInsnNode(SIPUSH, probe) : new LdcInsnNode(probe));
            mark.add(call("hit", "(I)V"));
        }
        return mark;
    }

    private void watchCall(InsnList code, MethodInsnNode call) {
        boolean ends = call.name.equals("exit") || call.name.equals("halt");
        if (ends && call.owner.equals("java/lang/System")) {
            code.set(call, call("exit", "(I)V"));
        } else if (ends && call.owner.equals("java/lang/Runtime")) {
            code.set(call, call("exit", "(Ljava/lang/Runtime;I)V"));
        } else if (call.owner.equals("java/lang/reflect/Field") && call.name.startsWith("set")) {
            code.insertBefore(call, writes(BY_REFLECTION));
        } else if (usesFiles.computeIfAbsent(call.owner + call.name + call.desc, key -> FILES.matcher(key).find())) {
            code.insertBefore(call, call("usesFiles", "()V"));
        }
    }

    private static void watchField(InsnList code, FieldInsnNode field) {
        if (field.name.startsWith("$") || field.owner.startsWith("java/")) { // javac's own, or the JDK's
            return;
        }
        String name = field.owner + "#" + field.name;
        if (field.getOpcode() == PUTSTATIC) {
            code.insertBefore(field, writes(name));
        } else if (field.getOpcode() == GETSTATIC) {
            code.insert(field, call("readsStatic", "(Ljava/lang/Object;Ljava/lang/String;)V"));
            code.insert(field, new LdcInsnNode(name));
            code.insert(field, new InsnNode(field.desc.length() > 1 ? DUP : ACONST_NULL));
        }
    }

    private static InsnList writes(String field) {
        InsnList code = new InsnList();
        code.add(new LdcInsnNode(field));
        code.add(call("writesStatic", "(Ljava/lang/String;)V"));
        return code;
    }

    private static MethodInsnNode call(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, PROBE, name, descriptor, false);
    }
}
