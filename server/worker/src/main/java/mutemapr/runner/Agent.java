package mutemapr.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import com.google.gson.Gson;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import mutemapr.ClassFiles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes the JDK ask our guards before it uses a file, a socket or a process, whichever library calls it. */
public final class Agent implements ClassFileTransformer {
    /** Hears of a call before it runs. The subject is the object that it is made on, or that object's file. */
    interface Guard {
        void check(String method, Object subject, Object[] arguments) throws Exception;
    }

    /** The sandbox of this JVM, as the controller wrote it down. */
    static final class Settings {
        String scratch;
        List<String> allowed;
        /** Holds its home and its temporary folder. */
        String folder;

        String journal;
        boolean hasNetwork;
        boolean usesSeccomp;
        /** The JVM is Maven's or Gradle's, or one that they have started. */
        boolean isBuild;
    }

    private static final class Hook {
        final Pattern classes;
        final Pattern methods;
        final Guard guard;

        Hook(String classes, String methods, Guard guard) {
            this.classes = Pattern.compile(classes);
            this.methods = Pattern.compile(methods);
            this.guard = guard;
        }
    }

    /** Takes a method's name, and the number of its hook, its subject and its arguments. */
    public static final BiConsumer<String, Object[]> DISPATCH = Agent::dispatch;

    private static final List<Hook> HOOKS = new ArrayList<>();
    private static final ThreadLocal<Boolean> IS_IN_GUARD = new ThreadLocal<>();

    static Settings settings;

    private Agent() {}

    public static void premain(String file, Instrumentation jvm) throws IOException, UnmodifiableClassException {
        settings = new Gson().fromJson(new String(Files.readAllBytes(Paths.get(file)), UTF_8), Settings.class);
        Outside.install();
        FileGuard.install();
        Agent agent = new Agent();
        jvm.addTransformer(agent, true);
        List<Class<?>> early = new ArrayList<>();
        for (Class<?> loaded : jvm.getAllLoadedClasses()) {
            if (isHooked(loaded.getClassLoader(), loaded.getName().replace('.', '/'))) {
                early.add(loaded);
            }
        }
        jvm.retransformClasses(early.toArray(new Class<?>[0]));
    }

    static void hook(String classes, String methods, Guard guard) {
        HOOKS.add(new Hook(classes, methods, guard));
    }

    private static boolean isHooked(ClassLoader loader, String name) {
        if (loader == null && name != null && !name.startsWith("java/util/") && !name.startsWith("java/lang/invoke/")) {
            for (Hook hook : HOOKS) {
                if (hook.classes.matcher(name).matches()) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!isHooked(loader, name)) {
            return null;
        }
        ClassNode node = ClassFiles.read(bytes, 0);
        for (int number = 0; number < HOOKS.size(); number++) {
            Hook hook = HOOKS.get(number);
            boolean isOfClass = hook.classes.matcher(name).matches();
            for (MethodNode method : node.methods) {
                if (isOfClass && hook.methods.matcher(method.name).matches() && method.instructions.size() > 0) {
                    method.instructions.insert(callOfGuard(number, name, method).instructions);
                }
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        node.accept(writer);
        return writer.toByteArray();
    }

    private static void dispatch(String method, Object[] call) {
        if (IS_IN_GUARD.get() == null) {
            IS_IN_GUARD.set(true);
            try {
                HOOKS.get((Integer) call[0]).guard.check(method, call[1], (Object[]) call[2]);
            } catch (Exception refusal) {
                Agent.<RuntimeException>rethrow(refusal);
            } finally {
                IS_IN_GUARD.remove();
            }
        }
    }

    /** A guard throws only what the guarded method declares. */
    @SuppressWarnings("unchecked")
    private static <T extends Exception> void rethrow(Exception exception) throws T {
        throw (T) exception;
    }

    private static MethodNode callOfGuard(int hook, String owner, MethodNode method) {
        MethodNode node = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(node, method.access, method.name, method.desc);
        Type object = Type.getType(Object.class);
        loadDispatch(code);
        code.push(method.name);
        code.push(3);
        code.newArray(object);
        for (int at = 0; at < 3; at++) {
            code.dup();
            code.push(at);
            if (at == 0) {
                code.push(hook);
                code.valueOf(Type.INT_TYPE);
            } else if (at == 1) {
                loadSubject(code, owner, method);
            } else {
                code.loadArgArray();
            }
            code.arrayStore(object);
        }
        String accept = "(Ljava/lang/Object;Ljava/lang/Object;)V";
        code.visitMethodInsn(INVOKEINTERFACE, "java/util/function/BiConsumer", "accept", accept, true);
        return node;
    }

    private static void loadSubject(GeneratorAdapter code, String owner, MethodNode method) {
        if (Modifier.isStatic(method.access)) {
            code.visitInsn(ACONST_NULL);
            return;
        }
        code.loadThis();
        if (owner.contains("AttributeView")) {
            String system = owner.contains("Windows") ? "Windows" : "Unix";
            code.visitFieldInsn(GETFIELD, owner, "file", "Lsun/nio/fs/" + system + "Path;");
        } else if (owner.endsWith("SecureDirectoryStream")) {
            String stream = "sun/nio/fs/UnixDirectoryStream";
            code.visitFieldInsn(GETFIELD, owner, "ds", "L" + stream + ";");
            code.visitMethodInsn(INVOKEVIRTUAL, stream, "directory", "()Lsun/nio/fs/UnixPath;", false);
        }
    }

    /** By reflection, because the JDK's own loader cannot see our classes. */
    private static void loadDispatch(GeneratorAdapter code) {
        code.push("mutemapr.runner.Agent");
        code.visitInsn(ICONST_1);
        code.visitMethodInsn(
                INVOKESTATIC, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", false);
        String forName = "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;";
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Class", "forName", forName, false);
        code.push("DISPATCH");
        code.visitMethodInsn(
                INVOKEVIRTUAL, "java/lang/Class", "getField", "(Ljava/lang/String;)Ljava/lang/reflect/Field;", false);
        code.visitInsn(ACONST_NULL);
        code.visitMethodInsn(
                INVOKEVIRTUAL, "java/lang/reflect/Field", "get", "(Ljava/lang/Object;)Ljava/lang/Object;", false);
        code.visitTypeInsn(CHECKCAST, "java/util/function/BiConsumer");
    }
}
