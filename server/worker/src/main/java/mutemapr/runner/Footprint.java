package mutemapr.runner;

import java.io.File;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The state that one test class reads and writes, and that others may share. */
final class Footprint {
    /** Read by whoever may have looked for any file. */
    static final String ANY_FILE = "files";
    /** System properties, the locale and the time zone. */
    static final String JVM = "jvm";
    /** An application context, such as Spring's. */
    static final String CONTEXT = "context";

    private static final String FILE = "file:";
    private static final int MOST_FILES = 2000;
    private static final Pattern NO_DATA = Pattern.compile(
            ".*\\.(class|jar)|/(proc|dev|sys|etc)/.*|" + Pattern.quote(System.getProperty("java.home")) + ".*");
    /** The names last added, which spare a loop the sets. */
    private static final String[] JUST_READ = new String[1024];

    private static final String[] JUST_WRITTEN = new String[JUST_READ.length];

    /** Null while nobody asks. */
    private static Footprint current;

    /** A static field is named as shop/Cart#total, and a file by its path after "file:". */
    final Set<String> reads = ConcurrentHashMap.newKeySet();

    final Set<String> writes = ConcurrentHashMap.newKeySet();

    private Footprint() {}

    static void begin() {
        Arrays.fill(JUST_READ, null);
        Arrays.fill(JUST_WRITTEN, null);
        current = new Footprint();
    }

    static Footprint end() {
        Footprint ended = current;
        current = null;
        for (String name : new HashSet<>(ended.writes)) {
            boolean isTemporary = name.startsWith(FILE + Agent.settings.folder + File.separator + "tmp");
            if (isTemporary && !new File(name.substring(FILE.length())).exists()) { // it has cleaned up
                ended.writes.remove(name);
                ended.reads.remove(name);
            }
        }
        return ended;
    }

    /** Whether that is news. */
    static boolean read(String name) {
        Footprint footprint = current;
        return footprint != null && add(name, JUST_READ, footprint.reads);
    }

    static void write(String name) {
        Footprint footprint = current;
        if (footprint != null) {
            add(name, JUST_WRITTEN, footprint.writes);
        }
    }

    static void reading(Object file) {
        Footprint footprint = current;
        String path = footprint == null ? null : absolute(file);
        if (path != null && !NO_DATA.matcher(path).matches() && !path.equals(Agent.settings.journal)) {
            read(footprint.reads.size() < MOST_FILES ? FILE + path : ANY_FILE);
        }
    }

    static void wrote(String file) {
        write(FILE + file);
    }

    private static String absolute(Object file) {
        return new File(file.toString()).getAbsolutePath();
    }

    private static boolean add(String name, String[] recent, Set<String> names) {
        int slot = name.hashCode() & recent.length - 1;
        if (recent[slot] == name) {
            return false;
        }
        recent[slot] = name;
        names.add(name);
        return true;
    }
}
