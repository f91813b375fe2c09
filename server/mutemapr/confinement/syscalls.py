"""The system calls that write or reach the network, and where their arguments are."""

from typing import NamedTuple

# For each machine, the kernel's id of it, and the number of `seccomp`.
MACHINES = {"x86_64": (0xC000003E, 317), "aarch64": (0xC00000B7, 277)}


class Operand(NamedTuple):
    """The positions of a path, and of the descriptor that it starts at. Either may be absent."""

    path: int | None
    start: int | None = None
    # Whether a link at its end is followed, unless the `flags` say otherwise.
    follows: bool = False


class Syscall(NamedTuple):
    name: str
    # In the order of `MACHINES`.
    numbers: tuple[int | None, int | None]
    operands: tuple[Operand, ...] = ()
    flags: int | None = None


_ENTRY, _ENTRY_AT = (Operand(0),), (Operand(1, 0),)
_FILE, _FILE_AT = (Operand(0, follows=True),), (Operand(1, 0, follows=True),)
_DESCRIPTOR = (Operand(None, 0),)
_TWO, _TWO_AT = (Operand(0), Operand(1)), (Operand(1, 0), Operand(3, 2))

OPENING = (Syscall("open", (2, None), _FILE, 1), Syscall("openat", (257, 56), _FILE_AT, 2))
CREATING = (
    Syscall("mkdir", (83, None), _ENTRY),
    Syscall("mkdirat", (258, 34), _ENTRY_AT),
    Syscall("mknod", (133, None), _ENTRY),
    Syscall("mknodat", (259, 33), _ENTRY_AT),
    Syscall("symlink", (88, None), (Operand(1),)),
    Syscall("symlinkat", (266, 36), (Operand(2, 1),)),
)
REMOVING = (
    Syscall("rmdir", (84, None), _ENTRY),
    Syscall("unlink", (87, None), _ENTRY),
    Syscall("unlinkat", (263, 35), _ENTRY_AT),
)
MOVING = (
    Syscall("rename", (82, None), _TWO),
    Syscall("renameat", (264, 38), _TWO_AT),
    Syscall("renameat2", (316, 276), _TWO_AT),
)
CHANGING = (
    Syscall("creat", (85, None), _FILE),
    Syscall("truncate", (76, 45), _FILE),
    Syscall("link", (86, None), _TWO),
    Syscall("linkat", (265, 37), _TWO_AT),
    # Landlock leaves these alone.
    Syscall("chmod", (90, None), _FILE),
    Syscall("fchmod", (91, 52), _DESCRIPTOR),
    Syscall("fchmodat", (268, 53), _FILE_AT),
    Syscall("chown", (92, None), _FILE),
    Syscall("fchown", (93, 55), _DESCRIPTOR),
    Syscall("lchown", (94, None), _ENTRY),
    Syscall("fchownat", (260, 54), _FILE_AT, 4),
    Syscall("utime", (132, None), _FILE),
    Syscall("utimes", (235, None), _FILE),
    Syscall("futimesat", (261, None), _FILE_AT),
    Syscall("utimensat", (280, 88), _FILE_AT, 3),
    Syscall("setxattr", (188, 5), _FILE),
    Syscall("lsetxattr", (189, 6), _ENTRY),
    Syscall("fsetxattr", (190, 7), _DESCRIPTOR),
    Syscall("removexattr", (197, 14), _FILE),
    Syscall("lremovexattr", (198, 15), _ENTRY),
    Syscall("fremovexattr", (199, 16), _DESCRIPTOR),
)
BIND = Syscall("bind", (49, 200))
CONNECT = Syscall("connect", (42, 203))
SENDTO = Syscall("sendto", (44, 206))
SENDMSG = Syscall("sendmsg", (46, 211))
SENDMMSG = Syscall("sendmmsg", (307, 269))
# Newer ways to do the same. Told that the kernel lacks them, programs use the older ones.
WITHHELD = (
    Syscall("io_uring_setup", (425, 425)),
    Syscall("openat2", (437, 437)),
    Syscall("fchmodat2", (452, 452)),
    Syscall("setxattrat", (463, 463)),
    Syscall("removexattrat", (466, 466)),
    Syscall("file_setattr", (469, 469)),
)
