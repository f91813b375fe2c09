package mutemapr.signatures;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_ANNOTATION;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_VARARGS;

import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import javax.lang.model.SourceVersion;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A class as Java source, with qualified names and without bodies or private members. */
final class Stub {
    private static final int SHOWN = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_ABSTRACT;

    private final ClassNode node;
    private final String name;
    private final int access;
    private final StringBuilder out;

    private Stub(ClassNode node, String name, int access, StringBuilder out) {
        this.node = node;
        this.name = name;
        this.access = access;
        this.out = out;
    }

    static boolean isTopLevel(ClassNode node) {
        return nesting(node, node.name) == null
                && isVisible(node.access, node.name.substring(node.name.lastIndexOf('/') + 1));
    }

    static String of(ClassNode node, Map<String, ClassNode> classes) {
        int slash = node.name.lastIndexOf('/');
        StringBuilder out = new StringBuilder();
        if (slash >= 0) {
            out.append("package ").append(node.name.substring(0, slash).replace('/', '.')).append(";\n");
        }
        new Stub(node, node.name.substring(slash + 1), node.access, out).write(classes);
        return out.toString();
    }

    private void write(Map<String, ClassNode> classes) {
        out.append(header()).append(" {\n");
        if (has(access, ACC_ENUM)) {
            StringJoiner constants = new StringJoiner(", ", "", ";\n");
            node.fields.stream().filter(field -> has(field.access, ACC_ENUM)).forEach(f -> constants.add(f.name));
            out.append(constants);
        }
        for (FieldNode field : node.fields) {
            if (isVisible(field.access, field.name) && !has(field.access, ACC_ENUM)) {
                String type = signature(field.signature, field.desc).type();
                out.append(modifiers(field.access) + type + " " + field.name + initialiser(field) + ";\n");
            }
        }
        writeMethods();
        for (InnerClassNode inner : node.innerClasses) {
            ClassNode member = node.name.equals(inner.outerName) ? classes.get(inner.name) : null;
            if (member != null && member != node && isVisible(inner.access, inner.innerName)) {
                new Stub(member, inner.innerName, inner.access, out).write(classes);
            }
        }
        out.append("}\n");
    }

    private String header() {
        if (has(access, ACC_ANNOTATION)) {
            return modifiers(access & ~ACC_ABSTRACT) + "@interface " + name;
        }
        StringBuilder erased = new StringBuilder(node.superName == null ? "" : "L" + node.superName + ";");
        node.interfaces.forEach(each -> erased.append('L').append(each).append(';'));
        Signature signature = signature(node.signature, erased.toString());
        String declared = name + signature.typeParameters();
        List<String> supertypes = signature.remainingTypes();
        String superclass = supertypes.isEmpty() ? "java.lang.Object" : supertypes.remove(0);
        if (has(access, ACC_INTERFACE)) {
            return modifiers(access & ~ACC_ABSTRACT) + "interface " + declared + clause("extends", supertypes);
        }
        if (has(access, ACC_ENUM)) {
            return modifiers(access & ~ACC_ABSTRACT & ~ACC_FINAL) + "enum " + name + clause("implements", supertypes);
        }
        String extension = superclass.equals("java.lang.Object") ? "" : " extends " + superclass;
        return modifiers(access) + "class " + declared + extension + clause("implements", supertypes);
    }

    private void writeMethods() {
        boolean needsConstructor = !has(access, ACC_INTERFACE | ACC_ENUM);
        for (MethodNode method : node.methods) {
            boolean isConstructor = method.name.equals("<init>");
            if (isVisible(method.access, isConstructor ? name : method.name)
                    && !(isConstructor && has(access, ACC_ENUM))) {
                out.append(declaration(method, isConstructor));
                needsConstructor &= !isConstructor;
            }
        }
        if (needsConstructor) { // or the stub would have a default one
            out.append("private " + name + "() {}\n");
        }
    }

    private String declaration(MethodNode method, boolean isConstructor) {
        Signature signature = signature(method.signature, method.desc);
        String typeParameters = signature.typeParameters();
        List<String> types = signature.parameters();
        boolean isInner = nesting(node, node.name) != null && !has(access, ACC_STATIC);
        if (isConstructor && isInner && method.signature == null && !types.isEmpty()) {
            types.remove(0); // the enclosing instance
        }
        StringJoiner parameters = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < types.size(); i++) {
            boolean isSpread = i == types.size() - 1 && has(method.access, ACC_VARARGS);
            parameters.add((isSpread ? types.get(i).replaceFirst("\\[]$", "...") : types.get(i)) + " p" + i);
        }
        String result = signature.type();
        List<String> thrown = signature.remainingTypes();
        if (thrown.isEmpty()) {
            method.exceptions.forEach(each -> thrown.add(sourceName(each)));
        }
        boolean isDefault = has(access, ACC_INTERFACE) && !has(method.access, ACC_ABSTRACT | ACC_STATIC);
        return modifiers(method.access)
                + (isDefault ? "default " : "")
                + (typeParameters.isEmpty() ? "" : typeParameters + " ")
                + (isConstructor ? name : result + " " + method.name)
                + parameters
                + clause("throws", thrown)
                + (isConstructor ? " {}\n" : ";\n");
    }

    /** Only constants have one. */
    private static String initialiser(FieldNode field) {
        Object value = field.value;
        if (value == null || !has(field.access, ACC_FINAL)) {
            return "";
        }
        if (value instanceof String) {
            StringBuilder literal = new StringBuilder(" = \"");
            for (char c : ((String) value).toCharArray()) {
                boolean isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
                literal.append(isPlain ? String.valueOf(c) : String.format(c < 256 ? "\\%03o" : "\\u%04x", (int) c));
            }
            return literal + "\"";
        }
        if (field.desc.equals("Z")) {
            return " = " + !value.equals(0);
        }
        String suffix = value instanceof Long ? "L" : value instanceof Float ? "f" : "";
        String number = value.toString().replace("NaN", "0.0 / 0.0").replace("Infinity", "1.0 / 0.0");
        return " = " + (suffix.equals("f") ? number.replace(" /", "f /") : number) + suffix;
    }

    private Signature signature(String generic, String erased) {
        return new Signature(generic, erased, this::sourceName);
    }

    private String sourceName(String internalName) {
        InnerClassNode inner = nesting(node, internalName);
        return inner == null || inner.outerName == null
                ? internalName.replace('/', '.')
                : sourceName(inner.outerName) + "." + inner.innerName;
    }

    private static InnerClassNode nesting(ClassNode node, String internalName) {
        for (InnerClassNode inner : node.innerClasses) {
            if (inner.name.equals(internalName)) {
                return inner;
            }
        }
        return null;
    }

    /** Other languages for the JVM allow names that Java cannot spell. */
    private static boolean isVisible(int access, String name) {
        return !has(access, ACC_PRIVATE | ACC_SYNTHETIC)
                && name != null
                && SourceVersion.isIdentifier(name)
                && !SourceVersion.isKeyword(name);
    }

    private static String modifiers(int access) {
        return has(access, SHOWN) ? Modifier.toString(access & SHOWN) + " " : "";
    }

    private static String clause(String keyword, List<String> types) {
        return types.isEmpty() ? "" : " " + keyword + " " + String.join(", ", types);
    }

    private static boolean has(int access, int anyOf) {
        return (access & anyOf) != 0;
    }
}
