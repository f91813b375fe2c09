package mutemapr.runner;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Files;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads the project's classes afresh, while libraries and resources stay with the JVM's own loader. */
final class ProjectLoader extends ClassLoader {
    /** Class files, each read once for all the loaders of the same folders. */
    static final class Shelf {
        private final List<String> folders;
        private final Watch watch;
        private final boolean slices;
        private final boolean carves;
        private final Map<String, Optional<ClassFile>> files = new HashMap<>();
        private final Map<String, Boolean> exists = new HashMap<>();

        Shelf(Request request) {
            folders = request.folders;
            watch = request.watch;
            slices = request.slices;
            carves = request.carves != null;
        }

        boolean serves(Request request) {
            boolean hasSameWatch = watch == null ? request.watch == null : watch.isSameAs(request.watch);
            boolean hasSameLens = hasSameWatch && slices == request.slices && carves == (request.carves != null);
            return folders.equals(request.folders) && hasSameLens;
        }

        private synchronized ClassFile find(String className) throws IOException {
            if (!files.containsKey(className)) {
                files.put(className, Optional.ofNullable(read(className)));
            }
            return files.get(className).orElse(null);
        }

        private ClassFile read(String className) throws IOException {
            for (String folder : folders) {
                File file = fileOf(className, folder);
                if (file.isFile()) {
                    CodeSource origin = new CodeSource(new File(folder).toURI().toURL(), (CodeSigner[]) null);
                    byte[] bytes = Files.readAllBytes(file.toPath());
                    bytes = watch == null ? bytes : watch.instrument(className, bytes);
                    bytes = carves ? Carver.instrument(bytes) : bytes;
                    return new ClassFile(slices ? Tracer.instrument(bytes, this::has) : bytes, origin);
                }
            }
            return null;
        }

        private boolean has(String className) {
            return exists.computeIfAbsent(className, name -> folders.stream().anyMatch(e -> fileOf(name, e).isFile()));
        }

        private static File fileOf(String className, String folder) {
            return new File(folder, className.replace('.', '/') + ".class");
        }
    }

    private static final class ClassFile {
        final byte[] bytes;
        final CodeSource origin;

        ClassFile(byte[] bytes, CodeSource origin) {
            this.bytes = bytes;
            this.origin = origin;
        }
    }

    private final Shelf shelf;

    ProjectLoader(Shelf shelf) {
        super(getSystemClassLoader());
        this.shelf = shelf;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        try {
            ClassFile file = loaded != null || name.startsWith("java.") ? null : shelf.find(name);
            if (file == null) {
                return loaded != null ? loaded : getParent().loadClass(name);
            }
            definePackageOf(name);
            return defineClass(name, file.bytes, 0, file.bytes.length, new ProtectionDomain(file.origin, null));
        } catch (IOException error) {
            throw new ClassNotFoundException(name, error);
        }
    }

    /** The JVM may have started with the classes of an earlier build, which are gone. */
    @Override
    protected URL findResource(String name) {
        try {
            for (String folder : shelf.folders) {
                if (name.endsWith(".class") && new File(folder, name).isFile()) {
                    return new File(folder, name).toURI().toURL();
                }
            }
            return null;
        } catch (MalformedURLException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** On Java 8, `getPackage()` would be null otherwise. */
    private void definePackageOf(String className) {
        String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        if (!name.isEmpty() && getPackage(name) == null) {
            definePackage(name, null, null, null, null, null, null, null);
        }
    }
}
