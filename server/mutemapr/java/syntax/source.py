"""Source text and changes to it. Offsets count bytes of the UTF-8 text."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mutemapr.errors import UserError

MAX_BYTES = 5_000_000


@dataclass(frozen=True, order=True)
class Splice:
    """Puts `text` in place of the bytes from `start` up to `end`."""

    start: int
    end: int
    text: str


def spliced(data: bytes, splices: Iterable[Splice]) -> bytes:
    """Applies splices that are all relative to `data`. Insertions at one offset keep their order."""
    pieces = []
    done = 0
    for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        if not done <= splice.start <= splice.end <= len(data):
            raise ValueError(f"{splice} overlaps another splice or lies outside the text")
        pieces += [data[done : splice.start], splice.text.encode()]
        done = splice.end
    return b"".join([*pieces, data[done:]])


def read_source(path: Path, encoding: str = "utf-8") -> str:
    """Keeps the byte order mark and the line ends, so that encoding the text gives the file back."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
        return path.read_bytes().decode(encoding)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except LookupError as error:
        raise UserError(f"Unknown encoding {encoding!r}. Give a known one with --encoding.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path} is not valid {encoding} at line {line}. Name the file's encoding with --encoding."
        ) from error
