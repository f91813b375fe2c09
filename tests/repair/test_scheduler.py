"""The scheduler and the clock, with sources that count and a tester that runs nothing."""

from collections import Counter
from concurrent.futures import Future
from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace

import pytest

from mutemapr.java.syntax.source import Splice
from mutemapr.repair.generate.source import Candidate
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Change, Patch
from mutemapr.repair.search import clock, scheduler
from mutemapr.repair.trace import Trace


@pytest.fixture(autouse=True)
def time(monkeypatch):
    now = SimpleNamespace(seconds=1.0)

    def sleep(seconds):
        now.seconds += seconds

    for module in (clock, scheduler):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: now.seconds, sleep=sleep))
    return now


class Texts:
    def __init__(self, name, texts=None, share=1.0, is_waiting=False):
        self.name, self.share, self.is_waiting, self.spent = name, share, is_waiting, 0
        self.texts = (f"{name}{number}" for number in count()) if texts is None else iter(texts)
        self.heard = []

    def take(self, count):
        patches = [Patch((Change(Path("A.java"), (Splice(0, 0, t),)),)) for t in islice(self.texts, count)]
        self.spent += len(patches)
        return [Candidate(each, None, self.name) for each in patches]

    def hear(self, candidate, verdict):
        self.heard.append(candidate.source)


class Search:
    def __init__(self, *sources, finishes=True):
        self.batches, self.jobs, self._finishes = [], [], finishes
        self.scheduler = scheduler.Scheduler(sources, self._test, Trace())

    def _test(self, batch, report):
        self.batches.append(batch)
        self.jobs.append(job := Future())
        if self._finishes:
            for each in batch:
                report(each, Verdict(each.patch, Kind.FAILS))
            job.set_result(None)
        return job

    def steps(self, number, workers=2):
        return [each for _ in range(number) for each in self.scheduler.step(workers)]

    @property
    def tested(self):
        return Counter(each.source for batch in self.batches for each in batch)


def test_each_source_gets_its_share_and_hears_every_verdict():
    sources = Texts("a"), Texts("b", share=0.25), Texts("c", share=0)
    search = Search(*sources)
    verdicts = search.steps(15)
    assert search.tested["a"] / search.tested["b"] == pytest.approx(4, rel=0.1)
    assert search.tested["c"] == 0
    assert [len(each.heard) for each in sources] == [len(verdicts)] * 3


def test_a_patch_is_tested_once_and_the_search_ends_with_the_last_verdict():
    search = Search(Texts("a", "xyz"), Texts("b", "wxy"))
    assert search.steps(1) == []
    assert not search.scheduler.is_exhausted
    assert len(search.steps(1)) == 4
    assert search.scheduler.is_exhausted


def test_a_source_that_waits_holds_up_nothing_at_hand_and_is_not_crowded_out():
    slow = Texts("slow", "x", is_waiting=True)
    search = Search(slow, Texts("quick"))
    search.steps(300)
    assert search.tested["slow"] == 1
    assert 50 < search.tested["quick"] < 200
    slow.is_waiting = False
    search.steps(5)
    assert search.tested["quick"] > 500


def test_a_source_that_waits_keeps_the_search_open():
    search = Search(Texts("a", ""), late := Texts("late", "", is_waiting=True))
    search.steps(5)
    assert not search.scheduler.is_exhausted
    late.texts, late.is_waiting = iter("x"), False
    assert (len(search.steps(2)), search.scheduler.is_exhausted) == (1, True)


def test_it_takes_no_more_than_the_workers_can_test():
    search = Search(source := Texts("a"), finishes=False)
    search.steps(50, workers=3)
    assert len(search.jobs) == 3
    assert source.spent < 300
    search.jobs[0].set_exception(OSError("The disk is full."))
    with pytest.raises(OSError, match="full"):
        search.steps(1)


def test_batches_grow_unless_they_are_slow(time):
    quick, slow = Search(Texts("a")), Search(Texts("a"), finishes=False)
    quick.steps(60)
    for _ in range(40):
        slow.steps(1)
        time.seconds += 10
        slow.jobs[-1].set_result(None)
    sizes = [[len(each.batches[at]) for at in (0, -1)] for each in (quick, slow)]
    assert sizes == [pytest.approx([24, 1024], rel=0.1), pytest.approx([24, 256], rel=0.1)]


def test_the_clock_stands_still_for_a_first_run_and_allows_a_few_seconds_more(time):
    limited, unlimited = clock.Clock(60, spent=100), clock.Clock(None)
    with limited.paused():
        time.seconds += 500
    time.seconds += 47
    assert (limited.seconds, limited.is_overdue) == (62, False)
    time.seconds += 2
    assert (limited.is_overdue, unlimited.is_overdue) == (True, False)


def test_only_the_best_fix_may_take_over_a_quarter_of_the_time_from_the_search():
    limited, unlimited = clock.Clock(60), clock.Clock(None)
    assert [limited.end_of_search(needed=0, wanted=each) for each in (1, 11.5, 600)] == [60, 50, 45]
    assert [limited.end_of_search(needed=each, wanted=600) for each in (11.5, 41.5)] == [45, 20]
    assert unlimited.end_of_search(needed=600, wanted=600) == 120
