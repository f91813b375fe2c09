package mutemapr.runner;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Notices the files that tests read. Where no supervisor sees their writes, it refuses those outside the sandbox. */
final class FileGuard {
    private static final String PROVIDERS = "sun/nio/fs/(Abstract|Unix|Windows)FileSystemProvider";
    private static final String OPEN_FOLDERS = "sun/nio/fs/UnixSecureDirectoryStream";
    private static final int READ_WRITE = 2;
    private static final int MOST_LINKS = 40;
    private static final Pattern DEVICES =
            Pattern.compile("/dev/(null|zero|u?random|tty|stdout|stderr)|(?i:nul)|.*[/\\\\]\\.attach_pid\\d+");

    private static final List<Path> WRITABLE = new ArrayList<>();

    private FileGuard() {}

    static void install() {
        WRITABLE.add(Paths.get(Agent.settings.scratch));
        Agent.settings.allowed.forEach(folder -> WRITABLE.add(Paths.get(folder)));
        Footprint.reading(Agent.settings.journal); // a guard must not be the first to load a class
        Agent.hook("java/io/FileInputStream", "open", (method, stream, given) -> Footprint.reading(given[0]));
        Agent.hook(
                "java/io/RandomAccessFile",
                "open",
                (method, file, given) -> opening(given[0], ((Integer) given[1] & READ_WRITE) != 0));
        Agent.hook(
                PROVIDERS,
                "new(Byte|File|AsynchronousFile)Channel",
                (method, provider, given) -> opening(given[0], writes(given[1])));
        Agent.hook(PROVIDERS, "copy", (method, provider, given) -> Footprint.reading(given[0]));
        if (!Agent.settings.usesSeccomp) {
            installForWrites();
        }
    }

    private static void installForWrites() {
        Agent.hook("java/io/FileOutputStream", "open", (method, stream, given) -> overwriting(given[0]));
        Agent.hook("java/io/File", "delete|deleteOnExit", (method, file, given) -> removing(file));
        Agent.hook("java/io/File", "mkdir|createNewFile", (method, file, given) -> creating(file));
        Agent.hook(
                "java/io/File",
                "set(LastModified|ReadOnly|Writable|Readable|Executable)",
                (method, file, given) -> writing(file, true));
        Agent.hook("java/io/File", "renameTo", (method, file, given) -> moving(file, given[0]));
        Agent.hook(
                "java/io/File",
                "createTempFile",
                (method, none, given) -> writing(given.length > 2 ? given[2] : null, true));
        Agent.hook(PROVIDERS, "implDelete", (method, provider, given) -> removing(given[0]));
        Agent.hook(PROVIDERS, "createDirectory|createSymbolicLink", (method, provider, given) -> creating(given[0]));
        Agent.hook(PROVIDERS, "move|createLink", (method, provider, given) -> moving(given[0], given[1]));
        Agent.hook(PROVIDERS, "copy", (method, provider, given) -> writing(given[1], false));
        Agent.hook(
                "sun/nio/fs/(Unix|Linux|Bsd|Windows)(FileAttributeViews\\$\\w+|(UserDefined|Dos|Acl)FileAttributeView)",
                "set(Times|Mode|Owners?|Acl)|updateDosAttribute|updateAttributes|write|delete",
                (method, file, given) -> writing(file, true));
        Agent.hook(
                OPEN_FOLDERS,
                "delete(File|Directory)|move",
                (method, folder, given) -> removing(((Path) folder).resolve((Path) given[0])));
        Agent.hook(
                OPEN_FOLDERS,
                "newByteChannel",
                (method, folder, given) -> opening(((Path) folder).resolve((Path) given[0]), writes(given[1])));
    }

    private static boolean writes(Object options) {
        Set<?> set = (Set<?>) options;
        return set.contains(WRITE) || set.contains(APPEND) || set.contains(DELETE_ON_CLOSE);
    }

    private static void opening(Object file, boolean writes) throws FileNotFoundException {
        Footprint.reading(file);
        if (writes && !Agent.settings.usesSeccomp) {
            overwriting(file);
        }
    }

    /** It fails as for a read-only file, which loggers and Gradle's cache know how to do without. */
    private static void overwriting(Object file) throws FileNotFoundException {
        try {
            writing(file, true);
        } catch (SecurityException refusal) {
            throw new FileNotFoundException(refusal.getMessage());
        }
    }

    private static void creating(Object file) {
        if (!new File(file.toString()).exists()) {
            writing(file, true);
        }
    }

    private static void removing(Object file) {
        File entry = new File(file.toString());
        boolean hasFolder = entry.getAbsoluteFile().getParentFile().exists();
        if (entry.exists() || hasFolder && Files.isSymbolicLink(entry.toPath())) {
            writing(file, false);
        }
    }

    private static void moving(Object from, Object to) {
        writing(from, false);
        writing(to, false);
    }

    private static void writing(Object file, boolean followsLink) {
        if (file == null || DEVICES.matcher(file.toString()).matches()) {
            return;
        }
        Path real;
        try {
            real = real(Paths.get(file.toString()).toAbsolutePath(), followsLink ? MOST_LINKS : 0);
        } catch (IOException | InvalidPathException noSuchFolder) {
            return; // the JDK fails as well, and says why
        }
        if (WRITABLE.stream().anyMatch(real::startsWith)) {
            Journal.noteWrite(real.toString());
        } else if (Files.isWritable(real) || Files.exists(real) || Files.isWritable(real.getParent())) {
            Journal.noteRefusal(real.toString());
            throw new SecurityException("MuTemAPR lets no test write to " + real);
        }
    }

    /** It need not exist, and neither need the file that a link at its end names. */
    private static Path real(Path path, int links) throws IOException {
        if (path.getParent() == null || path.endsWith("..")) {
            return path.toRealPath();
        }
        Path entry = path.getParent().toRealPath().resolve(path.getFileName());
        boolean follows = links > 0 && Files.isSymbolicLink(entry);
        return follows ? real(entry.resolveSibling(Files.readSymbolicLink(entry)), links - 1) : entry;
    }
}
