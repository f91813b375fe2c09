"""Source text and changes to it. Offsets count bytes of the UTF-8 text."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path

import numpy as np

from mutemapr.errors import UserError
from mutemapr.java.syntax.lines import Lines

MAX_BYTES = 5_000_000

_BLANKS = re.compile(
    rb'("""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\r\n])*"|\'(?:\\.|[^\'\\\r\n])*\')|\s+', re.DOTALL
)


@dataclass(frozen=True, order=True, slots=True)
class Splice:
    """Puts `text` in place of the bytes from `start` up to `end`."""

    start: int
    end: int
    text: str

    @property
    def growth(self) -> int:
        return len(self.text.encode()) - (self.end - self.start)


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


def spliced_part(data: bytes, start: int, end: int, splices: Iterable[Splice]) -> bytes:
    """Those bytes of `data`, with splices that lie within them."""
    return spliced(data[start:end], (Splice(s.start - start, s.end - start, s.text) for s in splices))


def moved(offset: int, splices: Iterable[Splice]) -> int:
    """Where the byte at that offset is once the splices are applied."""
    return offset + sum(each.growth for each in splices if each.end <= offset)


def rebased(
    data: bytes, earlier: Sequence[Splice], later: Sequence[Splice]
) -> tuple[tuple[Splice, ...], set[Splice]]:
    """The later splices relative to `data`, and the earlier ones that they have taken in by touching them."""
    spans: list[tuple[int, int, Splice, bool]] = [(each.start, each.end, each, True) for each in later]
    shift = 0
    for each in earlier:
        spans.append((each.start + shift, each.end + shift + each.growth, each, False))
        shift += each.growth
    clusters: list[list[tuple[int, int, Splice, bool]]] = []
    for span in sorted(spans, key=lambda span: span[:2]):
        if not clusters or span[0] > max(end for _, end, _, _ in clusters[-1]):
            clusters.append([])
        clusters[-1].append(span)

    edited = spliced(data, earlier)
    result, absorbed, shift = [], set(), 0
    for cluster in clusters:
        start, end = cluster[0][0], max(span[1] for span in cluster)
        old = [splice for _, _, splice, is_later in cluster if not is_later]
        new = [Splice(s.start - start, s.end - start, s.text) for _, _, s, is_later in cluster if is_later]
        growth = sum(each.growth for each in old)
        if new:
            result.append(
                Splice(start - shift, end - shift - growth, spliced(edited[start:end], new).decode())
            )
            absorbed.update(old)
        shift += growth
    return tuple(result), absorbed


def is_import(splice: Splice) -> bool:
    """Whether it adds one, and does nothing else."""
    return splice.start == splice.end and re.fullmatch(r"\s*import [\w$.]+;\s*", splice.text) is not None


def clashes(splice: Splice, others: Iterable[Splice]) -> bool:
    return any(splice.start <= other.end and other.start <= splice.end for other in others)


def difference(old: bytes, new: bytes) -> Splice:
    """One splice, of whole characters, that turns `old` into `new`."""
    before, after = np.frombuffer(old, np.uint8), np.frombuffer(new, np.uint8)
    start = _common_length(before, after)
    while _is_inside_character(new, start):
        start -= 1
    tail = _common_length(before[start:][::-1], after[start:][::-1])
    while _is_inside_character(new, len(new) - tail):
        tail -= 1
    return Splice(start, len(old) - tail, new[start : len(new) - tail].decode())


def _common_length(first: np.ndarray, second: np.ndarray) -> int:
    length = min(len(first), len(second))
    return int(np.append(first[:length] != second[:length], True).argmax())


def _is_inside_character(data: bytes, offset: int) -> bool:
    return offset < len(data) and data[offset] & 0xC0 == 0x80


def without_blanks(code: bytes) -> bytes:
    """But for those in literals."""
    return b"".join(filter(None, _BLANKS.split(code)) if b'"' in code or b"'" in code else code.split())


def digest(data: bytes) -> int:
    """Unlike `hash`, it is the same in every process."""
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())


def source_text(data: bytes, encoding: str) -> str:
    """Like javac, it goes on past a stray byte. The byte order mark and the line ends stay."""
    try:
        return data.decode(encoding, errors="replace")
    except LookupError as error:
        raise UserError(f"Unknown encoding {encoding!r}. Give a known one with --encoding.") from error


def read_source(path: Path, encoding: str = "utf-8") -> str:
    """For a file that is to be edited, and so must hold no stray byte."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    text = source_text(data, encoding)
    if "\ufffd" in text and (again := text.encode(encoding, errors="replace")) != data:
        line = Lines(data).line_of(len(commonprefix([data, again])))  # noqa: RUF071 - bytes, not paths
        raise UserError(
            f"{path} is not valid {encoding} at line {line}. Name the file's encoding with --encoding."
        )
    return text
