import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.suggest.diff import unified_diff
from mutemapr_training.bench.bug import find_bugs
from mutemapr_training.bench.command import bench
from mutemapr_training.bench.comparison import change_of
from mutemapr_training.bench.running import Run, run_once, trace_of
from mutemapr_training.bench.table import row_of, summary
from mutemapr_training.bench.traces import story_of

CALENDAR = Path(__file__).parents[2] / "builds/projects/calendar"
FILE = "source/calendar/Week.java"
CODE = (CALENDAR / FILE).read_text()
FAULT = "day == 6 && day == 7"


def diff_to(condition):
    return unified_diff(FILE, CODE, CODE.replace(FAULT, condition))


def add_bug(folder, name, **fields):
    shutil.copytree(CALENDAR, folder / name / "project")
    (folder / name / "fix.diff").write_text(diff_to("day == 6 || day == 7"))
    (folder / name / "bug.json").write_text(json.dumps({"schema": 1, **fields}))


@pytest.fixture
def bug(tmp_path):
    add_bug(tmp_path, "week", arguments=["--test", "WeekTest#testWeekend", "--verify", "affected"])
    (tmp_path / "week/equivalent").mkdir()
    (tmp_path / "week/equivalent/swapped.diff").write_text("Or commutes.\n" + diff_to("day == 7 || day == 6"))
    return find_bugs(tmp_path)[0]


def row_for(bug, *conditions, status="repaired", lines=(4, 5)):
    fixes = [
        {"verified": status == "repaired", "edits": [{}], "diff": diff_to(condition)}
        for condition in conditions
    ]
    suspicious = [{"file": FILE, "line": line} for line in lines]
    return row_of(
        bug, Run([], 1, 1, {"status": status, "fixes": fixes, "suspicious": suspicious}), bug.folder / "trace"
    )


def test_outcomes_and_ranks(bug):
    rows = [
        row_for(bug, "day > 5", "day==6 /* or */\n || day==7"),
        row_for(bug, "day == 7 || day == 6"),
        row_for(bug, "day > 5"),
        row_for(bug, "day == 6 || day == 7", status="partial"),
    ]
    assert [(row.outcome, row.correct_rank, row.fault_rank, row.reason) for row in rows] == [
        ("identical", 2, 2, ""),
        ("equivalent", 1, 2, "Or commutes."),
        ("plausible", None, 2, ""),
        ("partial", None, 2, ""),
    ]
    assert summary(rows).splitlines() == [
        "4 bugs: 3 plausible, 2 correct (1 ranked first), 1 identical, 0 errors",
        "   2  wrong fix ranked first",
        "   1  not reached in time",
    ]


@pytest.mark.parametrize(
    ("conditions", "run", "cause"),
    [
        (["day == 7 || day == 6", "day > 5"], {}, None),
        (["day > 5", "day == 7 || day == 6"], {}, "wrong fix ranked first"),
        (["day > 5"], {}, "wrong fix ranked first"),
        (["day > 5"], {"lines": [4]}, "fault not located"),
        ([], {"status": "not-repaired"}, "not reached in time"),
        ([], {"status": "error"}, "does not build"),
        ([], {"status": "already-passing"}, "no test fails"),
    ],
)
def test_each_miss_has_its_cause(bug, conditions, run, cause):
    assert row_for(bug, *conditions, **run).cause == cause


@pytest.mark.parametrize(
    ("operator", "verdict", "later", "cause"),
    [
        ("||", "runs-away", {}, "right fix rejected"),
        ("||", "plausible", {"event": "confirmation", "verified": False}, "right fix rejected"),
        ("||", "plausible", {"event": "build", "objection": "It breaks a test."}, "right fix rejected"),
        ("||", "plausible", {}, "not reached in time"),
        ("|", "fails", {}, "not reached in time"),
    ],
)
def test_the_trace_tells_what_became_of_the_right_fix(bug, operator, verdict, later, cause):
    at, path = CODE.index("&&"), f"/project/{FILE}"
    patch = {"id": "1", "splices": [[path, at, at + 2, f" {operator} "]]}
    events = [
        {"event": "baseline", "root": "/project"},
        {"event": "suspects", "suspects": [{"file": path, "line": 5}]},
        {"event": "verdict", "patch": patch, "verdict": verdict},
        {"event": "ranking", "patch": patch} | later,
    ]
    (bug.folder / "trace").write_text("".join(json.dumps(each) + "\n" for each in events) + '{"event": "cut')
    assert row_for(bug, status="not-repaired", lines=()).cause == cause


@pytest.mark.parametrize(("old", "new"), [("int day", "long day"), (FAULT, '"Sat Sun".contains("" + day)')])
def test_a_fix_is_not_expressible_unless_an_equivalent_one_is(bug, old, new):
    bug.reference.write_text(unified_diff(FILE, CODE, CODE.replace(old, new)))
    assert row_for(bug, status="not-repaired").cause == "not reached in time"
    shutil.rmtree(bug.folder / "equivalent")
    assert row_for(bug, status="not-repaired").cause == "fix not expressible"


def test_bugs_are_chosen_by_name_and_ordered_by_number(tmp_path):
    for name in ("a-10", "a-9", "b-1"):
        add_bug(tmp_path, name)
    assert [bug.name for bug in find_bugs(tmp_path, ["a-*"])] == ["a-9", "a-10"]
    with pytest.raises(UserError, match="matches c"):
        find_bugs(tmp_path, ["c"])


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "is not JSON"), ('{"schema": 2}', '"schema": 1'), ('{"schema": 1, "arguments": "x"}', "a list")],
)
def test_a_bad_description_is_refused(bug, text, message):
    (bug.folder / "bug.json").write_text(text)
    with pytest.raises(UserError, match=message):
        find_bugs(bug.folder.parent)


def test_a_run_is_kept_and_never_mixed_with_other_options(tmp_path):
    add_bug(tmp_path, "week", arguments=["--classpath", "missing.jar"])
    (bug,) = find_bugs(tmp_path)
    run = run_once(bug, 5, [], tmp_path)
    assert "missing.jar" in run.report["message"]
    assert row_of(bug, run, trace_of(bug, tmp_path)).outcome == "error"
    shutil.rmtree(bug.project)
    assert run_once(bug, 5, [], tmp_path) == run
    with pytest.raises(UserError, match="was run with --timeout 5"):
        run_once(bug, 6, [], tmp_path)


def test_the_command_repairs_a_copy(bug, tmp_path):
    command = [sys.executable, "-c", "from mutemapr_training.cli import main; main()", "bench", tmp_path]
    subprocess.run([*command, "--out", tmp_path / "out", "--timeout", "60"], check=True)
    (row,) = csv.DictReader((tmp_path / "out/results.csv").read_text().splitlines())
    assert (row["bug"], row["outcome"], row["fault_rank"], row["edits"]) == ("week", "identical", "1", "1")
    assert (tmp_path / "out/results.png").read_bytes().startswith(b"\x89PNG")
    assert not (bug.project / "target").exists()
    story = story_of(bug, trace_of(bug, tmp_path / "out"), [change_of(bug, bug.reference.read_bytes())])
    assert (story.was_tested, story.has_held, (FILE, 5) in story.searched) == (True, True, True)


def test_a_cluster_runs_each_bug_and_keeps_their_order(tmp_path, scheduler):
    names = ["a", "b", "c"]
    for name in names:
        add_bug(tmp_path, name, arguments=["--classpath", f"{name}.jar"])
    bench(tmp_path, tmp_path / "out", scheduler=scheduler)
    rows = csv.DictReader((tmp_path / "out/results.csv").read_text().splitlines())
    assert [row["bug"] for row in rows] == names
    for bug in find_bugs(tmp_path):
        assert f"{bug.name}.jar" in run_once(bug, 120, [], tmp_path / "out").report["message"]
