"""What is asked of a model about each real fix. It runs as it does for users, from its bundle."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, statements
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.suggest.chains import SPARE_EDITS, choices_at
from mutemapr.suggest.suggester import Suggester
from mutemapr.templates.derivation import Derivation
from mutemapr_training.corpus.dataset import Fault, Sample, Split, snapshot_of
from mutemapr_training.corpus.text import tokens
from mutemapr_training.figures import Trial
from mutemapr_training.train.examples import labelled, statement_of
from mutemapr_training.train.slices import Slice

BEAMS = (1, 5, 10, 50, 100, 200, 500)
SHOWN = 5  # quick fixes
_LONG_METHOD = 10  # statements

_suggester = cache(Suggester)


@dataclass(frozen=True)
class Examination:
    model: Path | None
    split: Split = "test"
    beam: int = 10
    masked: bool = True

    def __call__(self, part: Slice) -> list[Trial]:
        trials: list[Trial] = []
        for sample in part.read():
            if sample.split == self.split and sample.origin == "commit":
                try:
                    trials += [*self._trials(sample), ("samples that could not be examined", False)]
                except Exception:  # counted, as in training
                    trials.append(("samples that could not be examined", True))
        return trials

    def _trials(self, sample: Sample) -> Iterator[Trial]:
        snapshot, model = snapshot_of(sample), _suggester(self.model)
        fault, *others = sample.faults
        later = [node for other in others if (node := statement_of(snapshot, other))]
        group = "several places, the first" if others else "one statement"
        found = labelled(snapshot, fault)
        yield f"{group}: expressible", found is not None
        ranks: dict[str, int | None] = {"model": None, "prior": None}
        shown: list[bool] = []
        if found:
            statement, derivation = found
            target = Target(snapshot, statement, fault, derivation)
            for name, suggester in (("model", model), ("prior", _suggester(self.model, prior_only=True))):
                ranks[name] = self._rank(target, suggester, later, is_whole=not others)
            if not others and self.masked:
                shown = [target.is_met(fix.splices) for fix in model.quick_fixes(snapshot, [statement])]
        for ranker, rank in ranks.items():
            for beam in BEAMS:
                if beam <= self.beam:
                    yield f"{group}: {ranker}, top {beam}", rank is not None and rank < beam
        if others:
            is_whole = found is not None and self._finds_whole(snapshot, found[0], sample.faults)
            yield "several places: the whole fix is among five quick fixes", is_whole
            return
        if self.masked:  # beside the fixes at several places, which compete for the slots
            yield "one statement: the first quick fix", any(shown[:1])
            yield "one statement: among five quick fixes", any(shown)
        if fault.statement >= 0 and (faulty := statement_of(snapshot, fault)):
            yield from _location_trials(model, snapshot, faulty)

    def _rank(
        self, target: "Target", suggester: Suggester, later: Sequence[Node], is_whole: bool
    ) -> int | None:
        """The first few are in the order of the quick fixes, and the rest in the order of a repair."""
        place = target.snapshot, target.statement
        choices = choices_at(suggester, *place, SHOWN + SPARE_EDITS, later_faults=later, masked=self.masked)
        choices.sort(key=lambda each: -each.probability * (each.ending if is_whole else 1))
        for rank, choice in enumerate(choices[:SHOWN]):
            if target.is_met(choice.edit.splices):
                return rank
        for rank, (_, edit) in enumerate(islice(suggester.edits(*place, later, self.masked), self.beam)):
            if target.is_met(edit.splices):
                return max(rank, SHOWN)
        return None

    def _finds_whole(self, snapshot: Snapshot, statement: Node, faults: Sequence[Fault]) -> bool:
        wanted = _code(snapshot, statement, [splice for fault in faults for splice in fault.splices])
        fixes = _suggester(self.model).quick_fixes(snapshot, [statement])
        return any(_code(snapshot, statement, fix.splices) == wanted for fix in fixes)


class Target:
    """The human fix, as its author laid it out and as the edit language does."""

    def __init__(self, snapshot: Snapshot, statement: Node, fault: Fault, derivation: Derivation) -> None:
        self.snapshot, self.statement = snapshot, statement
        edit = derivation.edit()
        self._codes = [_code(snapshot, statement, each.splices) for each in (fault, edit or fault)]

    def is_met(self, splices: Iterable[Splice]) -> bool:
        return _code(self.snapshot, self.statement, splices) in self._codes


def _code(snapshot: Snapshot, statement: Node, splices: Iterable[Splice]) -> list[bytes]:
    """The tokens of the statement's class body after an edit, as far as it matters: imports are left out."""
    member = member_of(statement)
    body = member.parent or member
    inside = [splice for splice in splices if splice.end > body.start_byte]
    start = min([member.start_byte, *(splice.start for splice in inside)])
    end = max([member.end_byte, *(splice.end for splice in inside)])
    moved = [Splice(splice.start - start, splice.end - start, splice.text) for splice in inside]
    return tokens(spliced(snapshot.data[start:end], moved))


def _location_trials(model: Suggester, snapshot: Snapshot, faulty: Node) -> Iterator[Trial]:
    member = member_of(faulty)
    lengths = _own_lengths(list(statements(member)))
    if len(lengths) >= _LONG_METHOD:
        for ranker, scores in (("model", model.fault_scores(snapshot, member)), ("longest first", lengths)):
            best = sorted(scores, key=scores.__getitem__, reverse=True)[:3]
            yield f"location: {ranker}, top 3", faulty.start_byte in best


def _own_lengths(nodes: Sequence[Node]) -> dict[int, float]:
    """By start offset. A compound statement counts up to the first one inside it."""
    ends = [*(node.start_byte for node in nodes[1:]), nodes[-1].end_byte]
    return {n.start_byte: min(end, n.end_byte) - n.start_byte for n, end in zip(nodes, ends, strict=True)}
