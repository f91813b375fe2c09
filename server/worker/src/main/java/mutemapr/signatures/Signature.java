package mutemapr.signatures;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.objectweb.asm.Type;

/** Reads a descriptor or a generic signature (JVMS 4.7.9.1) from left to right, into Java source. */
final class Signature {
    private final String text;
    private final UnaryOperator<String> sourceName;
    private int at;

    Signature(String generic, String erased, UnaryOperator<String> sourceName) {
        this.text = generic == null ? erased : generic;
        this.sourceName = sourceName;
    }

    String typeParameters() {
        if (!takes('<')) {
            return "";
        }
        StringJoiner parameters = new StringJoiner(", ", "<", ">");
        while (!takes('>')) {
            String name = upTo(":");
            StringJoiner bounds = new StringJoiner(" & ", " extends ", "").setEmptyValue("");
            while (takes(':')) {
                if (text.charAt(at) != ':') {
                    bounds.add(type());
                }
            }
            parameters.add(bounds.toString().equals(" extends java.lang.Object") ? name : name + bounds);
        }
        return parameters.toString();
    }

    List<String> parameters() {
        List<String> types = new ArrayList<>();
        takes('(');
        while (!takes(')')) {
            types.add(type());
        }
        return types;
    }

    /** The supertypes of a class, or what a method throws. */
    List<String> remainingTypes() {
        List<String> types = new ArrayList<>();
        while (at < text.length()) {
            takes('^');
            types.add(type());
        }
        return types;
    }

    String type() {
        char kind = text.charAt(at++);
        switch (kind) {
            case '[':
                return type() + "[]";
            case '*':
                return "?";
            case '+':
                return "? extends " + type();
            case '-':
                return "? super " + type();
            case 'T':
                String variable = upTo(";");
                takes(';');
                return variable;
            case 'L':
                return classType();
            default:
                return Type.getType(String.valueOf(kind)).getClassName();
        }
    }

    /** Only the innermost class keeps its type arguments. */
    private String classType() {
        String name = sourceName.apply(upTo("<.;"));
        String arguments = typeArguments();
        while (takes('.')) {
            name += "." + upTo("<.;");
            arguments = typeArguments();
        }
        takes(';');
        return name + arguments;
    }

    private String typeArguments() {
        StringJoiner arguments = new StringJoiner(", ", "<", ">").setEmptyValue("");
        if (takes('<')) {
            while (!takes('>')) {
                arguments.add(type());
            }
        }
        return arguments.toString();
    }

    private boolean takes(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    private String upTo(String stops) {
        int start = at;
        while (stops.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return text.substring(start, at);
    }
}
