"""The process that decodes edits.

Its memory stays flat. The actions that it has listed are forgotten now and then, and so are the statements
that it has not been asked about lately. Where each search stands is small, and is kept.
"""

import gc
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile
from math import log
from random import getrandbits
from threading import Event

from mutemapr.children.channel import Report, answer_jobs, take_standard_streams
from mutemapr.model.search import Frontier, Scorer, completions
from mutemapr.repair.decoding import jobs
from mutemapr.repair.decoding.jobs import Hints, PlainEdit, Proposal, Repetition, Statement
from mutemapr.repair.decoding.snapshots import Snapshots
from mutemapr.repair.recent import RecentKeys
from mutemapr.rules.ingredients import Extras
from mutemapr.suggest.chains import likeliest_chains
from mutemapr.suggest.copies import at_copies
from mutemapr.suggest.ranking import Ranker
from mutemapr.suggest.siblings import Twin, twins_of
from mutemapr.suggest.steering import hint_for
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.identity import identity_of
from mutemapr.templates.template import Edit

# Of Python's allocator, with their share of the arrays and syntax trees.
_BLOCKS_IN_A_MEGABYTE = 8000
_FULL_AFTER_TIDYING = 0.85
_EDITS_BETWEEN_LOOKS = 16
_COMPETING_FIXES = 20
_KEPT_SEARCHES = 600
_KEPT_PARTIAL_EDITS = 20_000


@dataclass
class _Search:
    frontier: Frontier = field(default_factory=Frontier)
    # Tells its edits from those of other searches.
    salt: int = field(default_factory=lambda: getrandbits(64))


class _Prepared:
    """The holes of one statement, and the model's view of it."""

    def __init__(self, ranker: Ranker, snapshots: Snapshots, statement: Statement, hints: Hints) -> None:
        self._snapshot, self.node = snapshots.find(statement)
        extras = Extras(hints.exception, hints.mismatches, snapshots.namesakes(statement))
        self._ranker, self._hint = ranker, hint_for(hints.checks_for_null, extras)
        self.start = Derivation.start(self._snapshot, self.node, extras)

    @cached_property
    def scorer(self) -> Scorer:
        return self._ranker.scorer(self._snapshot, self.node, hint=self._hint)

    @cached_property
    def twins(self) -> list[Twin]:
        return twins_of(self._snapshot, self.node)


class Decoder:
    def __init__(self, ranker: Ranker, units: list[jobs.UnitSources], megabytes: float) -> None:
        self._ranker, self._snapshots, self._megabytes = ranker, Snapshots(units), megabytes
        # In both, the one that was used last comes last.
        self._prepared: dict[tuple[Statement, Hints], _Prepared] = {}
        # By the offset that each has come to.
        self._searches: dict[tuple[Statement, Hints, int], _Search] = {}
        self._seen = RecentKeys()
        self._blocks_at_first = sys.getallocatedblocks()

    def blame(self, job: jobs.Blame) -> list[float]:
        return [self._ranker.fault_score(*self._snapshots.find(each)) for each in job.statements]

    def decode(self, job: jobs.Decode, cancel: Event) -> list[Proposal]:
        statement, hints, offset, size = job
        search = self._searches.pop((statement, hints, offset), None)
        skipped, search = (0, search) if search else (offset, _Search())
        self._searches[statement, hints, offset + size] = search
        proposals = self._tidying_on_the_way(statement, hints, search)
        found = list(islice(takewhile(lambda _: not cancel.is_set(), proposals), skipped, skipped + size))
        if len(found) < size:
            self._searches.pop((statement, hints, offset + size), None)
        return found

    def repeat(self, job: jobs.Repeat) -> Repetition:
        prepared = self._prepare(job.statement, job.hints)
        edit, at_twins = prepared.start.along(job.choices).edit(), []
        assert edit
        for twin in prepared.twins:
            start = self._prepare(job.statement._replace(start=twin.statement.start_byte), Hints()).start
            if repeated := twin.repeat(edit, start):
                at_twins.append((_plain(repeated), twin.likeness))
        wider = at_copies(prepared.node, prepared.twins, edit)
        return Repetition(at_twins, _plain(wider) if wider else None)

    def chains(self, job: jobs.Chain) -> list[list[Proposal]]:
        found = likeliest_chains(self._ranker, *self._snapshots.find(job.statement), _COMPETING_FIXES)
        return [
            [Proposal(log(probability), _plain(edit), None) for edit, probability in each.links]
            for each in found
            if len(each.links) > 1
        ]

    def tidy(self) -> None:
        if self._fullness() < 1:
            return
        self._searches = dict(list(self._searches.items())[-_KEPT_SEARCHES:])
        frontiers = [each.frontier for each in self._searches.values()]
        while sum(len(each.queue) for each in frontiers) > _KEPT_PARTIAL_EDITS:
            max(frontiers, key=lambda each: len(each.queue)).halve()
        for each in self._prepared.values():
            each.start.place.forget_actions()
        while self._fullness() > _FULL_AFTER_TIDYING and self._prepared:
            self._prepared = dict(list(self._prepared.items())[(len(self._prepared) + 1) // 2 :])
            gc.collect()
        if self._fullness() > _FULL_AFTER_TIDYING:  # with classes that it has read, which stay
            self._blocks_at_first = sys.getallocatedblocks()

    def _fullness(self) -> float:
        return (sys.getallocatedblocks() - self._blocks_at_first) / _BLOCKS_IN_A_MEGABYTE / self._megabytes

    def _prepare(self, statement: Statement, hints: Hints) -> _Prepared:
        known = self._prepared.pop((statement, hints), None)
        self._prepared[statement, hints] = known or _Prepared(self._ranker, self._snapshots, statement, hints)
        return self._prepared[statement, hints]

    def _tidying_on_the_way(self, statement: Statement, hints: Hints, search: _Search) -> Iterator[Proposal]:
        """Deep in a search, one long job can take as much memory again as all that is kept."""
        while True:
            for count, proposal in enumerate(self._proposals(self._prepare(statement, hints), search), 1):
                yield proposal
                if count % _EDITS_BETWEEN_LOOKS == 0 and self._fullness() >= 1:
                    break
            else:
                return
            self.tidy()

    def _proposals(self, prepared: _Prepared, search: _Search) -> Iterator[Proposal]:
        """The likeliest derivation of each distinct change."""
        identity = identity_of(prepared.start.place)
        self._seen.add(identity(()) ^ search.salt)
        for log_probability, edit, choices in completions(
            prepared.start, prepared.scorer, frontier=search.frontier
        ):
            if self._seen.add(identity(edit.splices) ^ search.salt):
                can_repeat = prepared.twins or at_copies(prepared.node, (), edit)
                yield Proposal(log_probability, _plain(edit), choices if can_repeat else None)


def _plain(edit: Edit) -> PlainEdit:
    return PlainEdit(edit.template, edit.title, edit.line, edit.splices)


class _Service:
    """A `Load` comes first, and then an `Open`."""

    _ranker: Ranker
    _megabytes: float
    _decoder: Decoder | None = None

    def answer(self, job: jobs.Job, _: Report, cancel: Event) -> object:
        if isinstance(job, jobs.Load):
            self._ranker, self._megabytes = Ranker(job.model, job.prior_only), job.megabytes
            gc.freeze()
            return True
        if isinstance(job, jobs.Open):
            self._decoder = None
            gc.collect()
            self._decoder = Decoder(self._ranker, job.units, self._megabytes)
            return True
        assert self._decoder
        if isinstance(job, jobs.Decode):
            return self._decoder.decode(job, cancel)
        if isinstance(job, jobs.Chain):
            return self._decoder.chains(job)
        return self._decoder.blame(job) if isinstance(job, jobs.Blame) else self._decoder.repeat(job)

    def tidy(self, _: int) -> None:
        if self._decoder:
            self._decoder.tidy()


def main() -> None:
    streams, service = take_standard_streams(), _Service()
    gc.disable()  # nearly all that a search allocates lives until `tidy`
    answer_jobs(streams, service.answer, service.tidy)


if __name__ == "__main__":
    main()
