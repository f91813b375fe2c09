package mutemapr.runner;

import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NEW;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mutemapr.ClassFiles;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Has test code tell Steps of each call that it makes. No added code branches, so the frames stay as they are. */
final class Carver {
    private static final String STEPS = "mutemapr/runner/Steps";
    private static final Type OBJECT = Type.getType(Object.class);

    private Carver() {}

    static byte[] instrument(byte[] original) {
        ClassNode node = ClassFiles.read(original, 0);
        if (node.methods.stream().noneMatch(Carver::isTestCode)) {
            return original;
        }
        Steps.TEST_CLASSES.add(Type.getObjectType(node.name).getClassName());
        node.methods.forEach(Carver::instrument);
        try {
            ClassWriter writer = new ClassWriter(0);
            node.accept(writer);
            return writer.toByteArray();
        } catch (MethodTooLargeException | ClassTooLargeException error) {
            return original;
        }
    }

    private static boolean isTestCode(MethodNode method) {
        return Stream.of(method.instructions.toArray())
                .anyMatch(each -> isOurs(each) && ((MethodInsnNode) each).name.equals("step"));
    }

    private static boolean isOurs(AbstractInsnNode each) {
        return each instanceof MethodInsnNode && ((MethodInsnNode) each).owner.startsWith("mutemapr/");
    }

    private static void instrument(MethodNode method) {
        int spare = method.maxLocals;
        int unfinishedObjects = 0;
        for (AbstractInsnNode each : method.instructions.toArray()) {
            if (each.getOpcode() == NEW) {
                unfinishedObjects++;
            } else if (each.getOpcode() == GETSTATIC && ((FieldInsnNode) each).desc.startsWith("L")) {
                FieldInsnNode field = (FieldInsnNode) each;
                method.instructions.insertBefore(each, before(method, spare, field.owner, field.name, null, new ArrayList<>()));
                method.instructions.insert(each, after(true));
            } else if (each instanceof MethodInsnNode && !isOurs(each)) {
                MethodInsnNode call = (MethodInsnNode) each;
                boolean creates = call.name.equals(Step.CONSTRUCTOR) && unfinishedObjects > 0;
                unfinishedObjects -= creates ? 1 : 0;
                if ((creates || call.getOpcode() != INVOKESPECIAL) && !call.owner.startsWith("[")) {
                    List<Type> types = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(call.desc)));
                    if (!creates && call.getOpcode() != INVOKESTATIC) {
                        types.add(0, OBJECT);
                    }
                    method.instructions.insertBefore(call, before(method, spare, call.owner, call.name, call.desc, types));
                    method.instructions.insert(call, after(creates || Type.getReturnType(call.desc).getSort() >= Type.ARRAY));
                }
            }
        }
        method.maxStack += 8;
    }

    /** The operands wait in spare variables while they are listed. */
    private static InsnList before(
            MethodNode method, int spare, String owner, String name, String descriptor, List<Type> types) {
        MethodNode code = new MethodNode();
        GeneratorAdapter out = new GeneratorAdapter(code, 0, "", "()V");
        int[] slots = new int[types.size()];
        for (int at = slots.length - 1; at >= 0; spare += types.get(at--).getSize()) {
            slots[at] = spare;
            code.visitVarInsn(types.get(at).getOpcode(ISTORE), spare);
        }
        method.maxLocals = Math.max(method.maxLocals, spare);
        out.push(Type.getObjectType(owner).getClassName());
        out.push(name);
        out.push(descriptor);
        out.push(slots.length);
        code.visitTypeInsn(ANEWARRAY, OBJECT.getInternalName());
        for (int at = 0; at < slots.length; at++) {
            code.visitInsn(DUP);
            out.push(at);
            code.visitVarInsn(types.get(at).getOpcode(ILOAD), slots[at]);
            out.valueOf(types.get(at));
            code.visitInsn(AASTORE);
        }
        String text = "Ljava/lang/String;";
        code.visitMethodInsn(INVOKESTATIC, STEPS, "before", "(" + text + text + text + "[Ljava/lang/Object;)V", false);
        for (int at = 0; at < slots.length; at++) {
            code.visitVarInsn(types.get(at).getOpcode(ILOAD), slots[at]);
        }
        return code.instructions;
    }

    private static InsnList after(boolean leavesObject) {
        MethodNode code = new MethodNode();
        code.visitInsn(leavesObject ? DUP : ACONST_NULL);
        code.visitMethodInsn(INVOKESTATIC, STEPS, "after", "(Ljava/lang/Object;)V", false);
        return code.instructions;
    }
}
