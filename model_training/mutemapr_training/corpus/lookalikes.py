"""Recognising copies of excluded code, and fixes that the data set already has."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from mutemapr.java.syntax.source import spliced
from mutemapr_training.corpus.dataset import Sample
from mutemapr_training.corpus.text import bare, tokens, without_imports

RUN = 10  # tokens
MEMBER_SHARE = 0.5
FILE_SHARE = 0.2
NAMESAKE_SHARE = 0.05  # for a file that has the name of an excluded one
PACKAGE_SHARE = 0.2  # of its files
MIN_RUNS = 10  # anything shorter, such as a getter, looks like everything
CONTEXT_LINES = 2

Runs = NDArray[np.uint64]

# Copies drift apart first in these.
_NOISE = frozenset({b"final", b"{", b"}", b"this", b".", b"public", b"protected", b"private", b"static"})


class Excluded:
    """Code that must stay out of the data set, as the sorted hashes of its runs of tokens."""

    def __init__(self, runs: Runs) -> None:
        self.runs = runs

    @staticmethod
    def of(sources: Iterable[tuple[str, bytes]]) -> "Excluded":
        """Takes each file's path and content."""
        runs = [
            each for path, source in sources for each in (_runs(without_imports(bare(source))), _name(path))
        ]
        return Excluded(np.unique(np.concatenate([np.zeros(0, np.uint64), *runs])))

    def resembles_file(self, path: str, code: bytes) -> bool:
        """A copied class often keeps its look after one of its methods has lost it."""
        least = NAMESAKE_SHARE if self._share(_name(path)) else FILE_SHARE
        return self._code_share(without_imports(code)) >= least

    def resembles_member(self, code: bytes) -> bool:
        return self._code_share(code) >= MEMBER_SHARE

    def _code_share(self, code: bytes) -> float:
        runs = np.unique(_runs(code))
        return self._share(runs) if len(runs) >= MIN_RUNS else 0.0

    def _share(self, runs: Runs) -> float:
        if not len(self.runs):
            return 0.0
        return float(np.mean(self.runs[np.searchsorted(self.runs, runs) % len(self.runs)] == runs))


class CopiedPackages:
    """A package is mostly copied whole, and then some of its files drift beyond recognition."""

    def __init__(self) -> None:
        self._files: dict[str, dict[str, bool]] = defaultdict(dict)

    def note(self, path: str, is_copy: bool) -> None:
        files = self._files[PurePosixPath(path).parent.name]
        name = PurePosixPath(path).name
        files[name] = files.get(name, False) or is_copy

    def __contains__(self, path: str) -> bool:
        files = self._files[PurePosixPath(path).parent.name]
        return files[PurePosixPath(path).name] or sum(files.values()) >= PACKAGE_SHARE * len(files)


def fingerprint(sample: Sample) -> bytes:
    """Equal for the same change amid the same lines, whatever the file, branch or repository."""
    code = sample.text.encode()
    splices = [splice for fault in sample.faults for splice in fault.splices]
    fixed = spliced(code, splices)
    start, tail = min(s.start for s in splices), len(code) - max(s.end for s in splices)
    before = b"\n".join(code[:start].rsplit(b"\n", CONTEXT_LINES + 1)[-CONTEXT_LINES - 1 :])
    after = b"\n".join(code[len(code) - tail :].split(b"\n", CONTEXT_LINES + 1)[: CONTEXT_LINES + 1])
    versions = (before + version[start : len(version) - tail] + after for version in (code, fixed))
    return hashlib.sha1(b" ".join(tokens(b" ".join(versions)))).digest()


def _name(path: str) -> Runs:
    return np.array([zlib.crc32(PurePosixPath(path).name.encode())], np.uint64)


def _runs(code: bytes) -> Runs:
    hashes = np.array([zlib.crc32(token) for token in tokens(code) if token not in _NOISE], np.uint64)
    count = max(len(hashes) - RUN + 1, 0)
    runs = np.zeros(count, np.uint64)
    for offset in range(RUN):
        runs = runs * np.uint64(1_099_511_628_211) + hashes[offset : offset + count]
    return runs
