package mutemapr.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;

/** What tests wrote and what they were refused, as the supervisor or our own guards saw it. */
final class Journal {
    /** Since the last time that it was taken. */
    static final class Refusals {
        /** The first file that could not be written. */
        String write;

        boolean network;

        void add(Refusals other) {
            write = write == null ? other.write : write;
            network |= other.network;
        }
    }

    private static InputStream events;
    private static Refusals refusals = new Refusals();
    private static Set<String> written = new HashSet<>();

    private Journal() {}

    static synchronized void noteWrite(String file) {
        if (!file.startsWith(Agent.settings.folder)) {
            written.add(file);
        }
        Footprint.wrote(file);
    }

    static synchronized void noteRefusal(String file) {
        refusals.write = refusals.write == null ? file : refusals.write;
    }

    static synchronized void noteNetwork() {
        refusals.network = true;
    }

    static synchronized Refusals take() {
        try {
            readEvents();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        Refusals taken = refusals;
        refusals = new Refusals();
        return taken;
    }

    /** The files outside the JVM's own home and temporary folder, since the last time. */
    static synchronized Set<String> takeWritten() {
        Set<String> taken = written;
        written = new HashSet<>();
        return taken;
    }

    private static void readEvents() throws IOException {
        events = events == null ? new FileInputStream(Agent.settings.journal) : events;
        ByteArrayOutputStream news = new ByteArrayOutputStream();
        for (int size = events.available(); size > 0; size = events.available()) {
            byte[] bytes = new byte[size];
            news.write(bytes, 0, events.read(bytes));
        }
        for (String event : new String(news.toByteArray(), UTF_8).split("\0")) {
            String file = event.substring(event.indexOf(' ') + 1);
            if (event.startsWith("wrote ")) {
                noteWrite(file);
            } else if (event.startsWith("refused ")) {
                noteRefusal(file);
            } else if (event.startsWith("network ")) {
                noteNetwork();
            }
        }
    }
}
