"""How a parent and a child talk. They are of one installation, so their messages are pickles."""

import logging
import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO, Any, BinaryIO

from mutemapr.errors import UserError

Report = Callable[[str], None]


class Cancel:
    """Stops the latest job, which still gets its answer."""


@dataclass(frozen=True)
class Progress:
    # A message, or what has been found so far.
    news: Any


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Moves them to descriptors of their own, out of reach of native libraries and further processes."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def send(stream: IO[bytes], message: object) -> None:
    with suppress(OSError):  # the other side has ended, which shows on receiving
        stream.write(pickle.dumps(message))
        stream.flush()


def received(stream: IO[bytes]) -> Iterator[object]:
    """Until the other side ends."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


def answer_jobs(
    streams: tuple[BinaryIO, BinaryIO],
    work: Callable[[Any, Callable[[Any], None], Event], object],
    after_answer: Callable[[int], None] = lambda number: None,
) -> None:
    """A child's main loop. It ends when the parent does, or closes the channel."""
    incoming, outgoing = streams
    for number, (job, cancel) in enumerate(_jobs(incoming), 1):
        try:
            answer = work(job, lambda news: send(outgoing, Progress(news)), cancel)
        except UserError as error:
            answer = UserError(str(error))
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            answer = UserError(
                f"An internal error occurred ({type(error).__name__}). The log has the details."
            )
        send(outgoing, answer)
        after_answer(number)


def _jobs(incoming: IO[bytes]) -> Iterator[tuple[object, Event]]:
    """Each with the event that cancels it."""
    waiting: SimpleQueue[tuple[object, Event] | None] = SimpleQueue()

    def listen() -> None:
        cancel = Event()
        for message in received(incoming):
            cancel.set()
            if not isinstance(message, Cancel):
                waiting.put((message, cancel := Event()))
        cancel.set()
        waiting.put(None)

    Thread(target=listen, daemon=True).start()
    return iter(waiting.get, None)
