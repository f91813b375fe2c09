"""Signs that a fix or its test is wrong."""

import pytest

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.challenge.behaviour import Behaviour
from mutemapr.repair.diagnose.failure import failure_of
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.checks import CHECKS
from mutemapr.repair.rank.diff import Diff
from mutemapr.repair.rank.ranker import dodges_in
from mutemapr.repair.workspace.history import History
from tests.repair.projects import MAIN, git, program_of, replacing, write

FEE = """
    class Fee {
        int base = 10;
        int of(int days, String name) {
            requireNonNull(name);
            if (days < 0) throw new IllegalArgumentException();
            int rate = 3;
            return base + rate * days;
        }
    }"""


def failure(message, exception="java.lang.AssertionError"):
    fields = {"entry": "T", "id": "t", "name": "T#t", "failure": exception, "message": message}
    return Outcome.read("m", fields | {"frames": ["FeeTest.java:3"]})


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
    assert str(failure_of(failure(message, exception))) == shown


@pytest.fixture
def repository(tmp_path):
    """The last commit changed the base, and the working tree the rate, with Windows line ends."""
    folder = tmp_path.resolve() / "my repo" / "fees"
    (folder / "src/test/java").mkdir(parents=True)
    git(folder.parent, "init")
    for text in (FEE.replace("10", "20").replace("3", "2"), FEE.replace("3", "2")):
        write(folder, Fee=text)
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Fees")
    test = 'class FeeTest {\n  void t() {\n    check(new Fee().of(7, "Ann"));\n  }\n}'
    write(folder, Fee=FEE.replace("\n", "\r\n"), FeeTest=test)
    return folder


@pytest.mark.parametrize(
    ("old", "new", "codes"),
    [
        ("base + rate", "base - rate", ""),
        ("rate = 3", "rate = 4", ""),
        ("rate = 3", "rate = 2", "undoes-uncommitted"),
        ("rate = 3", "rate = days > 9 ? 2 : 3", ""),
        ("base = 10", "base = 20", "undoes-last-commit"),
        ("base + rate * days", "days == 5 ? -1_250 : 0", "copies-expected-value"),
        ("base + rate * days", "1250", ""),
        ("requireNonNull(name);", "", "only-removes removes-validation"),
        ("throw new IllegalArgumentException();", "return 0;", "removes-validation"),
        ("if (days < 0) throw", "throw", "only-removes"),
        ("int rate = 3;", "return 0; int rate = 3;", "only-removes"),
        ("int rate = 3;", "throw new Error(); int rate = 3;", ""),
        ("int rate = 3;", "if (days == 0) return 0; int rate = 3;", ""),
        ("days < 0", "days < 0 || days == 7", "special-case"),
        ("days < 0", 'days < 0 || "Ann".equals(name)', "special-case"),
        ("days < 0", "days < 0 || days == 8", ""),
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
    fee = program.files[repository / MAIN / "Fee.java"]
    ours = replacing(fee, old, new)
    for patch in (ours, Patch.between({fee.path: fee.data}, {fee.path: fee.patched(ours)})):
        diff = Diff(patch, program, History(program), None, failures, Behaviour())
        assert [each.code for each in CHECKS if each.applies(diff)] == codes.split()
        assert list(dodges_in(diff)) == [each for each in codes.split() if not each.startswith("undoes")]
