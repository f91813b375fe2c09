package mutemapr.compiler;

import java.io.File;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.tools.SimpleJavaFileObject;

/** A file's text, in pieces. Those of an optional part are left out together if one has an error. */
final class Source {
    static final int REQUIRED = 0;

    static final class Piece {
        String text;
        int part;
    }

    String path;
    List<Piece> pieces;
    /** Line n has the probe firstProbe + n. Null if the file gets none. */
    Integer firstProbe;
    /** For an edited file, the line of the original that each line stands for. */
    int[] originalLines;

    URI uri() {
        return new File(path).toURI();
    }

    int probeOf(int line) {
        return firstProbe + (originalLines == null ? line : originalLines[Math.min(line, originalLines.length - 1)]);
    }

    Text without(Set<Integer> parts) {
        Text text = new Text();
        for (Piece piece : pieces) {
            if (!parts.contains(piece.part)) {
                text.partsByStart.put((long) text.content.length(), piece.part);
                text.content.append(piece.text);
            }
        }
        return text;
    }

    final class Text extends SimpleJavaFileObject {
        private final StringBuilder content = new StringBuilder();
        private final TreeMap<Long, Integer> partsByStart = new TreeMap<>();

        private Text() {
            super(uri(), Kind.SOURCE);
        }

        int partAt(long position) {
            Map.Entry<Long, Integer> piece = partsByStart.floorEntry(position);
            return piece == null ? REQUIRED : piece.getValue();
        }

        @Override
        public String getName() {
            return path;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return content.toString();
        }
    }
}
