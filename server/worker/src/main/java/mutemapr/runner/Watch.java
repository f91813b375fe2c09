package mutemapr.runner;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.FRETURN;
import static org.objectweb.asm.Opcodes.ICONST_5;
import static org.objectweb.asm.Opcodes.ICONST_M1;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.SIPUSH;

import java.util.List;
import mutemapr.ClassFiles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Sends values through Inputs, as classes are loaded. No added call branches, so the frames stay as they are. */
final class Watch {
    private static final String INPUTS = "mutemapr/runner/Inputs";
    private static final String VARIABLE = "[IJDZ]|Ljava/lang/String;";

    /** Top-level classes, whose constants and parameters are inputs. */
    List<String> tests;
    /** As Cart#total, by the name of their file. Their arguments are inputs, and their results are kept. */
    List<String> methods;

    byte[] instrument(String className, byte[] original) {
        String topLevel = className.replaceFirst("\\$.*", "");
        String prefix = topLevel.substring(topLevel.lastIndexOf('.') + 1) + "#";
        boolean isTest = tests.contains(topLevel);
        if (!isTest && methods.stream().noneMatch(each -> each.startsWith(prefix))) {
            return original;
        }
        ClassNode node = ClassFiles.read(original, 0);
        for (MethodNode method : node.methods) {
            if (isTest && !method.name.equals("<clinit>")) {
                varyConstants(method.instructions);
            } else if (methods.contains(prefix + method.name)) {
                keepResults(method);
            }
            if (isTest ? method.visibleAnnotations != null : methods.contains(prefix + method.name)) {
                varyParameters(method, isTest);
            }
            method.maxStack += 3;
        }
        try {
            ClassWriter writer = new ClassWriter(0);
            node.accept(writer);
            return writer.toByteArray();
        } catch (MethodTooLargeException error) {
            return original;
        }
    }

    boolean isSameAs(Watch other) {
        return other != null && tests.equals(other.tests) && methods.equals(other.methods);
    }

    private static void varyConstants(InsnList code) {
        for (AbstractInsnNode each : code.toArray()) {
            String type = constantType(each);
            if (type != null && !isPlumbing(each, type)) {
                code.insert(each, varying(type, Inputs.OF_TEST));
            }
        }
    }

    private static String constantType(AbstractInsnNode each) {
        int opcode = each.getOpcode();
        if (opcode >= ICONST_M1 && opcode <= ICONST_5 || opcode == BIPUSH || opcode == SIPUSH) {
            return "I";
        }
        Object value = each instanceof LdcInsnNode ? ((LdcInsnNode) each).cst : null;
        return value instanceof String ? "Ljava/lang/String;"
                : value instanceof Integer ? "I" : value instanceof Long ? "J" : value instanceof Double ? "D" : null;
    }

    /** The length of an array, an index into it, or what a probe is told. */
    private static boolean isPlumbing(AbstractInsnNode constant, String type) {
        AbstractInsnNode next = constant.getNext();
        AbstractInsnNode previous = constant.getPrevious();
        if (next instanceof MethodInsnNode && ((MethodInsnNode) next).owner.startsWith("mutemapr/")) {
            return true;
        }
        boolean isIndex = type.equals("I") && previous != null && previous.getOpcode() == DUP
                && previous.getPrevious().getType() != AbstractInsnNode.TYPE_INSN;
        return isIndex || next.getOpcode() == NEWARRAY || next.getOpcode() == ANEWARRAY;
    }

    private static void varyParameters(MethodNode method, boolean isTest) {
        InsnList code = new InsnList();
        int slot = (method.access & ACC_STATIC) == 0 ? 1 : 0;
        int place = 0;
        for (Type type : Type.getArgumentTypes(method.desc)) {
            if (type.getDescriptor().matches(VARIABLE)) {
                code.add(new VarInsnNode(type.getOpcode(ILOAD), slot));
                code.add(varying(type.getDescriptor(), isTest ? Inputs.OF_TEST : --place));
                code.add(new VarInsnNode(type.getOpcode(ISTORE), slot));
            }
            slot += type.getSize();
        }
        if (method.instructions.size() > 0) {
            method.instructions.insert(code);
        }
    }

    private static void keepResults(MethodNode method) {
        for (AbstractInsnNode each : method.instructions.toArray()) {
            int opcode = each.getOpcode();
            if (opcode >= IRETURN && opcode <= ARETURN && opcode != FRETURN) {
                Type type = Type.getReturnType(method.desc);
                String kept = opcode == ARETURN ? "Ljava/lang/Object;" : opcode == IRETURN ? "I" : type.getDescriptor();
                method.instructions.insertBefore(each, new InsnNode(type.getSize() == 2 ? DUP2 : DUP));
                method.instructions.insertBefore(
                        each, new MethodInsnNode(INVOKESTATIC, INPUTS, "returns", "(" + kept + ")V", false));
            }
        }
    }

    private static InsnList varying(String type, int place) {
        InsnList code = new InsnList();
        code.add(new LdcInsnNode(place));
        code.add(new MethodInsnNode(INVOKESTATIC, INPUTS, "vary", "(" + type + "I)" + type, false));
        return code;
    }
}
