"""How a patch behaves, beside the unchanged code."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt

from mutemapr.jvm.steps import Answer, Call
from mutemapr.repair.challenge.inquiry import Inquiry, Origin, Replies, Source

# Fewer calls tell nothing of whether two patches are alike, or of whether code can be reached.
_ENOUGH_CALLS = 10


@dataclass(frozen=True)
class Behaviour:
    """Without any call or test, it is that of a patch which could not be challenged."""

    # Of the unchanged code, and of the patch.
    answers: Mapping[Call, tuple[Answer, Answer]] = field(default_factory=dict)
    origins: Mapping[Call, Origin] = field(default_factory=dict)
    # What the ranker learns from.
    features: Mapping[str, float] = field(default_factory=dict)
    breaks_equality: bool = False
    # Neither a test nor a call reaches some of its members' lines any more.
    strands_code: bool = False

    @cached_property
    def differences(self) -> dict[Call, tuple[Answer, Answer]]:
        return {call: (old, new) for call, (old, new) in self.answers.items() if old.text != new.text}

    @cached_property
    def likeness(self) -> frozenset[tuple[Call, str]] | None:
        """Equal for patches that behave alike. None where too little was seen to tell."""
        is_known = len(self.answers) >= _ENOUGH_CALLS and self.differences
        return (
            frozenset((call, new.text) for call, (_, new) in self.differences.items()) if is_known else None
        )


def paired(inquiry: Inquiry, answers: Mapping[Call, Answer]) -> dict[Call, tuple[Answer, Answer]]:
    return {call: (old, answers[call]) for call, old in inquiry.original.answers.items() if call in answers}


def behaviour_of(inquiry: Inquiry, replies: Replies, edited: Set[int], also_tested: Set[int]) -> Behaviour:
    """Both sets are of probes: the patch's own lines, and those that tests outside the inquiry run."""
    answers, original = paired(inquiry, replies.answers), inquiry.original

    def share(holds: Callable[[Answer, Answer], object], *sources: Source) -> float:
        own = [pair for call, pair in answers.items() if not sources or inquiry.calls[call].source in sources]
        return sum(bool(holds(*each)) for each in own) / max(1, len(own))

    def differs(old: Answer, new: Answer) -> bool:
        return old.text != new.text

    failing = {call for call in answers if inquiry.calls[call].source == Source.FAILING}
    mended = {answers[call][0].text for call in failing if differs(*answers[call])}
    passing = [each.test for each in inquiry.tests if each.passed and each.test in original.paths]
    rerouted = sum(bool((original.paths[t] ^ replies.paths.get(t, frozenset())) - edited) for t in passing)
    lost = {e for e in original.covered - replies.covered - edited if any(e in own for own in inquiry.reach)}
    # Their roots count, since one odd call among many already tells much.
    shares = {
        "passing_calls_changed": share(differs, Source.PASSING),
        "passing_states_changed": share(lambda old, new: old.state != new.state, Source.PASSING),
        "failure_left_nearby": share(
            lambda old, new: _is_broken(new) and old.text == new.text in mended, Source.NEAR_FAILING
        ),
        "new_crashes": share(lambda old, new: _is_broken(new) and not _is_broken(old)),
        "new_throws": share(lambda old, new: new.thrown and not new.is_crash and old.value),
        "throws_lost": share(lambda old, new: old.thrown and not old.is_crash and new.value),
    }
    return Behaviour(
        answers,
        inquiry.calls,
        {name: sqrt(each) for name, each in shares.items()}
        | {"paths_changed": rerouted / max(1, len(passing))},
        any(new.breaks_equality and not old.breaks_equality for old, new in answers.values()),
        bool(lost - also_tested) and len(answers) >= _ENOUGH_CALLS,
    )


def _is_broken(answer: Answer) -> bool:
    return answer.is_crash or answer.ran_away
