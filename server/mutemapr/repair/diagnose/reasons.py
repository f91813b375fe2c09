"""Why a line is suspected. Each sentence is something that was observed."""

from collections.abc import Iterator
from functools import partial

from mutemapr.jvm.outcome import Outcome
from mutemapr.jvm.values import EVERY_TIME, Evaluation, Intervention
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.diagnose.edit_record import EditRecord
from mutemapr.repair.diagnose.examination import Examination, Run
from mutemapr.repair.diagnose.places import Places
from mutemapr.repair.diagnose.suspect import Suspect, Tier
from mutemapr.repair.diagnose.wording import (
    Sentence,
    Show,
    code,
    counted,
    literal,
    sentences,
    test_name,
    which_time,
    with_operands,
)
from mutemapr.repair.judge.verdict import Kind

_OUTCOMES = {Kind.PASSES_SOME: "would pass", Kind.GETS_FURTHER: "would get further"}
_TRAITS = {"not finite": "NaN or infinite"}
_EFFECTS = {
    Kind.PASSES_SOME: "made a failing test pass",
    Kind.GETS_FURTHER: "took a failing test further",
    Kind.FAILS_DIFFERENTLY: "changed the failure",
}


class Reasons:
    def __init__(
        self, baseline: Baseline, examination: Examination, edits: EditRecord, places: Places, version: str
    ) -> None:
        """The version is the one that changes count from."""
        self._baseline, self._examination, self._edits, self._places = baseline, examination, edits, places
        self._sites, self._version = examination.sites, version

    def of(self, suspect: Suspect) -> tuple[Sentence, ...]:
        """The most telling first."""
        return sentences(partial(self._all, suspect))

    def _all(self, suspect: Suspect, show: Show) -> Iterator[str]:
        if suspect.tier == Tier.CULPRIT:
            yield f"It belongs to the change since {self._version} that turned the tests red."
        yield from (stack := [*self._stack(suspect, show)])
        yield from (rescue := [*self._rescue(suspect, show)])
        yield from (oddity := [*self._oddity(suspect, show, needs_value=not (stack or rescue))])
        if not (stack or rescue or oddity):
            yield from self._last_value(suspect, show)
        yield from self._effect_of_edits(suspect)
        if not (stack or rescue):
            yield from self._dependence(suspect)
        if suspect.tier == Tier.CHANGED:
            yield f"It has changed since {self._version}."
        yield self._coverage(suspect)

    def _stack(self, suspect: Suspect, show: Show) -> Iterator[str]:
        program, lines = self._places.program, self._places.lines(suspect)
        examined = {each.test.test: each for each in self._examination.runs}
        for test in (each for each in self._baseline.targets.values() if not each.ran_away):
            frames = [(at[0].path, at[1]) for at in map(program.frame_at, test.frames) if at]
            if any(each in lines for each in frames):
                verb = "began here" if frames[0] in lines else "came through here"
                run = examined.get(test.test)
                details = self._thrower(suspect, run, show) if run else ""
                yield f"The exception{self._in(test, 'of')} {verb}{details}."
                return

    def _thrower(self, suspect: Suspect, run: Run, show: Show) -> str:
        """The innermost expression that did not end, or else the statement, with what it had been given."""
        values = run.values or {}
        own = [each for each in self._examination.sites_of(suspect.statement) if each in values]
        thrower = next((self._sites[each] for each in reversed(own) if values[each].has_thrown), None)
        span = (thrower.start, thrower.end) if thrower else None
        inside = (e for e in own if self._sites[e].outer == span and not values[e].has_thrown)
        operands = {each: values[each].evaluations[-1].value for each in inside if values[each].evaluations}
        given = with_operands(None, operands, self._sites, show)
        return f", in {code(thrower.code)}{given}" if thrower else given

    def _rescue(self, suspect: Suspect, show: Show) -> Iterator[str]:
        sites, runs = self._examination.sites_of(suspect.statement), self._examination.runs
        tried = [(run, each) for site in sites for run in runs for each in run.experiments.get(site, ())]
        if not (helpful := [(run, each) for run, each in tried if each.result in _OUTCOMES]):
            return
        run, (intervention, result) = min(helpful, key=lambda e: (-e[1].result, self._vagueness(e[1][0])))
        test = "the test" if len(self._baseline.targets) == 1 else test_name(run.test)
        yield f"{self._had_it_been(run, intervention, show)}, {test} {_OUTCOMES[result]}."
        if (cured := sum(each.best_at(sites) == Kind.PASSES_SOME for each in runs)) > 1:
            tests = "each" if cured == len(runs) else cured
            yield f"Another value here makes {tests} of the {len(runs)} failing tests that were tried pass."

    def _vagueness(self, intervention: Intervention) -> tuple[bool, bool, bool]:
        """A single comparison tells most."""
        site = self._sites[intervention.site]
        return (
            not site.comparison,
            "&&" in site.code or "||" in site.code,
            intervention.evaluation == EVERY_TIME,
        )

    def _had_it_been(self, run: Run, intervention: Intervention, show: Show) -> str:
        assert run.values
        values, name = run.values[intervention.site], code(self._sites[intervention.site].code)
        value, is_string = intervention.value, values.type == "String"
        other = None if value is None else show(literal(value, is_string))
        if intervention.evaluation != EVERY_TIME:
            seen = next(each for each in values.evaluations if each.number == intervention.evaluation)
            return f"{self._was(intervention.site, seen, values.total, show)}. Had it been {other}"
        shifted = f"{abs(intervention.shift)} {'more' if intervention.shift > 0 else 'less'}"
        change = other or (shifted if intervention.shift else "the opposite")
        return f"{name} was evaluated {values.total} times. Had it been {change} each time"

    def _oddity(self, suspect: Suspect, show: Show, needs_value: bool) -> Iterator[str]:
        for site, trait, (run, *_), passing in self._examination.oddities(suspect.statement)[:1]:
            assert run.values
            seen = next(each for each in run.values[site].evaluations if trait in each.traits)
            name = code(self._sites[site].code)
            if needs_value:
                yield f"{self._was(site, seen, run.values[site].total, show)}{self._in(run.test, 'in')}."
            subject = f"The sides of {name} were" if trait == "equal" else f"{name} was"
            tests = "one passing test that was" if passing == 1 else f"{passing} passing tests that were"
            trait = _TRAITS.get(trait, trait)
            yield f"{subject} {trait} in a failing test, and never in the {tests} compared."

    def _last_value(self, suspect: Suspect, show: Show) -> Iterator[str]:
        sites = [e for e in self._examination.sites_of(suspect.statement) if not self._sites[e].is_literal]
        for run, site in ((run, site) for run in self._examination.runs for site in sites):
            if run.values and (values := run.values.get(site)) and values.evaluations:
                was = self._was(site, values.evaluations[-1], values.total, show)
                yield f"{was}{self._in(run.test, 'in')}."
                return

    def _was(self, site: int, seen: Evaluation, total: int, show: Show) -> str:
        operands = with_operands(self._sites[site], seen.operands, self._sites, show)
        when = which_time(seen.number, total) or " here"
        return f"{code(self._sites[site].code)} was {show(seen.value)}{when}{operands}"

    def _effect_of_edits(self, suspect: Suspect) -> Iterator[str]:
        effects = self._edits.effects(suspect.statement)
        if (best := max(effects, default=Kind.FAILS)) in _EFFECTS:
            yield f"Of {counted(effects.total(), 'edit')} tried here, {effects[best]} {_EFFECTS[best]}."
        elif effects:
            yield f"Of {counted(effects.total(), 'edit')} tried here, none helped."

    def _dependence(self, suspect: Suspect) -> Iterator[str]:
        lines, runs = self._places.lines(suspect), self._examination.runs
        if run := next((e for e in runs if any(line in e.value_distances for line in lines)), None):
            yield f"A value from here leads to the failure{self._in(run.test, 'of')}."
        elif run := next((e for e in runs if any(line in e.distances for line in lines)), None):
            yield f"It helped to decide the way to the failure{self._in(run.test, 'of')}."

    def _coverage(self, suspect: Suspect) -> str:
        baseline, probes = self._baseline, self._places.probes(suspect)
        failing = sum(each.test in baseline.targets for each in baseline.failing_coverage.through(probes))
        if suspect.signs.get("constant"):
            return "A line that a failing test ran uses it."
        if suspect.signs.get("folded_jump"):
            return "A failing test ran the condition before it."
        if not failing:
            return "No failing test was seen to run it."
        passing = len(baseline.passing_coverage.through(probes)), len(baseline.passing_coverage.tests)
        tests = _share(failing, len(baseline.targets), "failing test")
        if not baseline.covered_by_initialisers.isdisjoint(each.start for each in probes):
            return "It runs when its class or context is initialised."
        return (
            f"It ran in {tests}, and in {_share(*passing, 'passing test')}."
            if passing[1]
            else f"It ran in {tests}."
        )

    def _in(self, test: Outcome, preposition: str) -> str:
        """Where several fail, which is meant."""
        comma = "," * (preposition == "in")
        return f"{comma} {preposition} {test_name(test)}" * (len(self._baseline.targets) > 1)


def _share(count: int, total: int, noun: str) -> str:
    if count == total:
        return f"the {noun}" if total == 1 else f"both {noun}s" if total == 2 else f"all {total} {noun}s"
    return f"{count} of {counted(total, noun)}" if count else f"no {noun}"
