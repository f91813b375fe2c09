"""seccomp, with which the kernel holds chosen system calls until a supervisor has answered."""

import ctypes
import errno
import fcntl
import os
import struct
from collections.abc import Iterable
from dataclasses import dataclass

from mutemapr.confinement.libc import call
from mutemapr.confinement.syscalls import MACHINES, OPENING, SENDTO, WITHHELD, Syscall

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _MACHINE, _ARGUMENTS = 0, 4, 16
_ALLOW, _HOLD, _UNKNOWN = 0x7FFF0000, 0x7FC00000, 0x00050000 | errno.ENOSYS
_SET_FILTER, _KEEP_SPECULATION, _NEW_LISTENER = 1, 4, 8
_RECEIVE, _SEND, _GO_ON = 0xC0502100, 0xC0182101, 1
_NOTIFICATION = struct.Struct("QIIiIQ6Q")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Calls that are held only if one of these bits is set in an argument: a write, or the length of an address.
_CONDITIONS = {**{each: (each.flags or 0, _WRITING) for each in OPENING}, SENDTO: (5, 0xFFFFFFFF)}


@dataclass(frozen=True)
class HeldCall:
    id: int
    thread: int
    syscall: Syscall
    arguments: tuple[int, ...]

    def read(self, address: int, size: int) -> bytes:
        """From the caller's memory. Less, where that ends."""
        memory = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, address)
        finally:
            os.close(memory)


class Listener:
    """Making one puts the calling thread, and all that it starts, under a filter."""

    def __init__(self, held: Iterable[Syscall]) -> None:
        self._held = _by_number(held)
        machine, seccomp = MACHINES[os.uname().machine]
        code = [(_LOAD, 0, 0, _MACHINE), (_IF_EQUAL, 1, 0, machine), (_RETURN, 0, 0, _UNKNOWN)]
        code.append((_LOAD, 0, 0, _NUMBER))
        for number in _by_number(WITHHELD):
            code += [(_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, _UNKNOWN)]
        for number, syscall in self._held.items():
            action = [(_RETURN, 0, 0, _HOLD)]
            if syscall in _CONDITIONS:
                position, bits = _CONDITIONS[syscall]
                test = [(_LOAD, 0, 0, _ARGUMENTS + 8 * position), (_IF_ANY_BIT, 0, 1, bits)]
                action = [*test, *action, (_RETURN, 0, 0, _ALLOW)]
            code += [(_IF_EQUAL, 0, len(action), number), *action]
        code.append((_RETURN, 0, 0, _ALLOW))
        instructions = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in code))
        program = struct.pack("HP", len(code), ctypes.addressof(instructions))
        self._handle = call("syscall", seccomp, _SET_FILTER, _KEEP_SPECULATION | _NEW_LISTENER, program)

    def receive(self) -> HeldCall:
        buffer = bytearray(_NOTIFICATION.size)
        fcntl.ioctl(self._handle, _RECEIVE, buffer)
        key, thread, _, number, _, _, *arguments = _NOTIFICATION.unpack(buffer)
        return HeldCall(key, thread, self._held[number], tuple(arguments))

    def answer(self, held: HeldCall, error: int | None) -> None:
        """With None the call goes on. Else it is not made, and ends with that error; 0 is success."""
        fcntl.ioctl(
            self._handle, _SEND, struct.pack("QqiI", held.id, 0, -(error or 0), _GO_ON * (error is None))
        )


def _by_number(syscalls: Iterable[Syscall]) -> dict[int, Syscall]:
    column = list(MACHINES).index(os.uname().machine)
    return {number: each for each in syscalls if (number := each.numbers[column]) is not None}
