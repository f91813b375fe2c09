"""Runs the failing tests again: to follow their failures back, to see values, and to try others."""

import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, zip_longest

from mutemapr.jvm.outcome import Outcome
from mutemapr.jvm.values import Intervention
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.diagnose.examination import Examination, Experiment, Line, Run
from mutemapr.repair.diagnose.failure import failure_of
from mutemapr.repair.diagnose.interventions import interventions_at
from mutemapr.repair.diagnose.observer import Observer, observer_of
from mutemapr.repair.diagnose.places import Places
from mutemapr.repair.diagnose.sites import Site, sites_in
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.judge.verdict import Kind, Outcomes, progress

_MOST_FAILING = 6
_MOST_STATEMENTS = 150
_MOST_FILES = 8
_FAVOUR_FOR_SLICE = 4
_FAVOUR_FOR_CONDITION = 4
_MOST_PASSING = 120
_MILLIS_OF_PASSING = 600
# Observing makes a busy test many times slower.
_TICKS_OF_PASSING = 20_000
_MOST_EXPERIMENTS = 2000


class Examiner:
    """Only for patches that run in a warm JVM."""

    def __init__(self, baseline: Baseline, trials: Trials, places: Places, worker: Worker) -> None:
        self._baseline, self._trials, self._places, self._worker = baseline, trials, places, worker

    def examine(self, suspects: Sequence[Suspect], seconds: float) -> Examination:
        """The time is for the experiments. Tests that are too slow for it are left out."""
        runs = [self._sliced(each) for each in examinable(self._baseline, seconds)]
        promise = {each: self._promise(each, runs) for each in suspects} if runs else {}
        leading = _in_few_files(sorted(promise, key=lambda each: -promise[each]))[:_MOST_STATEMENTS]
        sites = [site for each in leading for site in sites_in(self._places.node(each), each.statement)]
        if not sites:
            return Examination(runs)
        with observer_of(self._baseline.build, self._trials, self._worker, sites) as observer:
            if observer is None:
                return Examination(runs)
            calm = {}
            for run in runs:
                if outcome := _as_before(run.test, observer.run([run.test], is_detailed=True)):
                    run.values, calm[run] = outcome.values, outcome
            passing = observer.run(self._passing_tests(leading), is_detailed=False).values()
            by_statement = {each.statement: promise[each] for each in leading}
            _experiment(observer, calm, [by_statement[each.statement] for each in observer.sites], seconds)
        traits = [{site: v.traits for site, v in e.values.items() if v.total} for e in passing if e.passed]
        return Examination(runs, observer.sites, traits)

    def _sliced(self, test: Outcome) -> Run:
        outcome = _as_before(test, self._trials.seen(self._worker, [], [test], "slice"))
        if outcome is None or outcome.slice is None or outcome.ran_away:
            return Run(test)
        return Run(test, self._by_line(outcome.slice.over_all), self._by_line(outcome.slice.through_values))

    def _by_line(self, distances: Mapping[str, int]) -> dict[Line, int]:
        places = ((self._baseline.build.program.frame_at(frame), each) for frame, each in distances.items())
        return {(at[0].path, at[1]): each for at, each in places if at and at[0].first_probe is not None}

    def _promise(self, suspect: Suspect, runs: Sequence[Run]) -> float:
        is_in_slice = any(line in run.distances for run in runs for line in self._places.lines(suspect))
        return suspect.belief * (_FAVOUR_FOR_SLICE if is_in_slice else 1)

    def _passing_tests(self, suspects: Sequence[Suspect]) -> list[Outcome]:
        """Quick ones, for each suspect in turn."""
        baseline = self._baseline
        covering = (baseline.passing_coverage.through(self._places.probes(each)) for each in suspects)
        usable = (
            each
            for each in _in_turn(own[:: 1 + len(own) // _MOST_PASSING] for own in covering)
            if each.ticks < _TICKS_OF_PASSING and each.millis < _MILLIS_OF_PASSING / 4
        )
        tests = [each for each in usable if baseline.has_contexts or not each.uses_context][:_MOST_PASSING]
        spent = accumulate(each.millis for each in tests)
        affordable = (each for each, millis in zip(tests, spent, strict=True) if millis < _MILLIS_OF_PASSING)
        return sorted(affordable, key=lambda each: each.test[:2])


def examinable(baseline: Baseline, seconds: float) -> list[Outcome]:
    """Targets that fail by themselves, as unlike each other as may be."""
    ways: dict[object, dict[bytes, Outcome]] = {}
    for test in sorted(baseline.targets.values(), key=lambda each: each.ticks):
        if len(baseline.accompanied([test])) == 1:
            way = ways.setdefault((test.test.entry, test.failure, test.name.partition("[")[0]), {})
            way.setdefault(test.covered.tobytes(), test)
    classes: dict[str, list[Outcome]] = {}
    for test in _in_turn(own.values() for own in ways.values()):
        classes.setdefault(test.test.entry, []).append(test)
    quick = [each for each in _in_turn(classes.values()) if each.millis < 1000 * seconds / 2]
    spent = accumulate(each.millis for each in quick)
    return [each for each, total in zip(quick, spent, strict=True) if total < 1000 * seconds][:_MOST_FAILING]


def _in_turn(rows: Iterable[Iterable[Outcome]]) -> list[Outcome]:
    """The first of each, then the second of each, and so on."""
    return list(dict.fromkeys(each for column in zip_longest(*rows) for each in column if each))


def _in_few_files(suspects: Sequence[Suspect]) -> list[Suspect]:
    files = list(dict.fromkeys(each.statement.path for each in suspects))[:_MOST_FILES]
    return [each for each in suspects if each.statement.path in files]


def _as_before(test: Outcome, outcomes: Outcomes) -> Outcome | None:
    """Whatever was seen counts only if looking has changed nothing."""
    now = outcomes.get(test.test)
    if now is None or now.ran_away or test.ran_away:
        return now if now and now.ran_away == test.ran_away else None
    return now if (now.failure, now.steps) == (test.failure, test.steps) else None


def _experiment(
    observer: Observer, calm: Mapping[Run, Outcome], promise: Sequence[float], seconds: float
) -> None:
    plan: list[tuple[float, Run, Intervention]] = []
    for turn, (run, outcome) in enumerate(calm.items(), 1):
        failure = failure_of(run.test)
        for number, values in outcome.values.items():
            worth = promise[number] * _worth(observer.sites[number], values.type) / turn**0.5
            plan += ((worth / n, run, e) for n, e in enumerate(interventions_at(number, values, failure), 1))
    deadline = time.monotonic() + seconds
    for _, run, intervention in sorted((e for e in plan if e[0]), key=lambda e: -e[0])[:_MOST_EXPERIMENTS]:
        if time.monotonic() > deadline:
            return
        if run.best_at([intervention.site]) != Kind.PASSES_SOME:
            result = progress({run.test.test: calm[run]}, observer.intervene(run.test, intervention))
            run.experiments.setdefault(intervention.site, []).append(Experiment(intervention, result))


def _worth(site: Site, type: str | None) -> float:
    """To flip a comparison does all that changing one of its sides could."""
    if type == "boolean":
        return _FAVOUR_FOR_CONDITION
    return 0 if site.is_side else 1
