import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Collectors;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

/** Prints the type that javac gives each expression: ExpressionTypes SOURCE_ROOT CLASS_PATH FILE... */
public class ExpressionTypes extends TreePathScanner<Void, Void> {
    private static final PrintStream OUT = new PrintStream(System.out, false, StandardCharsets.UTF_8);

    private final Trees trees;
    private final List<String> rows = new ArrayList<>();

    ExpressionTypes(Trees trees) {
        this.trees = trees;
    }

    public static void main(String[] arguments) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<String> options = List.of("-proc:none", "-Xmaxerrs", "1000000", "-sourcepath", arguments[0],
                "-cp", arguments[1], "-XDshould-stop.ifError=FLOW");
        Set<JavaFileObject> faulty = new HashSet<>();
        DiagnosticListener<JavaFileObject> listener = diagnostic -> {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                faulty.add(diagnostic.getSource());
            }
        };
        String[] names = Arrays.copyOfRange(arguments, 2, arguments.length);
        JavacTask task = (JavacTask) compiler.getTask(
                null, files, listener, options, null, files.getJavaFileObjects(names));
        Iterable<? extends CompilationUnitTree> units = task.parse();
        task.analyze();
        for (CompilationUnitTree unit : units) {
            if (!faulty.contains(unit.getSourceFile())) {
                ExpressionTypes scanner = new ExpressionTypes(Trees.instance(task));
                scanner.scan(new TreePath(unit), null);
                OUT.printf("{\"file\":\"%s\",\"rows\":%s}%n", unit.getSourceFile().toUri(), scanner.rows);
            }
        }
        OUT.flush();
    }

    @Override
    public Void scan(Tree tree, Void nothing) {
        if (tree instanceof AnnotationTree || tree instanceof ImportTree || tree instanceof PackageTree) {
            return null;
        }
        if (tree instanceof ExpressionTree) {
            TreePath path = new TreePath(getCurrentPath(), tree);
            CompilationUnitTree unit = path.getCompilationUnit();
            long start = trees.getSourcePositions().getStartPosition(unit, tree);
            long end = trees.getSourcePositions().getEndPosition(unit, tree);
            TypeMirror type = end > start && isValue(path) ? trees.getTypeMirror(path) : null;
            if (type != null && type.getKind() != TypeKind.ERROR) {
                rows.add("[" + start + "," + end + "," + json(type, 0) + "]");
            }
        }
        return super.scan(tree, nothing);
    }

    private boolean isValue(TreePath path) {
        return switch (path.getLeaf().getKind()) {
            case IDENTIFIER, MEMBER_SELECT -> trees.getElement(path) instanceof VariableElement;
            case LAMBDA_EXPRESSION, MEMBER_REFERENCE -> false;
            case PRIMITIVE_TYPE, ARRAY_TYPE, PARAMETERIZED_TYPE, ANNOTATED_TYPE, UNION_TYPE, INTERSECTION_TYPE,
                    UNBOUNDED_WILDCARD, EXTENDS_WILDCARD, SUPER_WILDCARD -> false;
            default -> true;
        };
    }

    /** A kind, a name, then the parts: type arguments, bounds, supertypes or the element type. */
    private static String json(TypeMirror type, int depth) {
        if (depth > 8) {
            return "[\"deep\",\"\"]";
        }
        return switch (type.getKind()) {
            case ARRAY -> node("array", "", List.of(((ArrayType) type).getComponentType()), depth);
            case INTERSECTION -> node("all", "", ((IntersectionType) type).getBounds(), depth);
            case DECLARED, UNION -> {
                DeclaredType declared = (DeclaredType) type;
                TypeElement element = (TypeElement) declared.asElement();
                if (element.getNestingKind() == NestingKind.ANONYMOUS) {
                    List<? extends TypeMirror> interfaces = element.getInterfaces();
                    yield json(interfaces.isEmpty() ? element.getSuperclass() : interfaces.get(0), depth);
                }
                yield node("class", element.getQualifiedName(), declared.getTypeArguments(), depth);
            }
            case WILDCARD -> {
                WildcardType wildcard = (WildcardType) type;
                TypeMirror upper = wildcard.getExtendsBound();
                yield node("wildcard", "", upper == null ? List.of() : List.of(upper), depth);
            }
            case TYPEVAR -> {
                TypeVariable variable = (TypeVariable) type;
                Name name = variable.asElement().getSimpleName();
                yield name.toString().startsWith("<")
                        ? node("wildcard", "", List.of(variable.getUpperBound()), depth)
                        : node("variable", name, List.of(), depth);
            }
            default -> node("simple", type.getKind().name().toLowerCase(Locale.ROOT), List.of(), depth);
        };
    }

    private static String node(String kind, CharSequence name, List<? extends TypeMirror> parts, int depth) {
        String rest = parts.stream().map(part -> "," + json(part, depth + 1)).collect(Collectors.joining());
        return "[\"" + kind + "\",\"" + name + "\"" + rest + "]";
    }
}
