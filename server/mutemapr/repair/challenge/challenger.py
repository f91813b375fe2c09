"""Runs plausible patches and the unchanged code on the same tests and calls."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock

from mutemapr.jvm.outcome import Outcome
from mutemapr.jvm.steps import Answer, Call, Carving
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.baseline.reach import lines_of
from mutemapr.repair.challenge.behaviour import Behaviour, behaviour_of, paired
from mutemapr.repair.challenge.calls import calls_in
from mutemapr.repair.challenge.inquiry import Inquiry, Origin, Replies, calls_from, tests_for
from mutemapr.repair.challenge.variations import Constants
from mutemapr.repair.execution.overlays import overlay_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.patch import Patch


class Challenger:
    """All workers share one. It needs warm JVMs."""

    def __init__(self, baseline: Baseline, trials: Trials) -> None:
        self._baseline, self._trials, self._program = baseline, trials, baseline.build.program
        self._inquiries: dict[tuple[range, ...], Inquiry] = {}
        self._turn = Lock()

    def behaviour(self, patch: Patch, worker: Worker) -> Behaviour:
        inquiry, baseline = self._inquiry(patch, worker), self._baseline
        if not inquiry.tests:
            return Behaviour()
        with overlay_of(baseline.build, worker, patch, "instrumented") as overlay:
            if overlay.errors:
                return Behaviour()
            replies = self._replies(inquiry.tests, inquiry.calls, [overlay.folder], worker)
        edited = {probe for own in lines_of(patch, baseline) for probe in own}
        asked = {each.test for each in inquiry.tests}
        coverages = baseline.passing_coverage, baseline.failing_coverage
        also_tested = {
            probe
            for probe in inquiry.original.covered - replies.covered
            if any(
                t.test not in asked for each in coverages for t in each.through((range(probe, probe + 1),))
            )
        }
        return behaviour_of(inquiry, replies, edited, also_tested)

    def widened(self, patch: Patch, known: Behaviour, rivals: Sequence[Patch], worker: Worker) -> Behaviour:
        """With its answers to the calls that were put to its rivals."""
        inquiries = dict.fromkeys(self._inquiry(each, worker) for each in rivals)
        missing = [each for each in inquiries if not each.original.answers.keys() <= known.answers.keys()]
        if not missing:
            return known
        answers, origins = dict(known.answers), dict(known.origins)
        with overlay_of(self._baseline.build, worker, patch, "instrumented") as overlay:
            for inquiry in () if overlay.errors else missing:
                new, _ = self._answers(inquiry.tests, list(inquiry.calls), [overlay.folder], worker)
                answers = paired(inquiry, new) | answers
                origins = {**inquiry.calls, **origins}
        return replace(known, answers=answers, origins=origins)

    def _inquiry(self, patch: Patch, worker: Worker) -> Inquiry:
        """A change outside any method, as of a constant, may show anywhere in its file."""
        files = {f: own for f, own in self._program.files_in(patch).items() if f.first_probe is not None}
        members = {
            (file, file.member_holding(each)): file.body_holding(each)
            for file in files
            for each in files[file]
        }
        ranges = {
            file.probes(*body.byte_range) if body else file.probes()
            for (file, member), body in members.items()
            if member or patch.origin == "given"
        }
        reach = tuple(sorted(ranges, key=lambda each: (each.start, each.stop)))
        with self._turn:
            if reach not in self._inquiries:
                constants = Constants.of(member for _, member in members if member)
                self._inquiries[reach] = self._new_inquiry(reach, constants, worker)
            return self._inquiries[reach]

    def _new_inquiry(self, reach: tuple[range, ...], constants: Constants, worker: Worker) -> Inquiry:
        tests = tests_for(reach, self._baseline)
        carved = self._trials.covered(worker, [], tests, Carving(reach))
        calls = calls_from({t: calls_in(carved[t.test].carved) for t in tests if t.test in carved}, constants)
        original = self._replies(tests, calls, [], worker)
        # In another order, so that answers which rest on the clock, on chance or on earlier calls fall away.
        again, _ = self._answers(tests, list(calls)[::-1], [], worker)
        steady = {call: each for call, each in original.answers.items() if again.get(call) == each}
        return Inquiry(reach, tests, calls, original._replace(answers=steady))

    def _replies(
        self, tests: Sequence[Outcome], calls: Mapping[Call, Origin], overlays: Sequence[Path], worker: Worker
    ) -> Replies:
        outcomes = self._trials.covered(worker, overlays, tests, is_promising=bool(overlays))
        answers, covered = self._answers(tests, list(calls), overlays, worker)
        return Replies(answers, {t: frozenset(e.covered.tolist()) for t, e in outcomes.items()}, covered)

    def _answers(
        self, tests: Sequence[Outcome], calls: Sequence[Call], overlays: Sequence[Path], worker: Worker
    ) -> tuple[dict[Call, Answer], frozenset[int]]:
        if not (calls and (outcome := self._trials.replayed(worker, overlays, tests[0].test.module, calls))):
            return {}, frozenset()
        pairs = zip(calls, outcome.answers, strict=True)
        return {call: answer for call, answer in pairs if answer}, frozenset(outcome.covered.tolist())
