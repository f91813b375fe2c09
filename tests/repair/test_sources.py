"""The sources of patches, with decoders that answer when they are told to."""

from concurrent.futures import Future
from math import log
from pathlib import Path
from types import SimpleNamespace

import pytest

from mutemapr.java.syntax.lines import Lines
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.repair.decoding.jobs import PlainEdit, Proposal, Repetition, Statement
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.generate.chains import Chains
from mutemapr.repair.generate.partial_fixes import PartialFixes
from mutemapr.repair.generate.repeats import Repeats
from mutemapr.repair.generate.source import Candidate, Round
from mutemapr.repair.generate.templates import Templates
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Change, Patch

PATH = Path("A.java")


class Decoders:
    """Each statement has edits without end, at its own start."""

    def __init__(self):
        self.asked = []

    def decode(self, statement, hints, offset, size):
        at = statement.start
        edits = (
            PlainEdit("MLE1", "", 1, (Splice(at, at + 1, str(n)),)) for n in range(offset, offset + size)
        )
        self.asked.append((Future(), [Proposal(-1 - n / 2, e, None) for n, e in enumerate(edits, offset)]))
        return self.asked[-1][0]

    def answer(self):
        while self.asked:
            future, chunk = self.asked.pop()
            future.set_result(chunk)


def suspect(start, belief, slowness=1.0):
    return Suspect(Statement(PATH, (), start), 1, 1.0, belief, slowness)


def taken(*suspects, base=None, times=8):
    decoders, found = Decoders(), []
    source = Templates(Round(None, base or Patch(), None), suspects, decoders, 0)
    assert (source.take(10), source.is_waiting) == ([], True)
    for _ in range(times):
        decoders.answer()
        found += source.take(10)
    return [each.patch for each in found]


def starts(patches):
    return [each.changes[-1].splices[0].start for each in patches]


def test_the_likelier_suspect_gets_more_of_the_first_patches():
    first = starts(taken(suspect(0, 0.95), suspect(10, 0.05)))[:20]
    assert (first[0], first.count(0) > first.count(10) > 0) == (0, True)


def test_a_slow_statement_is_tried_later_and_believed_no_less():
    quick, slow = (taken(suspect(0, 0.6, slowness), suspect(10, 0.4)) for slowness in (1, 100))
    assert (starts(quick)[0], starts(slow)[0]) == (0, 10)
    costs = {each: each.cost for each in quick}
    assert 0 in starts(both := [each for each in slow if each in costs])
    assert [each.cost for each in both] == [costs[each] for each in both]


def test_a_statement_whose_edits_all_clash_with_the_partial_fix_cannot_hold_up_the_search():
    assert taken(suspect(0, 1.0), base=Patch((Change(PATH, (Splice(0, 1, "x"),)),))) == []


def test_a_partial_fix_is_charged_for_its_patches_and_not_for_waiting():
    decoders, opened = Decoders(), Future()
    first = Round(SimpleNamespace(bodies_changed_by=lambda patch: []), Patch(), SimpleNamespace(outcomes=[1]))
    source = PartialFixes(first, 3, lambda *_: opened, lambda patch: False)
    fix = Patch((Change(PATH, (Splice(50, 51, "x"),)),))
    source.hear(Candidate(fix, first, "templates"), Verdict(fix, Kind.GETS_FURTHER))
    assert source.take(5) == []
    opened.set_result(Templates(Round(None, fix, None, 2), [suspect(0, 1.0)], decoders, 0))
    spent = source.spent
    assert [source.take(5) for _ in range(50)] == [[]] * 50
    decoders.answer()
    assert [len(each.patch.changes) for each in source.take(5)] == [2] * 5
    assert source.spent == spent + 5


def test_a_chain_is_asked_for_when_its_turn_has_come_and_is_one_patch_of_the_user_s_text():
    data, answer = b"a = 1;\nb = 1;\n", Future()
    program = SimpleNamespace(files={PATH: SimpleNamespace(data=data, lines=Lines(data))})
    templates, decoders = SimpleNamespace(next_turn=0), SimpleNamespace(chains=lambda statement: answer)
    source = Chains(Round(program, Patch(), None), [suspect(0, 0.5)], templates, decoders)
    assert (source.take(5), source.is_waiting) == ([], False)
    templates.next_turn = 20
    assert (source.take(5), source.is_waiting) == ([], True)
    splices = Splice(4, 5, "100"), Splice(13, 14, "100")
    answer.set_result([[Proposal(-1, PlainEdit("MLE1", "", 1, (each,)), None) for each in splices]])
    (candidate,) = source.take(5)
    assert spliced(data, candidate.patch.splices[PATH]) == b"a = 100;\nb = 100;\n"
    assert [each.line for each in candidate.patch.edits] == [1, 2]
    assert not source.is_waiting
    assert candidate.patch.without(candidate.patch.changes[0]).cost == pytest.approx(candidate.patch.cost)


def test_the_repetitions_of_an_unlikely_edit_stay_unlikely_when_it_is_trimmed_away():
    edit, *twins = (PlainEdit("MLE1", "", 1, (Splice(at, at + 1, "0"),)) for at in (0, 10, 20))
    first, place, answer = Round(None, Patch(), None), suspect(0, 1.0), Future()
    answer.set_result(Repetition([(each, 1.0) for each in twins], None))
    source, single = Repeats(None, SimpleNamespace(repeat=lambda *_: answer)), first.extended(place, edit, 12)
    candidate = Candidate(single, first, "templates", (place, Proposal(-12, edit, ("choice",))))
    source.hear(candidate, Verdict(single, Kind.GETS_FURTHER))
    everywhere = source.take(1)[0].patch
    costs = [everywhere.cost, *(everywhere.without(each).cost for each in everywhere.changes)]
    assert costs == pytest.approx([12 + n * log(2) for n in (2, 2, 1, 1)])
