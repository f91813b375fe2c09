"""Where the lines of a text start. They end at LF, CR or CRLF only, as in Java, LSP and SARIF."""

import re
from bisect import bisect_right
from itertools import accumulate

_LONE_RETURN = re.compile(rb"\r(?!\n)")


class Lines:
    """Offsets count bytes, and lines count from 1. After a last line end comes one more, empty line."""

    def __init__(self, data: bytes) -> None:
        self.starts = [0, *accumulate(map(len, (data + b" ").splitlines(keepends=True)[:-1]))]
        self._size = len(data)

    def __len__(self) -> int:
        return len(self.starts)

    def line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset)

    def span(self, line: int) -> tuple[int, int]:
        """With its line end. Empty for a line that the text does not have."""
        if not 1 <= line <= len(self):
            return self._size, self._size
        return self.starts[line - 1], self.starts[line] if line < len(self) else self._size


def line_end_of(data: bytes) -> str:
    return "\r\n" if b"\r\n" in data else "\r" if b"\r" in data else "\n"


def with_line_feeds(data: bytes) -> bytes:
    """For what knows no line that ends at CR alone. Offsets stay as they are."""
    return _LONE_RETURN.sub(b"\n", data) if b"\r" in data else data
