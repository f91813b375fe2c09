package mutemapr.signatures;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import mutemapr.Channel;
import mutemapr.ClassFiles;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.ModuleExportNode;

/** Writes an archive of stubs for a jar, a folder of classes or the JDK that it runs on. */
public final class Lister {
    private static final int ALL = Integer.MAX_VALUE;

    static final class Request {
        /** Null for the JDK. */
        String entry;

        /** For the JDK: the older Java version whose API is wanted, or 0. */
        int release;

        String archive;
    }

    private final Map<String, ClassNode> classes = new TreeMap<>();

    private Lister() {}

    public static void main(String[] arguments) {
        Channel channel = new Channel();
        channel.serve(Request.class, request -> {
            Lister lister = new Lister();
            if (request.entry != null) {
                lister.readEntry(Paths.get(request.entry));
            } else if (request.release == 0 || !lister.readRelease(request.release)) {
                lister.readJdk();
            }
            lister.write(Paths.get(request.archive));
            channel.send(Collections.emptyMap());
        });
    }

    private void readJdk() throws IOException {
        Path libraries = Paths.get(System.getProperty("java.home"), "lib");
        if (Files.exists(libraries.resolve("rt.jar"))) {
            for (String jar : new String[] {"rt.jar", "jce.jar", "jsse.jar"}) {
                readEntry(libraries.resolve(jar));
            }
            classes.keySet().removeIf(name -> !name.matches("(java|javax|org)/.*"));
            return;
        }
        for (Path module : below(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"), 1)) {
            Path descriptor = module.resolve("module-info.class");
            List<ModuleExportNode> exports = Files.exists(descriptor) ? read(descriptor).module.exports : null;
            for (ModuleExportNode export : exports == null ? Collections.<ModuleExportNode>emptyList() : exports) {
                if (export.modules == null || export.modules.isEmpty()) {
                    readFolder(module.resolve(export.packaze), 1);
                }
            }
        }
    }

    /** As `javac --release` sees it. The name of each folder in ct.sym lists its versions, in base 36. */
    private boolean readRelease(int release) throws IOException {
        Path archive = Paths.get(System.getProperty("java.home"), "lib", "ct.sym");
        if (!Files.exists(archive)) {
            return false;
        }
        try (FileSystem symbols = FileSystems.newFileSystem(archive, (ClassLoader) null)) {
            String versions = "/[0-9A-Z]*" + Integer.toString(release, 36).toUpperCase(Locale.ROOT) + "[0-9A-Z]*/?";
            for (Path folder : below(symbols.getPath("/"), 1)) {
                if (folder.toString().matches(versions)) {
                    readFolder(folder, ALL);
                }
            }
        }
        return !classes.isEmpty();
    }

    private void readEntry(Path entry) {
        try (FileSystem jar = Files.isDirectory(entry) ? null : FileSystems.newFileSystem(entry, (ClassLoader) null)) {
            readFolder(jar == null ? entry : jar.getPath("/"), ALL);
        } catch (IOException | RuntimeException notAJar) {
            // Its classes stay unknown.
        }
    }

    private void readFolder(Path folder, int depth) throws IOException {
        for (Path file : below(folder, depth)) {
            String name = file.toString();
            if (name.matches(".*(?<!-info)\\.(class|sig)") && !name.startsWith("/META-INF/")) {
                try {
                    ClassNode node = read(file);
                    classes.put(node.name, node);
                } catch (IOException | RuntimeException damaged) {
                    // The others are still of use.
                }
            }
        }
    }

    private static List<Path> below(Path folder, int depth) throws IOException {
        try (Stream<Path> paths = Files.walk(folder, depth)) {
            return paths.collect(Collectors.toList());
        }
    }

    private static ClassNode read(Path file) throws IOException {
        return ClassFiles.read(Files.readAllBytes(file), ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    }

    private void write(Path archive) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
            zip.setLevel(1);
            for (ClassNode node : classes.values()) {
                if (Stub.isTopLevel(node)) {
                    zip.putNextEntry(new ZipEntry(node.name.replace('/', '.')));
                    zip.write(Stub.of(node, classes).getBytes(UTF_8));
                }
            }
        }
    }
}
