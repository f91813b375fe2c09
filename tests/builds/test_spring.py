"""A Spring Boot reactor with MockMvc, JPA on an embedded database, and profiles of both Spring and Maven."""

from threading import Event

import pytest

from mutemapr.repair import loop
from mutemapr.repair.judge.verdict import Kind
from mutemapr.repair.request import Request
from mutemapr.repair.session import RepairSession
from tests.repair.projects import replacing

BILLING = "billing/src/main/java/clinic/billing/Billing.java"
FAULT = "if (minutes < 15)"


@pytest.fixture(scope="module")
def folder(copy_project):
    return copy_project("clinic", "mvn")


@pytest.fixture(scope="module")
def session(folder):
    with RepairSession(folder, jobs=1) as running:
        yield running


@pytest.fixture(scope="module")
def case(session):
    return session.prepare(Request(), lambda message: None, Event())


def test_start_up_and_other_threads_count_for_each_test(case, folder):
    baseline = case.suite.baseline
    billing = baseline.build.program.files[folder / BILLING]
    in_constructor, on_other_thread = (
        billing.probes(billing.data.index(code)).start for code in (b"this.rate", b"return 0")
    )
    outcomes = {each.name.rpartition("#")[2]: each for each in baseline.outcomes.values()}
    assert [name for name, each in outcomes.items() if each.failure] == ["aQuarterOfAnHourIsFree"]
    assert [in_constructor in each.covered for each in outcomes.values()] == [True] * 4
    assert on_other_thread in outcomes["chargesOnAnotherThread"].covered
    assert not any(each.is_external for each in outcomes.values())


def test_candidates_share_a_context_until_one_changes_its_state(case, folder, session):
    billing = case.suite.baseline.build.program.files[folder / BILLING]
    log = session.pool.spare.scratch.folder / "beans"
    note = (
        f'try (var log = new java.io.FileWriter("{log.as_posix()}", true)) {{ log.write(hashCode() + " "); }}'
    )
    note += " catch (java.io.IOException e) {}"
    steps = [
        ("if (minutes < 14)", Kind.FAILS),
        ("if (minutes < 13)", Kind.FAILS),
        (f"visits.deleteAll(); {FAULT}", Kind.FAILS),
        ("if (minutes < 12)", Kind.FAILS),
        (f"goodwill = 1; {FAULT}", Kind.FAILS_DIFFERENTLY),
        ("if (minutes < 11)", Kind.FAILS),
    ]
    candidates = [replacing(billing, FAULT, f"{note} {code}") for code, _ in steps]
    candidates.append(replacing(billing, "hourlyRate / 60", "0"))
    verdicts = case.judge.verdicts(session.pool.spare, candidates)
    assert [each.kind for each in verdicts] == [*(kind for _, kind in steps), Kind.BREAKS]
    beans = log.read_text().split()
    assert [beans.index(each) for each in beans] == [0, 0, 0, 3, 3, 5]


def test_it_is_repaired_and_the_builds_folders_get_no_candidate(case, folder, session, monkeypatch):
    def built():
        return {file: file.stat().st_mtime_ns for file in folder.glob("*/target/**/*")}

    monkeypatch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
    session.pool.rest()
    before = built()
    result = session.repair(Request(top=1))
    (fix,) = result.fixes
    assert (fix.verified, fix.tests_run) == (True, 4)
    assert [(edit.path, edit.line) for edit in fix.edits] == [(folder / BILLING, 21)]
    assert str(result.failures[0]) == "expected 0, but got 30"
    assert built() == before
