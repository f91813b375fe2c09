"""What passes between the server and a repair process, which is always of the same installation."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mutemapr.errors import UserError
from mutemapr.project.description import ProjectOptions
from mutemapr.repair.request import Request
from mutemapr.repair.result import Result


@dataclass(frozen=True)
class Setup:
    """The workers stay warm for as long as this stays the same."""

    root: Path
    options: ProjectOptions
    model: Path | None


@dataclass(frozen=True)
class Job:
    setup: Setup
    request: Request


class Cancel:
    """Stops the latest job, which still gets its answer."""


# A job is answered by any number of progress texts, and then a result or an error.
Message = Job | Cancel | str | Result | UserError


def send(stream: IO[bytes], message: Message) -> None:
    with suppress(OSError):  # the other side has ended, which shows on receiving
        stream.write(pickle.dumps(message))
        stream.flush()


def received(stream: IO[bytes]) -> Iterator[Message]:
    """Until the other side ends."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)
