"""What was seen in the failing runs, and what other values did to them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mutemapr.jvm.outcome import Outcome
from mutemapr.jvm.values import Intervention, Values
from mutemapr.repair.decoding.jobs import Statement
from mutemapr.repair.diagnose.sites import Site
from mutemapr.repair.judge.verdict import Kind

Line = tuple[Path, int]

# Two sides that merely differ tell nothing.
_TELLING_TRAITS = ("null", "equal", "empty", "not finite", "negative", "zero", "true", "false")


class Experiment(NamedTuple):
    intervention: Intervention
    result: Kind


class Oddity(NamedTuple):
    """A kind of value that failing tests had at a site, and no passing one."""

    site: int
    trait: str
    failing: Sequence["Run"]
    # How many passing tests came to the site.
    passing: int


@dataclass(eq=False)
class Run:
    """Of one failing test."""

    test: Outcome
    # Its slice: how many lines lie between each of these and the failure. Empty if that is not known.
    distances: Mapping[Line, int] = field(default_factory=dict)
    # The same, through values alone.
    value_distances: Mapping[Line, int] = field(default_factory=dict)
    # By site. None if they are not known.
    values: Mapping[int, Values] | None = None
    experiments: dict[int, list[Experiment]] = field(default_factory=dict)

    @cached_property
    def last_order(self) -> int:
        return max(
            (e.order for each in (self.values or {}).values() for e in each.evaluations[-1:]), default=0
        )

    def best_at(self, sites: Sequence[int]) -> Kind | None:
        return max((each.result for site in sites for each in self.experiments.get(site, ())), default=None)


@dataclass(frozen=True)
class Examination:
    runs: Sequence[Run] = ()
    sites: Sequence[Site] = ()
    # For some of the passing tests, the traits at each site.
    passing: Sequence[Mapping[int, frozenset[str]]] = ()

    def sites_of(self, statement: Statement) -> Sequence[int]:
        return self._by_statement.get(statement, ())

    def oddities(self, statement: Statement) -> list[Oddity]:
        """The best first: it is in most failing tests, and missing from most passing ones."""
        found = []
        for site in self.sites_of(statement):
            usual = [each[site] for each in self.passing if site in each and not self.sites[site].is_literal]
            own = [(run, run.values[site].traits) for run in self.runs if run.values and site in run.values]
            for trait in _TELLING_TRAITS if usual else ():
                failing = [run for run, traits in own if trait in traits]
                is_meant = trait != "equal" or self.sites[site].comparison not in (None, "==", "!=")
                if failing and is_meant and not any(trait in each for each in usual):
                    found.append(Oddity(site, trait, failing, len(usual)))
        return sorted(found, key=lambda each: (-len(each.failing), -each.passing))

    @cached_property
    def _by_statement(self) -> dict[Statement, list[int]]:
        found = defaultdict(list)
        for number, site in enumerate(self.sites):
            found[site.statement].append(number)
        return found
