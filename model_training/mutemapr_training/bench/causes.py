"""Why the first fix of a bug is not a correct one."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cache

from tree_sitter import Node

from mutemapr.java.index import Index, SourceFolders, source_root
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax import parse
from mutemapr.jvm.signatures import library_sources
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.recognition import recognise_fix
from mutemapr_training.bench.bug import Bug
from mutemapr_training.bench.comparison import text_before, texts_after
from mutemapr_training.corpus.changes import changes_between
from mutemapr_training.corpus.text import bare


class Cause(StrEnum):
    NOT_BUILT = "does not build"
    NOT_FAILING = "no test fails"
    NOT_EXPRESSIBLE = "fix not expressible"
    NOT_LOCATED = "fault not located"
    NOT_REACHED = "not reached in time"
    WRONG_FIRST = "wrong fix ranked first"


def cause_of(bug: Bug, outcome: str, fault_rank: int | None, correct_rank: int | None) -> Cause | None:
    """The earliest stage at which the repair could not have succeeded."""
    if correct_rank:
        return Cause.WRONG_FIRST if correct_rank > 1 else None
    if outcome in ("error", "already-passing"):
        return Cause.NOT_BUILT if outcome == "error" else Cause.NOT_FAILING
    right = (file.read_bytes() for file in (bug.reference, *bug.equivalents))
    if not any(all(derivations(bug, diff)) for diff in right):
        return Cause.NOT_EXPRESSIBLE
    if fault_rank is None:
        return Cause.NOT_LOCATED
    return Cause.WRONG_FIRST if outcome == "plausible" else Cause.NOT_REACHED


def derivations(bug: Bug, diff: bytes) -> Iterator[tuple[Node, Derivation] | None]:
    """For each statement that the diff changes, the one edit that does the same, if there is one."""
    for name, after in texts_after(bug, diff).items():
        before = bare(text_before(bug, name).encode()).decode()
        folders = SourceFolders([source_root(bug.project / name, before)], bug.encoding)
        snapshot = Snapshot(before, Index([folders], parent=_jdk()))
        for change in changes_between(snapshot.root, parse(bare(after.encode())).root_node):
            offset = change.statement.start_byte if change.statement else -1
            yield recognise_fix(snapshot, offset, change.splices) if change.member else None


@cache
def _jdk() -> Index:
    return Index(library_sources())
