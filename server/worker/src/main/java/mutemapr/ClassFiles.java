package mutemapr;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

public final class ClassFiles {
    private static final int MAJOR_VERSION = 7;

    private ClassFiles() {}

    /** ASM refuses versions newer than itself, although their format is nearly always the same. */
    public static ClassNode read(byte[] bytes, int flags) {
        int major = bytes[MAJOR_VERSION] & 0xff;
        byte[] accepted = bytes.clone();
        accepted[MAJOR_VERSION] = (byte) Math.min(major, Opcodes.V25);
        ClassNode node = new ClassNode();
        new ClassReader(accepted).accept(node, flags);
        node.version = node.version & 0xffff0000 | major;
        return node;
    }
}
