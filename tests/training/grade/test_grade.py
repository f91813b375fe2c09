import json
import random
from statistics import mean

import pytest
from typer.testing import CliRunner

from mutemapr.errors import UserError
from mutemapr.repair.rank.grades import Coefficients, confidence_of
from mutemapr.suggest.diff import unified_diff
from mutemapr_training.cli import app
from mutemapr_training.grade.examples import Example
from mutemapr_training.grade.fitting import fitted, left_out_confidences

TRUTH = {"bias": 1.0, "cost": -0.5, "new_crashes": -2.0}


def drawn(count, seed):
    chance = random.Random(seed)
    for number in range(count):
        features = {"cost": chance.uniform(0, 6), "new_crashes": chance.randrange(2)}
        is_right = chance.random() < confidence_of(features, TRUTH)
        yield Example("set", f"{'abc'[number % 3]}-{number}", "", is_right, False, 0, 0, features)


def test_the_fit_finds_the_odds_that_the_labels_were_drawn_with():
    found = fitted(list(drawn(4000, 0))).found
    assert {name: found[name] for name in TRUTH} == pytest.approx(TRUTH, abs=0.2)
    assert found["special-case"] < -3


def test_a_project_is_judged_without_its_own_labels():
    examples = list(drawn(300, 1))
    examples += [
        Example("set", f"d-{n}", "", True, False, 0, 0, {"cost": 6, "telltale": 1}) for n in range(200)
    ]
    assert mean(left_out_confidences(examples)[300:]) < 0.3


def test_the_command_labels_the_traces_and_writes_a_ranker_that_a_bundle_can_hold(tmp_path):
    code = "class A { int n = 1; }\n"
    for name in ("one-1", "two-1"):
        bug = tmp_path / "bugs" / name
        (bug / "project").mkdir(parents=True)
        (bug / "project/A.java").write_text(code)
        (bug / "bug.json").write_text('{"schema": 1}')
        (bug / "fix.diff").write_text(unified_diff("A.java", code, code.replace("1", "2")))
        grades = (
            {"event": "grade", "patch": {"id": new, "splices": [["/p/A.java", 18, 19, new]]}}
            | {"cost": cost, "others_fixed": 0, "alike": [], "features": {"new_crashes": int(new == "3")}}
            for new, cost in (("2", 5), ("3", 4))
        )
        events = [
            {"event": "baseline", "root": "/p"},
            *grades,
            {"event": "result", "status": "repaired", "culprits": []},
        ]
        (tmp_path / f"{name}.trace.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in events))
    out = tmp_path / "out"
    done = CliRunner().invoke(app, ["grade", str(tmp_path / "bugs"), str(tmp_path), "--out", str(out)])
    assert (
        "It is first for 2 (2 identical); by probability alone for 0, and by chance for 1.0." in done.output
    )
    assert Coefficients.of(out).found["new_crashes"] < 0
    assert Coefficients.of(tmp_path) == Coefficients.of(None)
    (out / "ranker.json").write_text("{}")
    with pytest.raises(UserError, match="is damaged"):
        Coefficients.of(out)
