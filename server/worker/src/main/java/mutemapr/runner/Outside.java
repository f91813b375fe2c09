package mutemapr.runner;

import java.net.UnknownHostException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Notices sockets and processes. In a sandbox without network it refuses them, and name lookups too. */
final class Outside {
    /** Mockito starts a process to attach to its own JVM, and Windows builds a selector from two sockets. */
    private static final Pattern STAYS_INSIDE =
            Pattern.compile("net\\.bytebuddy\\.agent\\..*|sun\\.nio\\.ch\\.PipeImpl.*");

    private static final Pattern JDK_OR_OURS = Pattern.compile("(java|jdk|sun|mutemapr)\\..*");
    private static final Pattern BUILD_TOOLS =
            Pattern.compile("(org\\.(gradle|apache\\.maven|codehaus\\.plexus)|net\\.rubygrapefruit)\\..*");

    private static final AtomicBoolean WAS_TRIED = new AtomicBoolean();

    private Outside() {}

    static void install() {
        // Writing counts too, since a test may use a connection that an earlier one opened.
        Agent.hook(
                "java/lang/ProcessBuilder"
                        + "|java/net/(InetAddress|(Datagram|Multicast)?Socket|(Socket\\$)?SocketOutputStream)"
                        + "|sun/nio/ch/(AsynchronousSocket|Datagram|Socket)ChannelImpl",
                "start|connect|send|blockingSend|write|isReachable",
                (method, subject, arguments) -> guard());
        if (!Agent.settings.hasNetwork && !Agent.settings.usesSeccomp) {
            Agent.hook(
                    "java/net/InetAddress\\$(\\d|Platform(NameService|Resolver))",
                    "lookupAllHostAddr|getHostByAddr|lookupByName|lookupByAddress",
                    (method, subject, arguments) -> guardLookup(arguments[0]));
        }
    }

    /** Since the last time that this was asked. */
    static boolean wasTried() {
        return WAS_TRIED.getAndSet(false);
    }

    static void countAsTried() {
        WAS_TRIED.set(true);
    }

    private static void guard() {
        if (Agent.settings.hasNetwork && WAS_TRIED.get() || staysInside()) {
            return;
        }
        WAS_TRIED.set(true);
        if (!Agent.settings.hasNetwork) {
            throw new SecurityException("MuTemAPR lets no candidate open a socket or start a process");
        }
    }

    private static void guardLookup(Object name) throws UnknownHostException {
        boolean isOwn =
                "localhost".equals(name) || stack().anyMatch(each -> each.getMethodName().equals("getLocalHost"));
        if (!isOwn && !staysInside()) {
            Journal.noteNetwork();
            throw new UnknownHostException("MuTemAPR lets no candidate look up a name");
        }
    }

    private static boolean staysInside() {
        String caller = callers().filter(name -> !JDK_OR_OURS.matcher(name).matches()).findFirst().orElse("");
        return callers().anyMatch(name -> STAYS_INSIDE.matcher(name).matches())
                || Agent.settings.isBuild && BUILD_TOOLS.matcher(caller).matches();
    }

    private static Stream<String> callers() {
        return stack().map(StackTraceElement::getClassName);
    }

    private static Stream<StackTraceElement> stack() {
        return Stream.of(new Throwable().getStackTrace());
    }
}
