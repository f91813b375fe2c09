"""A decoder's answers do not depend on what it remembers."""

from itertools import islice
from pathlib import Path
from threading import Event

import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.repair.decoding import decoder, jobs
from mutemapr.suggest.chains import likeliest_chains
from mutemapr.suggest.ranking import Ranker

CODE = "class A { void f(int[] a, int i, String s) { i = a[i] + s.length(); i = a[i] + s.hashCode(); } }"
STATEMENT = jobs.Statement(Path("A.java"), (), CODE.index("i = a"))


@pytest.fixture(scope="module")
def ranker():
    return Ranker()


def opened(ranker):
    return decoder.Decoder(ranker, [jobs.UnitSources({STATEMENT.path: CODE.encode()}, {}, [])], 0.001)


def chunk(running, offset, size):
    return running.decode(jobs.Decode(STATEMENT, jobs.Hints(), offset, size), Event())


def test_chunks_add_up_to_one_search_though_the_cache_is_emptied(ranker):
    snapshot, running, found = Snapshot(CODE), opened(ranker), []
    for offset in range(0, 200, 50):
        found += chunk(running, offset, 50)
        running.tidy()
    whole = islice(ranker.edits(snapshot, snapshot.statement_at(STATEMENT.start)), 200)
    assert [each.edit.splices for each in found] == [edit.splices for _, edit in whole]
    assert chunk(running, 70, 10) == found[70:80]


def test_a_search_goes_on_when_its_frontier_is_cut(ranker, monkeypatch):
    monkeypatch.setattr(decoder, "_KEPT_PARTIAL_EDITS", 60)
    running, found = opened(ranker), []
    for offset in range(0, 300, 50):
        found += chunk(running, offset, 50)
        running.tidy()
    assert len({each.edit.splices for each in found}) == 300


def test_a_long_job_is_tidied_on_the_way(ranker, monkeypatch):
    sizes, running, halve = [], opened(ranker), decoder.Frontier.halve
    monkeypatch.setattr(decoder, "_KEPT_PARTIAL_EDITS", 60)
    monkeypatch.setattr(decoder.Frontier, "halve", lambda each: sizes.append(len(each.queue)) or halve(each))
    assert len({each.edit.splices for each in chunk(running, 0, 300)}) == 300
    assert sizes


def test_an_edit_is_repeated_from_its_choices_alone(ranker):
    minus = next(
        each for each in chunk(opened(ranker), 0, 200) if each.edit.title.startswith("Change `+` to `-`")
    )
    ((edit, _),) = opened(ranker).repeat(jobs.Repeat(STATEMENT, jobs.Hints(), minus.choices)).at_twins
    assert [(each.start, each.text) for each in edit.splices] == [(CODE.rindex("+"), "-")]


def test_a_method_of_the_same_name_in_another_file_is_a_donor(ranker):
    other = b'class B { void f(int[] a) { if (a.length > 77) throw new Error("Too long"); } }'
    sources = jobs.UnitSources({STATEMENT.path: CODE.encode(), Path("B.java"): other}, {}, [])
    proposals = chunk(decoder.Decoder(ranker, [sources], 100), 0, 400)
    assert any(
        'if (a.length > 77) throw new Error("Too long");' in each.edit.splices[-1].text for each in proposals
    )


def test_a_repair_gets_the_chains_that_the_editor_would(ranker):
    snapshot = Snapshot(CODE)
    offered = likeliest_chains(ranker, snapshot, snapshot.statement_at(STATEMENT.start), 20)
    expected = [[edit.splices for edit, _ in each.links] for each in offered if each.links[1:]]
    found = opened(ranker).chains(jobs.Chain(STATEMENT))
    assert [[each.edit.splices for each in chain] for chain in found] == expected != []
