package mutemapr.compiler;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import mutemapr.Channel;

/** A javac that stays warm. It never runs the project's code, so it never has to be killed. */
public final class Compiler {
    private static final List<String> OPTIONS = Arrays.asList(
            "-g", "-nowarn", "-Xlint:none", "-implicit:none", "-Xmaxerrs", "100000",
            // One pass then finds the errors of types and of flow. JDK 8 spells it the second way.
            "-XDshould-stop.ifError=FLOW", "-XDshouldStopPolicyIfError=FLOW");
    private static final Pattern SYNTAX_ERROR = Pattern.compile(
            "compiler\\.err\\.(expected\\d?|illegal\\.(start|char).*|unclosed.*|premature\\.eof|orphaned|.*without.*)");

    static final class Request {
        List<String> options;
        List<String> classpath;
        List<String> processorPath;
        List<Source> sources;
        /** For what annotation processors write. */
        String generated;
        /** Where the classes go as javac made them, and with probes. Either may be null. */
        String uninstrumented;

        String instrumented;
        boolean isTestCode;
    }

    static final class Reply {
        /** Those that no optional part is to blame for. With any, nothing is written. */
        final List<Problem> errors = new ArrayList<>();

        /** Each with its first error. */
        final Map<Integer, String> rejectedParts = new TreeMap<>();
        /** Only for a whole build, which asks for both kinds of class. */
        final List<Outline> classes = new ArrayList<>();
    }

    static final class Problem {
        String path;
        long line;
        String message;
    }

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final Map<List<String>, Workspace> workspaces = new HashMap<>();

    private Compiler() {}

    public static void main(String[] arguments) {
        Channel channel = new Channel();
        Compiler compiler = new Compiler();
        channel.serve(Request.class, request -> channel.send(compiler.compile(request)));
    }

    /** Leaves out the optional parts that have errors, until the rest compiles. */
    private Reply compile(Request request) throws IOException {
        // A file manager keeps the first options that it is given.
        Workspace workspace = workspaces.computeIfAbsent(request.options, options -> new Workspace(javac));
        Reply reply = new Reply();
        while (reply.errors.isEmpty()) {
            workspace.prepare(request);
            if (attempt(request, workspace, reply)) {
                write(request, workspace, reply);
                break;
            }
        }
        return reply;
    }

    private boolean attempt(Request request, Workspace workspace, Reply reply) {
        List<String> options = new ArrayList<>(OPTIONS);
        options.addAll(request.options);
        List<Source.Text> texts = new ArrayList<>();
        request.sources.forEach(source -> texts.add(source.without(reply.rejectedParts.keySet())));
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StringWriter output = new StringWriter();
        try {
            if (javac.getTask(output, workspace, diagnostics, options, null, texts).call()) {
                return true;
            }
        } catch (RuntimeException | StackOverflowError crash) {
            output.write(String.valueOf(crash.getCause() == null ? crash.getMessage() : crash.getCause()));
        }
        int rejected = reply.rejectedParts.size();
        blame(diagnostics.getDiagnostics(), texts, reply);
        if (reply.rejectedParts.size() > rejected) {
            reply.errors.clear(); // they may follow from those parts
        } else if (reply.errors.isEmpty()) {
            Problem problem = new Problem();
            problem.message = output.toString();
            reply.errors.add(problem);
        }
        return false;
    }

    private static void blame(List<Diagnostic<? extends JavaFileObject>> found, List<Source.Text> texts, Reply reply) {
        for (Diagnostic<? extends JavaFileObject> each : found) {
            if (each.getKind() != Diagnostic.Kind.ERROR) {
                continue;
            }
            Source.Text text = textOf(each.getSource(), texts);
            int part = text == null ? Source.REQUIRED : text.partAt(each.getPosition());
            if (part == Source.REQUIRED) {
                Problem problem = new Problem();
                problem.path = each.getSource() == null ? null : each.getSource().getName();
                problem.line = each.getLineNumber();
                problem.message = each.getMessage(Locale.ROOT);
                reply.errors.add(problem);
            } else {
                reply.rejectedParts.putIfAbsent(part, each.getMessage(Locale.ROOT));
            }
            if (SYNTAX_ERROR.matcher(String.valueOf(each.getCode())).matches()) {
                return; // the parser is lost, and blames what comes after
            }
        }
    }

    private static Source.Text textOf(JavaFileObject file, List<Source.Text> texts) {
        return texts.stream()
                .filter(text -> file != null && text.toUri().equals(file.toUri()))
                .findFirst()
                .orElse(null);
    }

    private static void write(Request request, Workspace workspace, Reply reply) throws IOException {
        Map<URI, Source> sources = new HashMap<>();
        request.sources.forEach(source -> sources.put(source.uri(), source));
        for (Workspace.ClassFile file : workspace.written()) {
            Source source = sources.get(file.origin);
            if (request.uninstrumented != null && request.instrumented != null) {
                reply.classes.add(new Outline(file.className, source == null ? null : source.path, file.bytes()));
            }
            if (request.uninstrumented != null) {
                write(request.uninstrumented, file.className, file.bytes());
            }
            if (request.instrumented != null) {
                Instrumenter instrumenter = new Instrumenter(source, request.isTestCode);
                write(request.instrumented, file.className, instrumenter.instrument(file.bytes()));
            }
        }
    }

    private static void write(String folder, String className, byte[] bytes) throws IOException {
        Path file = Paths.get(folder, className.replace('.', '/') + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, bytes);
    }
}
