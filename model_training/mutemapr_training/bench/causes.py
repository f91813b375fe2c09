"""Why the first fix of a bug is not a correct one."""

from enum import StrEnum
from functools import cache

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import parse
from mutemapr.java.types.index import Index, SourceFolders, source_root
from mutemapr.jvm.signatures import library_sources
from mutemapr.templates.recognition import recognise_fix
from mutemapr_training.bench.bug import Bug
from mutemapr_training.bench.comparison import text_before, texts_after
from mutemapr_training.bench.traces import Story
from mutemapr_training.corpus.changes import changes_between
from mutemapr_training.corpus.fixes import fault_of
from mutemapr_training.corpus.text import bare


class Cause(StrEnum):
    NOT_BUILT = "does not build"
    NOT_FAILING = "no test fails"
    NOT_EXPRESSIBLE = "fix not expressible"
    NOT_LOCATED = "fault not located"
    NOT_REACHED = "not reached in time"
    REJECTED = "right fix rejected"
    WRONG_FIRST = "wrong fix ranked first"


def cause_of(
    bug: Bug, outcome: str, correct_rank: int | None, is_located: bool, story: Story
) -> Cause | None:
    """The earliest stage at which the repair could not have succeeded."""
    if correct_rank:
        return Cause.WRONG_FIRST if correct_rank > 1 else None
    if outcome in ("error", "already-passing"):
        return Cause.NOT_BUILT if outcome == "error" else Cause.NOT_FAILING
    right = (file.read_bytes() for file in (bug.reference, *bug.equivalents))
    if story.was_tested:
        if not story.has_held:
            return Cause.REJECTED
    elif not any(_is_expressible(bug, diff) for diff in right):
        return Cause.NOT_EXPRESSIBLE
    elif not is_located:
        return Cause.NOT_LOCATED
    return Cause.WRONG_FIRST if outcome == "plausible" else Cause.NOT_REACHED


def _is_expressible(bug: Bug, diff: bytes) -> bool:
    """Whether the diff changes only statements: in each file by one edit, or each by one of its own."""
    for name, after in texts_after(bug, diff).items():
        before = bare(text_before(bug, name).encode()).decode()
        folders = SourceFolders([source_root(bug.project / name, before)], bug.encoding)
        snapshot = Snapshot(before, Index([folders], parent=_jdk()))
        changes = changes_between(snapshot.root, parse(bare(after.encode())).root_node)
        if not all(each.member for each in changes):
            return False
        faults = list(map(fault_of, changes))
        if not all(recognise_fix(snapshot, each.statement, each.splices) for each in faults):
            splices = sorted(splice for each in faults for splice in each.splices)
            if not recognise_fix(snapshot, faults[0].statement, splices):
                return False
    return True


@cache
def _jdk() -> Index:
    return Index(library_sources())
