"""The results: one row for each bug."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from mutemapr_training.bench.bug import Bug
from mutemapr_training.bench.causes import Cause, cause_of
from mutemapr_training.bench.comparison import change_of, faulty_lines
from mutemapr_training.bench.running import Run
from mutemapr_training.bench.traces import Story, story_of


@dataclass(frozen=True)
class Row:
    bug: str
    outcome: str
    cause: Cause | None
    fault_rank: int | None
    correct_rank: int | None
    edits: int | None
    first_fix_seconds: float | None
    total_seconds: float
    cpu_seconds: float
    candidates: int | None
    reason: str


def row_of(bug: Bug, run: Run, trace: Path) -> Row:
    report, stats = run.report, run.report.get("stats", {})
    reference = change_of(bug, bug.reference.read_bytes())
    right = [
        (reference, ""),
        *((change_of(bug, file.read_bytes()), _reason(file)) for file in bug.equivalents),
    ]
    fixes = [fix for fix in report.get("fixes", []) if fix["verified"]]
    changes = [change_of(bug, fix["diff"].encode(bug.encoding)) for fix in fixes]
    correct_rank, reason = next(
        ((rank, why) for rank, change in enumerate(changes, 1) for known, why in right if change == known),
        (None, ""),
    )
    faulty = faulty_lines(bug, reference)
    fault_rank = _rank((place["file"], place["line"]) in faulty for place in report.get("suspicious", []))
    if reference in changes:
        outcome = "identical"
    elif fixes:
        outcome = "equivalent" if correct_rank else "plausible"
    else:
        outcome = report["status"]
    story = (
        story_of(bug, trace, [each for each, _ in right])
        if correct_rank is None and trace.exists()
        else Story()
    )
    is_located = fault_rank is not None or not faulty.isdisjoint(story.searched)
    return Row(
        bug=bug.name,
        outcome=outcome,
        cause=cause_of(bug, outcome, correct_rank, is_located, story),
        fault_rank=fault_rank,
        correct_rank=correct_rank,
        edits=len(fixes[(correct_rank or 1) - 1]["edits"]) if fixes else None,
        first_fix_seconds=stats.get("first_fix_seconds"),
        total_seconds=run.seconds,
        cpu_seconds=run.cpu_seconds,
        candidates=stats.get("candidates"),
        reason=reason,
    )


def write_rows(rows: Sequence[Row], file: Path) -> None:
    with file.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(field.name for field in fields(Row))
        writer.writerows(map(astuple, rows))


def summary(rows: Sequence[Row]) -> str:
    outcomes = Counter(row.outcome for row in rows)
    correct = outcomes["identical"] + outcomes["equivalent"]
    first = sum(row.correct_rank == 1 for row in rows)
    totals = (
        f"{len(rows)} bugs: {correct + outcomes['plausible']} plausible, "
        f"{correct} correct ({first} ranked first), "
        f"{outcomes['identical']} identical, {outcomes['error']} errors"
    )
    causes = Counter(row.cause for row in rows if row.cause)
    return "\n".join([totals, *(f"{count:>4}  {cause}" for cause, count in causes.most_common())])


def plot_progress(rows: Sequence[Row], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel="seconds from the start", ylabel=f"bugs, of {len(rows)}")
    end = max(row.total_seconds for row in rows)
    curves = {
        "a fix passes the tests": [row.first_fix_seconds for row in rows if row.first_fix_seconds],
        "ended with a correct fix first": [row.total_seconds for row in rows if row.correct_rank == 1],
    }
    for label, times in curves.items():
        axes.step([0, *sorted(times), end], [*range(len(times) + 1), len(times)], where="post", label=label)
    axes.legend()
    figure.savefig(file)


def _reason(diff: Path) -> str:
    """Why a fix is equivalent to the reference: the text above its diff."""
    return " ".join(re.split(r"(?m)^(?:diff |--- )", diff.read_text("utf-8-sig", "replace"))[0].split())


def _rank(hits: Iterable[bool]) -> int | None:
    return next((rank for rank, hit in enumerate(hits, 1) if hit), None)
