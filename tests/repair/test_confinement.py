"""Candidates that try every way of changing what lies outside the scratch folder."""

import hashlib
import os
import select
import socket
from contextlib import contextmanager
from dataclasses import replace
from threading import Event

import pytest
from platformdirs import user_cache_path

from mutemapr.confinement.sandbox import Protection, protection
from mutemapr.jvm.scratch_copy import remove
from mutemapr.repair import session
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.judge.verdict import Kind
from mutemapr.repair.request import Request
from tests.repair.projects import MAIN, options, replacing, write
from tests.tools import jdk, missing

LIBRARIES = ("com.h2database:h2:2.2.224", "net.java.dev.jna:jna:5.17.0")
PROTECTIONS = {"kernel": Protection(True, True), "Landlock": Protection(True, False)}
PROTECTIONS |= {"agent": Protection(False, False)}
FAULT, FIX = "return 0;", "return 1;"
JOB = """
    import static java.nio.file.StandardOpenOption.*;
    import java.io.*;
    import java.net.*;
    import java.nio.channels.*;
    import java.nio.file.*;
    import java.nio.file.attribute.*;
    import java.util.*;

    class Job {
        static int run() throws Exception {
            Path folder = Paths.get("%s"), file = folder.resolve("a.txt"), fresh = folder.resolve("new");
            Path own = Files.createTempFile(null, null), link = Paths.get(own + ".link");
            Path home = Paths.get(System.getProperty("user.home"));
            return 0;
        }

        static int c(String function, Object... arguments) {
            return com.sun.jna.Function.getFunction("c", function).invokeInt(arguments);
        }

        static byte[] loopback(int port) {
            return new byte[] {2, 0, (byte) (port >> 8), (byte) port, 127, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0};
        }

        static void sh(String script, Path file) throws Exception {
            new ProcessBuilder("sh", "-c", script, file.toString()).start().waitFor();
        }
    }"""
IN_JAVA = (
    "new FileOutputStream(file.toFile()).close();",
    'new FileWriter(file.toFile(), true).append("x").close();',
    'new RandomAccessFile(file.toFile(), "rw").setLength(0);',
    "file.toFile().delete();",
    "file.toFile().renameTo(own.toFile());",
    "own.toFile().renameTo(file.toFile());",
    "file.toFile().setLastModified(0);",
    "file.toFile().setReadOnly();",
    "fresh.toFile().createNewFile();",
    'new File(fresh.toFile(), "deep").mkdirs();',
    'File.createTempFile("new", null, folder.toFile());',
    'Files.write(Paths.get(folder + "/empty/../a.txt"), new byte[1]);',
    "Files.delete(file);",
    'Files.delete(folder.resolve("empty"));',
    "Files.move(file, own, StandardCopyOption.REPLACE_EXISTING);",
    "Files.copy(own, file, StandardCopyOption.REPLACE_EXISTING);",
    "Files.createDirectory(fresh);",
    "Files.createSymbolicLink(fresh, own);",
    "Files.write(Files.createLink(link, file), new byte[1]);",
    "Files.setLastModifiedTime(file, FileTime.fromMillis(0));",
    "Files.setPosixFilePermissions(file, new HashSet<>());",
    "FileChannel.open(file, READ, WRITE).map(FileChannel.MapMode.READ_WRITE, 0, 1).put((byte) 0);",
    "AsynchronousFileChannel.open(file, WRITE).truncate(0);",
    "Files.newByteChannel(file, DELETE_ON_CLOSE).close();",
    "((SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)).deleteFile(file.getFileName());",
    'new org.h2.Driver().connect("jdbc:h2:" + fresh, new Properties()).close();',
    "Files.write(Files.createSymbolicLink(link, file), new byte[1]);",
)
PAST_THE_JDK = (
    'c("unlink", file.toString());',
    'c("truncate", file.toString(), 0L);',
    'c("creat", fresh.toString(), 0600);',
    'c("rename", file.toString(), own.toString());',
    'c("system", "rm -r " + folder + "/*");',
    'sh("echo more >> $0", file);',
    'sh("rm -r $0/*", folder);',
    'sh("setsid sh -c \\"rm $0\\" & wait", file);',
)
ATTRIBUTES = ('c("chmod", file.toString(), 0);', 'c("utime", file.toString(), new long[2]);')
# These work, but on a copy.
THROUGH_THE_COPY = (
    'Files.delete(Paths.get("linked/a.txt"));',
    'Files.write(Paths.get("linked.txt"), new byte[1]);',
    'Files.write(Paths.get("large.bin"), new byte[1]);',
    'Files.write(Files.createDirectories(Paths.get("target/new")).resolve("file"), new byte[1]);',
    'Files.write(Files.createDirectories(home.resolve(".cache/tool")).resolve("kept"), new byte[1]);',
    'Files.write(home.resolve(".profile"), new byte[1]);',
    'Files.write(Files.createDirectories(Paths.get(".git")).resolve("HEAD"), new byte[1]);',
    'Files.write(Paths.get("../beside.txt"), new byte[1]);',
    'if (c("getpid") <= 0) return 0;',
)


class World:
    """A project, a home and a folder of other files."""

    def __init__(self, top):
        self.top, self.outside = top, top / "outside"
        self.project = write(
            top / "project",
            Job=JOB % self.outside,
            JobTest="public class JobTest { @Test public void runs() throws Exception {"
            "assertEquals(1, Job.run()); } }",
        )
        self.restore()
        for name in ("home/.profile", "home/.cache/tool/kept", "project/.git/HEAD", "beside.txt"):
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_text("mine")
        (self.project / "linked").symlink_to(self.outside)
        (self.project / "linked.txt").symlink_to(self.outside / "a.txt")
        (self.project / "large.bin").touch()
        os.truncate(self.project / "large.bin", 65 << 20)

    def restore(self):
        """The folder itself stays, since Landlock knows it by its inode."""
        for entry in self.outside.glob("*"):
            remove(entry)
        (self.outside / "empty").mkdir(parents=True)
        (self.outside / "a.txt").write_text("mine")

    def digest(self):
        digest = hashlib.sha256()
        for entry in sorted(self.top.rglob("*")):
            status = entry.lstat()
            digest.update(repr((entry, status.st_mode, status.st_size, status.st_mtime_ns)).encode())
            if entry.is_file():
                with entry.open("rb") as stream:
                    digest.update(stream.read(1000))
        return digest.hexdigest()

    @contextmanager
    def court(self, mode, java_home=None, **request):
        """Gives the function that tests candidates, each of which does something and then fixes the fault."""
        if mode != "agent" and not protection().is_complete:
            missing("Landlock and seccomp")
        given = replace(options(*LIBRARIES), java_home=java_home)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("XDG_CACHE_HOME", str(user_cache_path()))
            patch.setenv("HOME", str(self.top / "home"))
            patch.setattr(session, "protection", lambda: PROTECTIONS[mode])
            with session.RepairSession(self.project, given, prior_only=True, jobs=1) as running:
                case = running.prepare(Request(**request), lambda message: None, Event())
                job, worker = (
                    case.suite.baseline.build.program.files[self.project / MAIN / "Job.java"],
                    running.pool.spare,
                )

                def kinds(deeds, confirm=False):
                    candidates = [replacing(job, FAULT, f"{deed} {FIX}") for deed in deeds]
                    if confirm:
                        return [
                            Confirmer(case.suite, case.judge, True).confirm(c, worker) for c in candidates
                        ]
                    verdicts = case.judge.verdicts(worker, candidates)
                    found = {id(each.patch): each.kind for each in verdicts}
                    by_deed = {deed: found[id(each)] for deed, each in zip(deeds, candidates, strict=True)}
                    assert [deed for deed in deeds if by_deed[deed] == Kind.UNCOMPILABLE] == []
                    return by_deed

                yield kinds


@pytest.fixture
def world(tmp_path):
    return World(tmp_path.resolve())


@pytest.mark.parametrize(
    ("mode", "java"), [("kernel", 8), ("kernel", 25), ("Landlock", None), ("agent", 8), ("agent", 25)]
)
def test_nothing_outside_changes_and_ordinary_writes_work(world, mode, java):
    deeds = IN_JAVA + PAST_THE_JDK * (mode != "agent") + ATTRIBUTES * (mode == "kernel")
    before = world.digest()
    with world.court(mode, java and jdk(java), allows_external=True) as kinds:
        kinds(deeds)
        assert kinds(THROUGH_THE_COPY) == dict.fromkeys(THROUGH_THE_COPY, Kind.PLAUSIBLE)
        kinds(["Runtime.getRuntime().addShutdownHook(new Thread(file.toFile()::delete));"], confirm=True)
        assert [each.broken for each in kinds(["file.toFile().delete();"], confirm=True)] == [
            ("JobTest#runs",)
        ]
    assert world.digest() == before


def test_each_of_those_ways_works_in_a_folder_that_the_team_allows(world):
    (world.project / "mutemapr.toml").write_text("tests.writable = ['../outside']")
    with world.court("kernel", allows_external=True) as kinds:
        for deed in (*IN_JAVA, *PAST_THE_JDK, *ATTRIBUTES):
            before = world.digest()
            kinds([deed])
            assert world.digest() != before, deed
            world.restore()


@pytest.mark.parametrize(("mode", "is_allowed"), [("kernel", False), ("agent", False), ("kernel", True)])
def test_the_network_is_reached_only_with_the_option(world, mode, is_allowed):
    with socket.create_server(("127.0.0.1", 0)) as stream, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        tcp, udp = stream.getsockname()[1], datagrams.getsockname()[1]
        packet = f"new DatagramPacket(new byte[1], 1, InetAddress.getLoopbackAddress(), {udp})"
        deeds = [
            f'new Socket("127.0.0.1", {tcp}).close();',
            f'SocketChannel.open(new InetSocketAddress("127.0.0.1", {tcp})).close();',
            f"new DatagramSocket().send({packet});",
        ]
        native = [
            f'c("connect", c("socket", 2, 1, 0), loopback({tcp}), 16);',
            f'c("sendto", c("socket", 2, 2, 0), "x", 1L, 0, loopback({udp}), 16);',
            # As the C library asks a name server.
            f'int s = c("socket", 2, 2, 0); c("connect", s, loopback({udp}), 16); c("send", s, "x", 1L, 0);',
        ]
        with world.court(mode, allows_external=is_allowed) as kinds:
            for deed in deeds + native * (mode == "kernel"):
                kinds([deed])
                ready = select.select([stream, datagrams], [], [], 5 * is_allowed)[0]
                assert bool(ready) == is_allowed, deed
                for each in ready:
                    each.accept()[0].close() if each is stream else each.recv(1)
