"""The program that starts a command under Landlock and seccomp, and answers for it until it ends.

It is a process of its own, so that a held system call never waits for the search's interpreter lock.
"""

import contextlib
import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

from mutemapr.confinement import landlock, libc, syscalls
from mutemapr.confinement.policy import ATTACH_FOLDER, SENDING, WRITING, Policy, descendants
from mutemapr.confinement.seccomp import Listener


def main(settings: dict[str, Any], command: list[str]) -> int:
    scratch, allowed = Path(settings["scratch"]), [Path(each) for each in settings["allowed"]]
    listeners: SimpleQueue[Listener] = SimpleQueue()
    # Both mechanisms confine one thread and what it starts, so this one is free if it starts first.
    policy = Policy(scratch, allowed, Path(settings["journal"]))
    Thread(target=lambda: _serve(listeners.get(), policy), daemon=True).start()
    libc.adopt_orphans()
    libc.give_up_privileges()
    if settings["usesLandlock"]:
        landlock.restrict([scratch, *allowed], [ATTACH_FOLDER] * settings["usesSeccomp"])
    if settings["usesSeccomp"]:
        listeners.put(Listener([*WRITING, syscalls.BIND, *(() if settings["hasNetwork"] else SENDING)]))
    try:
        status = subprocess.call(command, env=os.environ | settings["environment"])
    except OSError as error:
        sys.exit(f"{command[0]} cannot be started: {error.strerror}.")
    for process in descendants():
        with contextlib.suppress(OSError):
            os.kill(process, signal.SIGKILL)
    return status


def _serve(listener: Listener, policy: Policy) -> None:
    while True:
        with contextlib.suppress(OSError):  # a signal took the call back
            held = listener.receive()
            try:
                listener.answer(held, policy.answer(held))
            except Exception as error:  # what cannot be judged is refused, and never left waiting
                listener.answer(held, getattr(error, "errno", None) or errno.EACCES)


if __name__ == "__main__":
    sys.exit(main(json.loads(Path(sys.argv[1]).read_bytes()), sys.argv[2:]))
