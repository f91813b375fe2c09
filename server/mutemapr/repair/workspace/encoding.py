"""Between a file's bytes and its text, such that an edit changes no other byte."""

from collections.abc import Sequence
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.java.syntax.source import Splice, source_text, spliced


def decoded(path: Path, encoding: str) -> tuple[str, bytes | None]:
    """With the file's bytes, unless encoding the text gives them back."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    text = source_text(data, encoding)
    return text, None if text.encode(encoding, errors="replace") == data else data


def can_be_kept(irregular: bytes, text: str, encoding: str) -> bool:
    """Whether it is valid, and differs only in forms of the same length, as MS932 has them."""
    return "\ufffd" not in text and len(text.encode(encoding, errors="replace")) == len(irregular)


def saved(
    text: str, splices: Sequence[Splice], encoding: str, irregular: bytes | None, errors: str = "strict"
) -> bytes:
    data = text.encode()
    if irregular is None:
        return spliced(data, splices).decode().encode(encoding, errors)
    result, mark = bytearray(irregular), len("".encode(encoding))
    for splice in reversed(splices):
        start, end = (len(data[:at].decode().encode(encoding)) for at in (splice.start, splice.end))
        result[start:end] = splice.text.encode(encoding, errors)[mark:]
    return bytes(result)
