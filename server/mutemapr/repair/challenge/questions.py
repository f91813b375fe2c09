"""The smallest calls that show what else a fix changes, and on which fixes disagree."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from os.path import commonprefix
from typing import NamedTuple

from mutemapr.jvm.steps import Answer, Call, Operand
from mutemapr.repair.challenge.behaviour import Behaviour
from mutemapr.repair.challenge.inquiry import Source
from mutemapr.repair.challenge.snippets import lines_of_call, snippet_of
from mutemapr.repair.diagnose.wording import cut

_MOST_SIDE_EFFECTS = 3
_MOST_QUESTIONS = 3
_LONGEST_CALL = 600
_LONGEST_VALUE = 80
_LEAD_IN = 25
# In characters. People seldom care what becomes of null.
_COST_OF_NULL = 60


class SideEffect(NamedTuple):
    call: str
    before: str
    after: str


class Choice(NamedTuple):
    value: str
    # Indices of the fixes that give it.
    fixes: tuple[int, ...]


class Question(NamedTuple):
    # Statements, and then an expression.
    lines: tuple[str, ...]
    answers: tuple[Choice, ...]
    # The method that it asks about, and the type of its result.
    method: str
    returns: str
    # The one that it was cut from.
    test: str

    @property
    def call(self) -> str:
        return " ".join(self.lines)

    def among(self, places: Mapping[int, int]) -> "Question":
        """For those of the fixes that have a new place."""
        answers = (
            Choice(value, tuple(places[at] for at in fixes if at in places)) for value, fixes in self.answers
        )
        return self._replace(answers=tuple(each for each in answers if each.fixes))


def side_effects(behaviour: Behaviour) -> tuple[SideEffect, ...]:
    """One for each kind of difference."""
    differences, kinds = behaviour.differences, dict[object, SideEffect]()
    for call in _smallest_first(
        (c, pair) for c, pair in differences.items() if behaviour.origins[c].source != Source.FAILING
    ):
        old, new = differences[call]
        kind = call[-1].name, *((each.thrown, each.ran_away) for each in (old, new))
        kinds.setdefault(kind, SideEffect(snippet_of(call), *_shown([old.text, new.text])))
    return tuple(kinds.values())[:_MOST_SIDE_EFFECTS]


def questions_on(behaviours: Sequence[Behaviour]) -> tuple[Question, ...]:
    """Each tells fixes apart that those before it do not, the best fixes first."""
    known = [at for at, each in enumerate(behaviours) if each.answers]
    candidates = {call for each in behaviours for call in each.differences}
    answers = {
        call: [behaviours[at].answers[call][1] for at in known]
        for call in candidates
        if all(call in behaviours[at].answers for at in known)
    }
    ordered, asked = _smallest_first(answers.items()), list[Call]()
    for one, other in sorted(combinations(range(len(known)), 2), key=max):
        telling = (
            call for call in (*asked, *ordered) if answers[call][one].text != answers[call][other].text
        )
        if (call := next(telling, None)) and call not in asked:
            asked.append(call)
    return tuple(
        _question(call, dict(zip(known, answers[call], strict=True)), behaviours[known[0]].origins[call].test)
        for call in asked[:_MOST_QUESTIONS]
    )


def _question(call: Call, answers: dict[int, Answer], test: str) -> Question:
    values = list(dict.fromkeys(each.text for each in answers.values()))
    fixes = (tuple(at for at, each in answers.items() if each.text == value) for value in values)
    choices, method = tuple(map(Choice, _shown(values), fixes)), call[-1].name.strip("<>")
    return Question(lines_of_call(call), choices, method, call[-1].returns, test)


def _smallest_first(calls: Iterable[tuple[Call, Sequence[Answer]]]) -> list[Call]:
    def size(call: Call, answers: Sequence[Answer]) -> tuple[int, str]:
        nulls = sum(operand == Operand() for step in call for operand in step.operands)
        longest = min(2 * _LONGEST_VALUE, max(len(each.text) for each in answers))
        return len(snippet_of(call)) + longest + _COST_OF_NULL * nulls, snippet_of(call)

    fitting = [(call, answers) for call, answers in calls if len(snippet_of(call)) <= _LONGEST_CALL]
    return [call for call, _ in sorted(fitting, key=lambda each: size(*each))]


def _shown(values: Sequence[str]) -> list[str]:
    """Long ones from just before they part."""
    shared = len(commonprefix(values))  # noqa: RUF071 - text, not paths
    start = shared - _LEAD_IN if max(map(len, values)) > _LONGEST_VALUE and shared > 2 * _LEAD_IN else 0
    shown = [cut("…" * bool(start) + each[start:], _LONGEST_VALUE) for each in values]
    return shown if len(set(shown)) == len(shown) else list(values)
