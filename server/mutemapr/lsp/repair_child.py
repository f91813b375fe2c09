"""The program that a repair process runs. It ends, with its JVMs, when its standard input does."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import groupby
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO

import psutil

from mutemapr.errors import UserError
from mutemapr.lsp.channel import take_standard_streams
from mutemapr.lsp.repair_messages import Job, received, send
from mutemapr.repair.session import RepairSession


def main() -> None:
    incoming, outgoing = take_standard_streams()
    _yield_to_the_editor()
    answer = partial(send, outgoing)
    for setup, jobs in groupby(_jobs(incoming), key=lambda each: each[0].setup):
        with ExitStack() as stack:
            session = None
            for job, cancel in jobs:
                try:
                    session = session or stack.enter_context(
                        RepairSession(setup.root, setup.options, setup.model)
                    )
                    answer(session.repair(job.request, progress=answer, cancel=cancel))
                except UserError as error:
                    answer(UserError(str(error)))


def _jobs(incoming: IO[bytes]) -> Iterator[tuple[Job, Event]]:
    """Each with the event that cancels it."""
    waiting: SimpleQueue[tuple[Job, Event] | None] = SimpleQueue()

    def listen() -> None:
        cancel = Event()
        for message in received(incoming):
            cancel.set()
            if isinstance(message, Job):
                waiting.put((message, cancel := Event()))
        cancel.set()
        waiting.put(None)

    Thread(target=listen, daemon=True).start()
    return iter(waiting.get, None)


def _yield_to_the_editor() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)


if __name__ == "__main__":
    main()
