package mutemapr.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Keeps jars open and annotation processors loaded between compilations, and new classes in memory. */
final class Workspace extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final List<ClassFile> written = new ArrayList<>();
    private final Map<List<String>, ClassLoader> processorLoaders = new HashMap<>();
    private List<String> processorPath;

    Workspace(JavaCompiler javac) {
        super(javac.getStandardFileManager(null, Locale.ROOT, UTF_8));
    }

    void prepare(Compiler.Request request) throws IOException {
        written.clear();
        processorPath = request.processorPath;
        File generated = new File(request.generated);
        File resources = request.uninstrumented == null ? generated : new File(request.uninstrumented);
        Files.createDirectories(generated.toPath());
        Files.createDirectories(resources.toPath());
        fileManager.setLocation(StandardLocation.CLASS_PATH, existing(request.classpath));
        fileManager.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, existing(processorPath));
        fileManager.setLocation(StandardLocation.SOURCE_PATH, Collections.emptyList());
        fileManager.setLocation(StandardLocation.SOURCE_OUTPUT, Collections.singleton(generated));
        fileManager.setLocation(StandardLocation.CLASS_OUTPUT, Collections.singleton(resources));
    }

    List<ClassFile> written() {
        return written;
    }

    private static List<File> existing(List<String> paths) {
        return paths.stream().map(File::new).filter(File::exists).collect(Collectors.toList());
    }

    /** Javac closes the loader that it is given, so it gets one that only delegates. */
    @Override
    public ClassLoader getClassLoader(Location location) {
        return new ClassLoader(processorLoaders.computeIfAbsent(processorPath, path -> super.getClassLoader(location))) {};
    }

    @Override
    public boolean isSameFile(FileObject one, FileObject other) {
        return one.toUri().equals(other.toUri());
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, JavaFileObject.Kind kind, FileObject sibling) throws IOException {
        if (kind != JavaFileObject.Kind.CLASS) {
            return super.getJavaFileForOutput(location, className, kind, null);
        }
        ClassFile file = new ClassFile(className, sibling == null ? null : sibling.toUri());
        written.add(file);
        return file;
    }

    static final class ClassFile extends SimpleJavaFileObject {
        final String className;
        final URI origin;
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();

        ClassFile(String className, URI origin) {
            super(new File("/" + className.replace('.', '/') + ".class").toURI(), Kind.CLASS);
            this.className = className;
            this.origin = origin;
        }

        byte[] bytes() {
            return content.toByteArray();
        }

        @Override
        public OutputStream openOutputStream() {
            return content;
        }
    }
}
