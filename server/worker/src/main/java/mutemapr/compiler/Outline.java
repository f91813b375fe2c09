package mutemapr.compiler;

import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import mutemapr.ClassFiles;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** What choosing tests needs to know of a compiled class. */
final class Outline {
    private static final Pattern CLASS_NAME = Pattern.compile("([a-z]\\w*\\.){1,20}[A-Z][\\w$]*");

    final String name;
    /** Null for what an annotation processor wrote. */
    final String source;
    /** The classes that it names, the JDK's aside. */
    final Set<String> mentions = new TreeSet<>();

    final int testMethods;
    boolean loadsByName;
    boolean usesFiles;

    Outline(String name, String source, byte[] bytes) {
        this.name = name;
        this.source = source;
        ClassNode node = ClassFiles.read(bytes, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        node.accept(new ClassRemapper(new ClassNode(), new Listener()));
        testMethods = (int) node.methods.stream().filter(Outline::isTest).count();
    }

    private static boolean isTest(MethodNode method) {
        if (method.visibleAnnotations != null) {
            return method.visibleAnnotations.stream().anyMatch(each -> each.desc.matches(".*Test(Factory)?;"));
        }
        return method.name.startsWith("test") && method.desc.equals("()V") && method.access == Opcodes.ACC_PUBLIC;
    }

    private final class Listener extends Remapper {
        Listener() {
            super(Opcodes.ASM9);
        }

        @Override
        public String map(String type) {
            if (!type.startsWith("java/")) {
                mentions.add(type.replace('/', '.'));
            }
            return type;
        }

        @Override
        public String mapMethodName(String owner, String method, String descriptor) {
            loadsByName |= method.equals("loadClass")
                    || method.equals("forName") && owner.equals("java/lang/Class")
                    || owner.equals("java/util/ServiceLoader");
            usesFiles |= owner.startsWith("java/io/File") || owner.startsWith("java/nio/file/");
            return method;
        }

        @Override
        public Object mapValue(Object value) {
            if (value instanceof String && CLASS_NAME.matcher((String) value).matches()) {
                map(((String) value).replace('.', '/'));
            }
            return super.mapValue(value);
        }
    }
}
