"""Signs that a fix or its test is wrong, and what git knows of the code."""

import subprocess

import pytest

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.diagnose.failure import failure_of
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.ranker import PatchRanker
from mutemapr.repair.workspace.history import History
from tests.repair.projects import MAIN, program_of, replacing, write

FEE = """
    class Fee {
        int of(int days, String name) {
            requireNonNull(name);
            if (days < 0) throw new IllegalArgumentException();
            int base = 10;
            int rate = 3;
            return base + rate * days;
        }
    }"""


def failure(message, exception="java.lang.AssertionError"):
    fields = {"entry": "T", "id": "t", "name": "T#t", "failure": exception, "message": message}
    return failure_of(Outcome.read("m", fields))


@pytest.mark.parametrize(
    ("message", "exception", "shown"),
    [
        ("total expected:<90> but was:<100>", "AssertionError", "expected 90, but got 100"),
        ("total ==> expected: <[1, 2]> but was: <[]>", "AssertionFailedError", "expected [1, 2], but got []"),
        ("expected:<a[b]c> but was:<a[]c>", "org.junit.ComparisonFailure", "expected abc, but got ac"),
        ("expected: java.lang.Long<1> but was: java.lang.Integer<1>", "E", "expected 1, but got 1"),
        ("expected [90] but found [100]", "AssertionError", "expected 90, but got 100"),
        ("\r\nExpected: is <90>\r\n     but: was <100>", "AssertionError", "expected 90, but got 100"),
        ('\nexpected: "a"\n but was: "b"', "AssertionFailedError", "expected a, but got b"),
        ("null", "java.lang.NullPointerException", "NullPointerException"),
        ("no\nway", "java.io.IOException", "IOException: no way"),
    ],
)
def test_expected_is_shown_against_actual(message, exception, shown):
    assert str(failure(message, exception)) == shown


@pytest.fixture
def repository(tmp_path):
    """The last commit changed the base, and the working tree the rate, with Windows line ends."""
    folder = tmp_path.resolve() / "my repo" / "fees"
    (folder / "src/test/java").mkdir(parents=True)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-C", folder.parent]
    subprocess.run([*git, "init", "-q"], check=True)
    for text in (FEE.replace("10", "20").replace("3", "2"), FEE.replace("3", "2")):
        write(folder, Fee=text)
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", "Fees"], check=True)
    write(folder, Fee=FEE.replace("\n", "\r\n"), New="class New {\n}")
    return folder


def files_of(folder, unsaved=None):
    program = program_of(folder, unsaved)
    return program.files[folder / MAIN / "Fee.java"], program.files[folder / MAIN / "New.java"]


@pytest.mark.parametrize(
    ("old", "new", "codes"),
    [
        ("base + rate", "base - rate", ""),
        ("rate = 3", "rate = 4", ""),
        ("rate = 3", "rate = 2", "undoes-uncommitted"),
        ("base = 10", "base = 20", "undoes-last-commit"),
        ("base + rate * days", "days == 5 ? -1_250 : 0", "copies-expected-value"),
        ("base + rate * days", "1250", ""),
        ("requireNonNull(name);", "", "only-removes removes-validation"),
        ("throw new IllegalArgumentException();", "return 0;", "removes-validation"),
        ("if (days < 0) throw", "throw", "only-removes"),
        ("int base = 10;", "return 0; int base = 10;", "only-removes"),
        ("int base = 10;", "throw new Error(); int base = 10;", ""),
        ("int base = 10;", "if (days == 0) return 0; int base = 10;", ""),
        ("days < 0", "false", "constant-condition"),
        ("days < 0", "days < days", "constant-condition"),
        ("days < 0", "isOld() && !isOld()", "constant-condition"),
        (
            "requireNonNull(name);",
            "try { requireNonNull(name); } catch (Exception e) {}",
            "swallows-exception",
        ),
    ],
)
def test_warnings_read_the_diff_whoever_wrote_it(repository, old, new, codes):
    failures = [failure("expected:<-1250.0> but was:<25.0>"), failure("expected:<0> but was:<1>")]
    program = program_of(repository)
    ranker, fee = PatchRanker(program, History(repository, None), failures), files_of(repository)[0]
    ours = replacing(fee, old, new)
    for patch in (ours, Patch.between({fee.path: fee.data}, {fee.path: fee.patched(ours)})):
        assert [each.code for each in ranker.warnings(patch)] == codes.split()
    is_ranked_down = ranker.features(ours).cost > ours.cost
    assert is_ranked_down == codes.startswith(("only", "constant", "swallows"))


def test_changed_lines(repository):
    fee, new = files_of(repository)
    assert History(repository, None).changed_lines(fee) == {6}
    assert History(repository, "HEAD~1").changed_lines(fee) == {5, 6}
    assert History(repository, None).changed_lines(new) == {1, 2}
    gap = {fee.path: fee.text.replace("requireNonNull(name);", "")}
    assert History(repository, None).changed_lines(files_of(repository, gap)[0]) == {2, 4, 6}
