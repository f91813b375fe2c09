package mutemapr.runner;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SALOAD;
import static org.objectweb.asm.Opcodes.SASTORE;

import java.util.HashSet;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import mutemapr.ClassFiles;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Adds the calls to Dependences to one method that has probes, as its class is loaded. */
final class Tracer {
    private static final String HOOKS = "mutemapr/runner/Dependences";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final int MOST_LINES = 2000;
    /** The methods of libraries that change their object, and yet return something. */
    private static final Pattern CHANGES = Pattern.compile("(add|put|set|append|insert|remove|delete|replace|retain|push"
            + "|pop|poll|offer|next|read|skip|find|matches|lookingAt|compute|merge|reverse|getAnd|\\w+AndGet).*");

    private static final Pattern OUTPUT = Pattern.compile("\\(Ljava/(io/Writer|io/OutputStream|lang/Appendable);");

    private final MethodNode method;
    private final Predicate<String> isOfProject;
    /** The local that holds the activation. Operands are parked in those after it. */
    private final int activation;

    private final InsnList added = new InsnList();
    private boolean isTest;

    private Tracer(MethodNode method, Predicate<String> isOfProject) {
        this.method = method;
        this.isOfProject = isOfProject;
        activation = method.maxLocals;
    }

    /** A method or a class that would grow too large stays as it is. */
    static byte[] instrument(byte[] original, Predicate<String> isOfProject) {
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            ClassNode node = ClassFiles.read(original, ClassReader.EXPAND_FRAMES);
            try {
                for (MethodNode method : node.methods) {
                    if (method.instructions.size() > 0 && !tooLarge.contains(method.name + method.desc)) {
                        new Tracer(method, isOfProject).instrument(node, new LineGraph(node.name, method));
                    }
                }
                ClassWriter writer = new ClassWriter(0);
                node.accept(writer);
                return writer.toByteArray();
            } catch (MethodTooLargeException error) {
                if (!tooLarge.add(error.getMethodName() + error.getDescriptor())) {
                    return original;
                }
            } catch (ClassTooLargeException | AnalyzerException error) {
                return original;
            }
        }
    }

    private void instrument(ClassNode owner, LineGraph graph) {
        if (graph.lines.size() > MOST_LINES) {
            return;
        }
        AbstractInsnNode[] code = method.instructions.toArray();
        // Before `super(...)`, no method may be handed `this`. Each `new` until then has a call of its own.
        int unconstructed = method.name.equals("<init>") ? 1 : 0;
        boolean continues = false;
        boolean catches = false;
        for (int at = 0; at < code.length; at++) {
            AbstractInsnNode each = code[at];
            Frame<BasicValue> frame = graph.frames[at];
            if (each instanceof FrameNode) {
                declareActivation((FrameNode) each);
            } else if (frame == null) {
                continue;
            } else if (each instanceof LabelNode) {
                continues = frame.getStackSize() > 0;
                catches = method.tryCatchBlocks.stream().anyMatch(block -> block.handler == each);
            } else if (isProbeOfLine(each) && catches) {
                call("caught", "I", graph.nodes[at]);
            } else if (isProbeOfLine(each)) {
                isTest = ((MethodInsnNode) each).name.equals("step");
                call("line", "IZ", graph.nodes[at], continues ? 1 : 0);
            } else if (each.getOpcode() != PUTFIELD || unconstructed == 0) {
                trace(each, frame);
            }
            method.instructions.insertBefore(each, added);
            if (frame != null && unconstructed == 0 && wrapsOutput(each)) {
                shareContent((MethodInsnNode) each);
            }
            if (unconstructed > 0) {
                unconstructed += each.getOpcode() == NEW ? 1 : isConstructorCall(each) ? -1 : 0;
            }
        }
        added.add(new LdcInsnNode(Dependences.register(described(owner, graph))));
        added.add(new MethodInsnNode(INVOKESTATIC, HOOKS, "enter", "(I)" + OBJECT, false));
        added.add(new VarInsnNode(ASTORE, activation));
        method.instructions.insert(added);
        method.maxLocals += 1 + method.maxStack;
        method.maxStack += 3;
    }

    private Dependences.Method described(ClassNode owner, LineGraph graph) {
        Dependences.Method described = new Dependences.Method();
        described.file = owner.name.substring(0, owner.name.lastIndexOf('/') + 1) + owner.sourceFile;
        described.name = method.name;
        described.isTest = isTest;
        described.slots = activation;
        described.lines = graph.lines;
        described.deciders = graph.deciders();
        return described;
    }

    private void declareActivation(FrameNode frame) {
        int slots = frame.local.stream().mapToInt(e -> e == Opcodes.LONG || e == Opcodes.DOUBLE ? 2 : 1).sum();
        for (; slots < activation; slots++) {
            frame.local.add(Opcodes.TOP);
        }
        frame.local.add("java/lang/Object");
    }

    private void trace(AbstractInsnNode each, Frame<BasicValue> frame) {
        int opcode = each.getOpcode();
        if (each instanceof VarInsnNode) {
            call(opcode < ISTORE ? "load" : "store", "I", ((VarInsnNode) each).var);
        } else if (each instanceof IincInsnNode) {
            call("load", "I", ((IincInsnNode) each).var);
            call("store", "I", ((IincInsnNode) each).var);
        } else if (each instanceof FieldInsnNode) {
            traceField((FieldInsnNode) each, frame);
        } else if (opcode >= IALOAD && opcode <= SALOAD) {
            withOperands(frame, 2, index -> onOperand(index == 0, "readContent"));
        } else if (opcode >= IASTORE && opcode <= SASTORE) {
            withOperands(frame, 3, index -> onOperand(index == 0, "changeContent"));
        } else if (opcode >= IRETURN && opcode <= RETURN) {
            call("leave", "");
        } else if (each instanceof MethodInsnNode) {
            traceLibraryCall((MethodInsnNode) each, frame);
        }
    }

    private void traceField(FieldInsnNode field, Frame<BasicValue> frame) {
        int opcode = field.getOpcode();
        String hook = opcode == GETFIELD || opcode == GETSTATIC ? "read" : "write";
        if (opcode == GETFIELD || opcode == PUTFIELD) {
            withOperands(frame, opcode == GETFIELD ? 1 : 2, index -> onOperand(index == 0, hook, field.name));
        } else {
            added.add(new InsnNode(ACONST_NULL));
            hook(OBJECT, hook, "Ljava/lang/String;", field.owner + "#" + field.name);
        }
    }

    /** We cannot see into it. So it reads all its objects, and may change its own, or the arrays that it gets. */
    private void traceLibraryCall(MethodInsnNode call, Frame<BasicValue> frame) {
        if (call.owner.startsWith("mutemapr/") || isOfProject.test(call.owner.replace('/', '.'))) {
            return;
        }
        int receivers = call.getOpcode() == INVOKESTATIC || isConstructorCall(call) ? 0 : 1;
        Type[] parameters = Type.getArgumentTypes(call.desc);
        boolean changes = !isConstructorCall(call) && !call.name.startsWith("assert") && (call.desc.endsWith("V")
                || call.getNext().getOpcode() == POP || CHANGES.matcher(call.name).matches());
        int count = receivers + parameters.length;
        withOperands(frame, count, index -> {
            boolean isObject = index < receivers || parameters[index - receivers].getSort() >= Type.ARRAY;
            boolean isChanged = receivers == 0 || index == 0 || parameters[index - 1].getSort() == Type.ARRAY;
            onOperand(isObject, changes && isChanged ? "changeContent" : "readContent");
        });
    }

    private static boolean wrapsOutput(AbstractInsnNode each) {
        return isConstructorCall(each) && ((MethodInsnNode) each).owner.startsWith("java/")
                && OUTPUT.matcher(((MethodInsnNode) each).desc).lookingAt();
    }

    /** What is written to a wrapper ends up in its first argument, which is still parked behind the others. */
    private void shareContent(MethodInsnNode constructor) {
        int others = (Type.getArgumentsAndReturnSizes(constructor.desc) >> 2) - 2;
        added.add(new InsnNode(Opcodes.DUP));
        added.add(new VarInsnNode(ALOAD, activation + 1 + others));
        added.add(new MethodInsnNode(INVOKESTATIC, HOOKS, "wraps", "(" + OBJECT + OBJECT + ")V", false));
        method.instructions.insert(constructor, added);
    }

    /** Takes them off the stack, and tells of each as it is put back. */
    private void withOperands(Frame<BasicValue> frame, int count, IntConsumer onTop) {
        Type[] types = new Type[count];
        int[] slots = new int[count];
        for (int index = count - 1, slot = activation + 1; index >= 0; slot += types[index--].getSize()) {
            types[index] = frame.getStack(frame.getStackSize() - count + index).getType();
            slots[index] = slot;
            added.add(new VarInsnNode(types[index].getOpcode(ISTORE), slot));
        }
        for (int index = 0; index < count; index++) {
            added.add(new VarInsnNode(types[index].getOpcode(ILOAD), slots[index]));
            onTop.accept(index);
        }
    }

    private void onOperand(boolean isWanted, String name, String... field) {
        if (isWanted) {
            added.add(new InsnNode(Opcodes.DUP));
            hook(OBJECT, name, field.length == 0 ? "" : "Ljava/lang/String;", (Object[]) field);
        }
    }

    private void call(String name, String parameters, Object... constants) {
        hook("", name, parameters, constants);
    }

    private void hook(String onStack, String name, String parameters, Object... constants) {
        added.add(new VarInsnNode(ALOAD, activation));
        for (Object constant : constants) {
            added.add(new LdcInsnNode(constant));
        }
        added.add(new MethodInsnNode(INVOKESTATIC, HOOKS, name, "(" + onStack + OBJECT + parameters + ")V", false));
    }

    private static boolean isProbeOfLine(AbstractInsnNode each) {
        MethodInsnNode call = each instanceof MethodInsnNode ? (MethodInsnNode) each : null;
        return call != null && call.owner.startsWith("mutemapr/") && (call.name.equals("hit") || call.name.equals("step"));
    }

    private static boolean isConstructorCall(AbstractInsnNode each) {
        return each instanceof MethodInsnNode && ((MethodInsnNode) each).name.equals("<init>");
    }
}
