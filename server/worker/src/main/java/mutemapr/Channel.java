package mutemapr;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** Lines of JSON to and from the controller. The JVM halts when the controller is gone. */
public final class Channel {
    private static final String MARK = "\n\u0001mutemapr ";

    private final Gson gson = new GsonBuilder().disableHtmlEscaping().create();
    private final OutputStream replies = new FileOutputStream(FileDescriptor.out);
    private final PrintStream errors = System.err;
    private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();

    public Channel() {
        Thread listener = new Thread(this::listen, "mutemapr-channel");
        listener.setDaemon(true);
        listener.start();
        silenceStandardStreams();
    }

    /** Tests read nothing, and what they print goes nowhere. */
    public static void silenceStandardStreams() {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new PrintStream(new Nowhere()));
        System.setErr(new PrintStream(new Nowhere()));
    }

    public interface Handler<T> {
        void handle(T request) throws Exception;
    }

    /** Never returns. */
    public <T> void serve(Class<T> type, Handler<T> handler) {
        try {
            while (true) {
                handler.handle(gson.fromJson(requests.take(), type));
            }
        } catch (Throwable error) {
            errors.println(error);
            Stream.of(error.getStackTrace()).limit(8).forEach(frame -> errors.println("  at " + frame));
        } finally {
            halt();
        }
    }

    public synchronized void send(Object reply) {
        try {
            replies.write((MARK + withSurrogatesEscaped(gson.toJson(reply)) + "\n").getBytes(UTF_8));
        } catch (IOException controllerIsGone) {
            halt();
        }
    }

    /** UTF-8 cannot hold half a pair, which the id of a parameterised test may have. */
    private static String withSurrogatesEscaped(String json) {
        StringBuilder escaped = new StringBuilder(json.length());
        for (char each : json.toCharArray()) {
            if (Character.isSurrogate(each)) {
                escaped.append("\\u").append(Integer.toHexString(each));
            } else {
                escaped.append(each);
            }
        }
        return escaped.toString();
    }

    private void listen() {
        try (BufferedReader in =
                new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                requests.add(line);
            }
        } catch (IOException error) {
            errors.println(error);
        } finally {
            halt();
        }
    }

    /** Neither other threads nor shutdown hooks can hold this up. */
    public static void halt() {
        try {
            Class<?> handle = Class.forName("java.lang.ProcessHandle");
            Method destroy = handle.getMethod("destroyForcibly");
            Object self = handle.getMethod("current").invoke(null);
            for (Object child : ((Stream<?>) handle.getMethod("descendants").invoke(self)).toArray()) {
                destroy.invoke(child);
            }
        } catch (ReflectiveOperationException java8) {
            // It cannot list the processes that tests have started.
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private static final class Nowhere extends OutputStream {
        @Override
        public void write(int value) {}

        @Override
        public void write(byte[] bytes, int start, int length) {}
    }
}
