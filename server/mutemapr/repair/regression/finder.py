"""Looks for the last version in which the failing tests passed."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mutemapr.jvm.outcome import Outcome, top_level
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.regression.change import UserChange, undoing
from mutemapr.repair.regression.experiments import Experiments
from mutemapr.repair.regression.hunks import Hunk
from mutemapr.repair.regression.narrowing import Narrowing
from mutemapr.repair.regression.regression import Regression
from mutemapr.repair.regression.renames import with_new_names
from mutemapr.repair.workspace.history import History, Version

_MILLIS_OF_TESTS = 2000
_MOST_FILES = 200
# Of the repair's time. An old bug has no such version, so looking for one must cost little.
_SHARE_FOR_VERSIONS = 1 / 12
_SHARE_FOR_NARROWING = 1 / 4


class _Run(NamedTuple):
    change: UserChange | None = None
    green: Sequence[Outcome] = ()
    # Whether that is all of them, but for those that did not exist yet.
    is_green: bool = False
    # Then nothing older will do.
    is_too_old: bool = False


def find_regression(
    baseline: Baseline, history: History, trials: Trials, seconds: float, worker: Worker
) -> Regression | None:
    finder = _Finder(baseline, history, Experiments(trials, worker, seconds * _SHARE_FOR_VERSIONS))
    change, green, *_ = finder.last_green()
    if not (change and green):
        return None
    experiments = Experiments(trials, worker, seconds * _SHARE_FOR_NARROWING)
    culprits = Narrowing(change, green, experiments, finder.was_run).culprits()
    changed = _affordable([each for each in baseline.passing if change.has_changed(each)])
    is_open = changed and not any(map(change.is_in_test, culprits))
    unmoved = experiments.passing(undoing(culprits), changed) if is_open else None
    return Regression(
        change, green, culprits, [] if unmoved is None else [e for e in changed if e not in unmoved]
    )


def _affordable(tests: Sequence[Outcome]) -> Sequence[Outcome]:
    return tests[:: 1 + sum(each.millis + 1 for each in tests) // _MILLIS_OF_TESTS]


class _Finder:
    def __init__(self, baseline: Baseline, history: History, experiments: Experiments) -> None:
        self._history, self._experiments, self._program = history, experiments, baseline.build.program
        targets = list(baseline.targets.values())
        self._tests = _affordable(targets)
        self._covered = {probe for each in targets for probe in each.covered.tolist()}
        self._runs: dict[frozenset[tuple[Path, bytes]], _Run] = {frozenset(): _Run()}

    def last_green(self) -> _Run:
        """Of those tried, the nearest in which most of them pass. The steps back double, and then halve."""
        runs = []
        for revision in self._history.nearest:
            runs.append(self._run(revision))
            if runs[-1].is_green:
                return runs[-1]
        older = [] if runs[-1].is_too_old else self._history.older
        known, low, high = len(max(runs, key=_green).green), -1, len(older)
        while low + 1 < high and self._experiments.has_time:
            at = min(2 * low + 2, high - 1) if high == len(older) else (low + high) // 2
            run = self._run(older[at])
            low, high = (low, at) if run.is_too_old or len(run.green) > known else (at, high)
            runs += [run] * (len(run.green) > known)
        nearest = runs[: len(self._history.nearest)]
        return max([*nearest, *reversed(runs[len(nearest) :])], key=_green)

    def was_run(self, hunk: Hunk) -> bool:
        """What is no method or constructor counts as run."""
        file = self._program.files.get(hunk.after.path)
        if not (file and file.first_probe is not None):
            return file is not None
        member = file.member_at(hunk.new[0].start_byte if hunk.new else hunk.gap)
        if member is None or not member.child_by_field_name("parameters"):
            return True
        return not self._covered.isdisjoint(file.probes(*member.byte_range))

    def _run(self, revision: str) -> _Run:
        if (version := self._history.version(revision)) is None:
            return _Run()
        if len(version.files) > _MOST_FILES:
            return _Run(is_too_old=True)
        if (key := frozenset(version.files.items())) not in self._runs:
            self._runs[key] = self._tried(version)
        return self._runs[key]

    def _tried(self, version: Version) -> _Run:
        """With today's names, unless they were guessed wrong."""
        renamed = with_new_names(version, self._program)
        if not (tests := [each for each in self._tests if self._existed(each, renamed)]):
            return _Run(is_too_old=True)
        for each in (renamed, version)[: 1 + (renamed.files != version.files)]:
            change = UserChange(each, self._program)
            green = self._experiments.passing(undoing(change.hunks), tests) if change.hunks else None
            if green:
                break
        return _Run(change, green or (), len(green or ()) == len(tests))

    def _existed(self, test: Outcome, version: Version) -> bool:
        owner, _, method = test.name.partition("#")
        file = self._program.test_file(f"{top_level(owner).replace('.', '/')}.java")
        if file is None or file.path not in version.files:
            return True
        name, old = re.split(r"\W", method)[0], version.files[file.path].decode()
        return bool(old) and (name in old or name not in file.text)


def _green(run: _Run) -> int:
    return len(run.green)
