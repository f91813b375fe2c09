import random
from pathlib import Path

from mutemapr.java.syntax.source import Splice
from mutemapr.project.description import NotRun, Project
from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.diagnose.wording import Sentence
from mutemapr.repair.patch import PlacedEdit
from mutemapr.repair.report.result import FailureGroup, FileChange, Repair, Result, Stats, SuspiciousLine
from mutemapr.repair.report.sarif import error_sarif, result_sarif

ROOT = Path("/my shop").absolute()
FILE = ROOT / "src/Ca#rt.java"
FAILURES = (Failure("CartTest#total[1](x)", "AssertionError", "", None, None),)
CAUSES = (FailureGroup((FAILURES[0].test,), (0,)),)


def findings(status, **more):
    result = Result(Project(ROOT, "plain", ()), status, Stats(), FAILURES, causes=CAUSES, **more)
    return result_sarif(result)["runs"][0]["results"]


def test_applying_its_replacements_gives_the_fix():
    chance = random.Random(0)
    for _ in range(100):
        pieces = chance.choices(["a", "é", "😀", "\t", "\n", "\r\n"], k=30)
        start, end = (len("".join(pieces[:at]).encode()) for at in sorted(chance.choices(range(31), k=2)))
        change = FileChange(FILE, "src/Ca#rt.java", "".join(pieces), (Splice(start, end, "new"),), "UTF-8")
        fix = Repair(
            "Title", 1, True, 2, 0, (), (), {}, (PlacedEdit(FILE, 1, "MO1", ""),), (change,), 2, "jvm"
        )
        (replacement,) = findings("repaired", fixes=(fix,))[0]["fixes"][0]["artifactChanges"][0][
            "replacements"
        ]
        lines, region = change.before.splitlines(keepends=True), replacement["deletedRegion"]
        first, last = (
            len("".join(lines[: region[f"{side}Line"] - 1])) + region[f"{side}Column"] - 1
            for side in ("start", "end")
        )
        assert (
            change.before[:first] + replacement["insertedContent"]["text"] + change.before[last:]
            == change.after
        )


def test_without_a_fix_it_has_the_suspicious_lines_and_names_stay_text():
    why = (Sentence('`all[0]` was "secret".', "`all[0]` was a string."),)
    (finding,) = findings("not-repaired", suspicious=(SuspiciousLine(FILE, 7, 1.0, 0.1, why=why),))
    assert finding["message"]["text"] == (
        r"`all\[0\]` was a string. A possible cause of these failures: CartTest#total."
    )
    assert finding["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/Ca%23rt.java", "uriBaseId": "PROJECT"},
        "region": {"startLine": 7},
    }


def test_what_was_not_run_is_there_even_without_a_finding():
    result = Result(
        Project(ROOT, "plain", ()), "already-passing", Stats(), not_run=(NotRun("AIT[1]", "late"),)
    )
    (run,) = result_sarif(result)["runs"]
    (notification,) = run["invocations"][0]["toolExecutionNotifications"]
    assert notification["message"]["text"] == r"Not run: AIT\[1\]: late."
    assert run["properties"]["not_run"] == [{"what": "AIT[1]", "why": "late"}]


def test_paths_start_at_the_top_of_the_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    line = SuspiciousLine(tmp_path / "shop/Cart.java", 7, 1.0, 0.1)
    result = Result(
        Project(tmp_path / "shop", "plain", ()),
        "not-repaired",
        Stats(),
        FAILURES,
        causes=CAUSES,
        suspicious=(line,),
    )
    (run,) = result_sarif(result)["runs"]
    assert (
        run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "shop/Cart.java"
    )
    assert run["originalUriBaseIds"]["PROJECT"]["uri"] == f"{tmp_path.as_uri()}/"


def test_a_run_that_failed_does_not_claim_to_have_found_nothing():
    assert "results" not in error_sarif("No JDK")["runs"][0]
