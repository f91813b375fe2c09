"""System calls that Python does not wrap."""

import ctypes
import os

_NO_NEW_PRIVILEGES = 38
_CHILD_SUBREAPER = 36


def call(function: str, *arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def give_up_privileges() -> None:
    """The kernel lets a thread confine itself without root only after this."""
    call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)


def adopt_orphans() -> None:
    """So that a daemon stays our descendant, which we may inspect and end."""
    call("prctl", _CHILD_SUBREAPER, 1, 0, 0, 0)
