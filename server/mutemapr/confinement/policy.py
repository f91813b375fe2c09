"""Answers the system calls that seccomp holds, and tells the worker of them through a journal.

It guards against accidents. A program could still change an argument after we have read it, but Landlock
would refuse a write all the same.
"""

import contextlib
import errno
import os
import re
import socket
import struct
from collections.abc import Iterator, Sequence
from ipaddress import ip_address
from pathlib import Path

from mutemapr.confinement import syscalls
from mutemapr.confinement.landlock import DEVICES
from mutemapr.confinement.seccomp import HeldCall
from mutemapr.confinement.shadow import unfold
from mutemapr.confinement.syscalls import Operand

WRITING = (*syscalls.OPENING, *syscalls.CREATING, *syscalls.REMOVING, *syscalls.MOVING, *syscalls.CHANGING)
SENDING = (syscalls.CONNECT, syscalls.SENDTO, syscalls.SENDMSG, syscalls.SENDMMSG)
# Mockito and the like attach to their own JVM through a socket, whose place is fixed in the JDK.
ATTACH_FOLDER = Path("/tmp")

_ATTACH_SOCKET = re.compile(rf"{ATTACH_FOLDER}/\.java_pid\d+(\.tmp)?")
# Each JVM that a test starts tries to write there, and does as well without.
_JVM_COUNTERS = f"{ATTACH_FOLDER}/hsperfdata_"
_OWN_PROCESS = re.compile(r"^(/proc/self|/proc/thread-self|/dev(?=/fd/))(?=/)")
_AT_WORKING_FOLDER, _AT_NO_FOLLOW = 0xFFFFFF9C, 0x100
_LONGEST_PATH, _LONGEST_ADDRESS = 4096, 128
_SIZE_OF_MESSAGE_HEADER = 64


class Policy:
    def __init__(self, scratch: Path, allowed: Sequence[Path], journal: Path) -> None:
        self._scratch = scratch
        self._writable = (scratch, *allowed, *DEVICES, Path("/proc"))
        self._journal = journal.open("ab", buffering=0)

    def answer(self, held: HeldCall) -> int | None:
        """As `Listener.answer` takes it."""
        if held.syscall in SENDING:
            if all(map(self._stays_inside, _addresses(held))):
                return None
            self._note("network")
            return errno.EACCES
        paths = list(_paths(held))
        if paths and all(_ATTACH_SOCKET.fullmatch(str(path)) for path, _ in paths):
            return _for_attaching(held, [path for path, _ in paths])
        for path, follows in paths:
            real = _real(path, follows)
            exists = os.path.lexists(real)
            if held.syscall in syscalls.CREATING and exists:
                if real.is_dir() and self._outward_link(real, follows=True):
                    unfold(real)  # Java 8's `createDirectories` takes no link for a folder
                return errno.EEXIST
            if held.syscall in syscalls.REMOVING and not exists:
                return errno.ENOENT
            while not self._is_writable(real) and (link := self._outward_link(path, follows)):
                unfold(link)
                real = _real(path, follows)
            if not self._is_writable(real):
                os.lstat(f"{real.parent}/.")  # a missing folder is the error that tests expect
                if _could_write(real) and not str(real).startswith(_JVM_COUNTERS):
                    self._note("refused", real)
                return errno.EACCES
            if not real.is_relative_to("/proc") and real not in DEVICES:
                self._note("wrote", real)
        return None

    def _is_writable(self, real: Path) -> bool:
        return any(map(real.is_relative_to, self._writable))

    def _outward_link(self, path: Path, follows: bool) -> Path | None:
        for step in (*reversed(path.parents), *([path] if follows else [])):
            entry = _real(step, follows=False)
            if entry.is_relative_to(self._scratch) and not self._is_writable(_real(entry, follows=True)):
                return entry
        return None

    def _stays_inside(self, address: bytes) -> bool:
        """Whether it leads to the kernel or to a confined process, as Gradle's daemon and workers are."""
        family = int.from_bytes(address[:2], "little")
        if family == socket.AF_UNIX:
            name = os.fsdecode(address[2:].partition(b"\0")[0])
            path = Path(os.path.realpath(name)) if name.startswith("/") else None
            # The C library looks for nscd, which looks up names. Where that is absent, nothing is refused.
            return path is not None and (
                not path.exists() or path.is_relative_to(self._scratch) or _is_own_attach_socket(name)
            )
        if family in (socket.AF_INET, socket.AF_INET6):
            host = ip_address(address[4:8] if family == socket.AF_INET else address[8:24])
            host = getattr(host, "ipv4_mapped", None) or host
            return (host.is_loopback or host.is_unspecified) and int.from_bytes(address[2:4]) in _own_ports()
        return family in (socket.AF_UNSPEC, socket.AF_NETLINK)

    def _note(self, event: str, path: Path | str = "") -> None:
        self._journal.write(os.fsencode(f"{event} {path}\0"))


def _paths(held: HeldCall) -> Iterator[tuple[Path, bool]]:
    """Each with whether a link at its end is followed."""
    if held.syscall is syscalls.BIND:
        address = _address(held, *held.arguments[1:3])
        name = address[2:].partition(b"\0")[0]
        if name and int.from_bytes(address[:2], "little") == socket.AF_UNIX:
            yield Path(f"/proc/{held.thread}/cwd", os.fsdecode(name)), False
    flags = 0 if held.syscall.flags is None else held.arguments[held.syscall.flags]
    no_follow = flags & (os.O_NOFOLLOW | os.O_EXCL if held.syscall in syscalls.OPENING else _AT_NO_FOLLOW)
    for operand in held.syscall.operands:
        name = _name(held, operand)
        start = _AT_WORKING_FOLDER if operand.start is None else held.arguments[operand.start] & 0xFFFFFFFF
        base = "cwd" if start == _AT_WORKING_FOLDER else f"fd/{start}"
        path = Path(f"/proc/{held.thread}", base, _OWN_PROCESS.sub(f"/proc/{held.thread}", os.fsdecode(name)))
        yield path, not name or (operand.follows and not no_follow)


def _name(held: HeldCall, operand: Operand) -> bytes:
    address = 0 if operand.path is None else held.arguments[operand.path]
    return held.read(address, _LONGEST_PATH).partition(b"\0")[0] if address else b""


def _real(path: Path, follows: bool) -> Path:
    if follows or path.name == "..":
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)


def _could_write(real: Path) -> bool:
    """Else it fails in the user's own build too, and we have refused nothing."""
    return os.access(real, os.W_OK) or os.access(real.parent, os.W_OK)


def _for_attaching(held: HeldCall, paths: Sequence[Path]) -> int | None:
    """Landlock could allow these only together with the removal of every file in that folder."""
    if not all(_is_own_attach_socket(str(path)) for path in paths):
        return errno.EACCES
    if held.syscall in syscalls.MOVING:
        paths[0].rename(paths[1])
    elif held.syscall in syscalls.REMOVING:
        paths[0].unlink()
    else:
        return None
    return 0


def descendants() -> list[int]:
    import psutil  # late, since it is slow to load and most runs never ask

    return [each.pid for each in psutil.Process().children(recursive=True)]


def _is_own_attach_socket(name: str) -> bool:
    return name.removesuffix(".tmp") in {f"{ATTACH_FOLDER}/.java_pid{each}" for each in descendants()}


def _own_ports() -> set[int]:
    import psutil

    ports: set[int] = set()
    for process in descendants():
        with contextlib.suppress(psutil.Error):  # it has ended
            sockets = psutil.Process(process).net_connections()
            ports.update(each.laddr.port for each in sockets if each.laddr and not each.raddr)
    return ports


def _addresses(held: HeldCall) -> Iterator[bytes]:
    if held.syscall is syscalls.CONNECT:
        yield _address(held, *held.arguments[1:3])
    elif held.syscall is syscalls.SENDTO:
        yield _address(held, *held.arguments[4:6])
    else:
        count = held.arguments[2] if held.syscall is syscalls.SENDMMSG else 1
        for at in range(count):
            header = held.read(held.arguments[1] + at * _SIZE_OF_MESSAGE_HEADER, 12)
            yield _address(held, *struct.unpack("QI", header))


def _address(held: HeldCall, pointer: int, length: int) -> bytes:
    return held.read(pointer, min(length & 0xFFFFFFFF, _LONGEST_ADDRESS)) if pointer else b""
