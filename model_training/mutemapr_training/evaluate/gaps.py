"""Why real one-statement fixes are out of the edit language's reach."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from mutemapr.java.syntax.source import spliced
from mutemapr.templates.recognition import recognise_fix
from mutemapr.templates.tokens import tokens
from mutemapr_training.corpus.dataset import Sample, snapshot_of
from mutemapr_training.train.slices import Slice

RECENT = datetime(2020, 1, 1, tzinfo=UTC)
EXPRESSIBLE = "Expressible"
_MESSAGE = re.compile(r"throw|log|print", re.IGNORECASE)
_LONG = 24  # tokens


class Finding(NamedTuple):
    kind: str
    is_recent: bool


def findings(part: Slice) -> list[Finding]:
    """The test split stays unseen."""
    fixes = (each for each in part.read() if each.split != "test" and each.origin == "commit")
    return [
        Finding(kind_of(each), each.time >= RECENT.timestamp()) for each in fixes if len(each.faults) == 1
    ]


def kind_of(sample: Sample) -> str:
    """The first that holds."""
    snapshot, (fault,) = snapshot_of(sample), sample.faults
    if recognise_fix(snapshot, fault.statement, fault.splices, masked=False):
        return EXPRESSIBLE
    fixed = spliced(snapshot.data, fault.splices).decode()
    before, after = Counter(tokens(sample.text)), Counter(tokens(fixed))
    added, unheard = after - before, after.keys() - before.keys()
    if any(each.startswith(b'"') for each in unheard):
        lines = set(fixed.splitlines()) - set(sample.text.splitlines())
        return "A new message to throw or log" if _MESSAGE.search(" ".join(lines)) else "Another new string"
    kinds = {
        "A lambda or a method reference": any(
            fixed.count(each) > sample.text.count(each) for each in ("->", "::")
        ),
        "A case of a switch": b"case" in added,
        "A name that the file does not have": any(each[:1].isalpha() for each in unheard),
        "A new number or character": any(each[:1] in b"0123456789'" for each in unheard),
        f"More than {_LONG} new tokens": added.total() > _LONG,
        "A move, or only a deletion": not added,
        "Several spots of one statement": len(fault.splices) > 1,
    }
    return next((kind for kind, holds in kinds.items() if holds), "Other")


def table(found: Iterable[Finding]) -> str:
    counts = Counter(found)
    totals = Counter(each.kind for each in counts.elements())
    rows = (
        f"| {kind} | {counts[Finding(kind, False)]:,} | {counts[Finding(kind, True)]:,} |"
        for kind, _ in totals.most_common()
    )
    return "\n".join([f"| Fixes | Before {RECENT.year} | Since |", "| --- | --- | --- |", *rows])
