package mutemapr.runner;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import mutemapr.ClassFiles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes the JDK's sockets and processes ask {@link Outside} first, whichever library uses them. */
public final class OutsideAgent implements ClassFileTransformer {
    private static final List<String> CLASSES = Arrays.asList(
            "java/lang/ProcessBuilder",
            "java/net/DatagramSocket",
            "java/net/Socket",
            "java/net/Socket$SocketOutputStream",
            "java/net/SocketOutputStream",
            "sun/nio/ch/AsynchronousSocketChannelImpl",
            "sun/nio/ch/DatagramChannelImpl",
            "sun/nio/ch/SocketChannelImpl");
    /** Writing counts too, since a test may use a connection that an earlier one opened. */
    private static final List<String> METHODS = Arrays.asList("start", "connect", "send", "write");

    private static final int STACK_OF_CALL = 3;

    private OutsideAgent() {}

    public static void premain(String arguments, Instrumentation jvm) throws UnmodifiableClassException {
        jvm.addTransformer(new OutsideAgent(), true);
        for (Class<?> loaded : jvm.getAllLoadedClasses()) {
            if (CLASSES.contains(loaded.getName().replace('.', '/'))) {
                jvm.retransformClasses(loaded);
            }
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (loader != null || !CLASSES.contains(name)) {
            return null;
        }
        ClassNode node = ClassFiles.read(bytes, 0);
        for (MethodNode method : node.methods) {
            if (METHODS.contains(method.name) && method.instructions.size() > 0) {
                method.instructions.insert(callOfGuard().instructions);
                method.maxStack = Math.max(method.maxStack, STACK_OF_CALL);
            }
        }
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    /** By reflection, because the JDK's own loader cannot see our classes. */
    private static MethodNode callOfGuard() {
        MethodNode code = new MethodNode();
        code.visitLdcInsn("mutemapr.runner.Outside");
        code.visitInsn(ICONST_1);
        code.visitMethodInsn(
                INVOKESTATIC, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", false);
        String forName = "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;";
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Class", "forName", forName, false);
        code.visitLdcInsn("GUARD");
        code.visitMethodInsn(
                INVOKEVIRTUAL, "java/lang/Class", "getField", "(Ljava/lang/String;)Ljava/lang/reflect/Field;", false);
        code.visitInsn(ACONST_NULL);
        code.visitMethodInsn(
                INVOKEVIRTUAL, "java/lang/reflect/Field", "get", "(Ljava/lang/Object;)Ljava/lang/Object;", false);
        code.visitTypeInsn(CHECKCAST, "java/lang/Runnable");
        code.visitMethodInsn(INVOKEINTERFACE, "java/lang/Runnable", "run", "()V", true);
        return code;
    }
}
