"""Landlock, with which the kernel refuses a thread and all that it starts any write outside some folders."""

import os
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

from mutemapr.confinement.libc import call

DEVICES = tuple(Path("/dev", name) for name in ("null", "zero", "full", "random", "urandom", "tty", "ptmx"))

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1
_WRITE_FILE, _MAKE_SOCKET, _TRUNCATE = 1 << 1, 1 << 9, 1 << 14
_REMOVE_MAKE_AND_MOVE = (1 << 14) - (1 << 4)
_SIGNALS = 1 << 1
# The versions of the interface that brought these.
_MOVING, _TRUNCATING, _SCOPES = 2, 3, 6


def is_available() -> bool:
    """The first version lets no file move between folders, which ordinary tests do."""
    return _version() >= _MOVING


def restrict(writable: Iterable[Path], sockets_in: Iterable[Path] = ()) -> None:
    version = _version()
    on_files = _WRITE_FILE | _TRUNCATE * (version >= _TRUNCATING)
    everything = on_files | _REMOVE_MAKE_AND_MOVE
    attributes = struct.pack("QQQ", everything, 0, _SIGNALS * (version >= _SCOPES))
    ruleset = call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    rules = [(path, everything if path.is_dir() else on_files) for path in (*writable, *DEVICES)]
    for path, rights in (*rules, *((folder, _MAKE_SOCKET) for folder in sockets_in)):
        if path.exists():
            handle = os.open(path, os.O_PATH)
            call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
            os.close(handle)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _version() -> int:
    try:
        return call("syscall", _CREATE_RULESET, None, 0, 1) if sys.platform == "linux" else 0
    except OSError:
        return 0
