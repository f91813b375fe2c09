import pytest

from mutemapr.errors import UserError
from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline.targets import targeted

NAMES = ["shop.CartTest#total", "shop.CartTest#tax[2]", "shop.CartTest$Empty#total", "bank.LoanTest#rate"]
OUTCOMES = [Outcome.read("m", {"entry": n.partition("#")[0], "id": n, "name": n}) for n in NAMES]


@pytest.mark.parametrize(
    ("pattern", "chosen"),
    [
        ("CartTest", [0, 1, 2]),
        ("shop.CartTest#tax", [1]),
        ("CartTest#tax[2]", [1]),
        ("CartTest$Empty", [2]),
        ("*Test#rate+tax", [1, 3]),
        ("bank/*Test.java, #tax", [1, 3]),
        ("!CartTest", [3]),
        ("%regex[.*Loan.*]", [3]),
        ("%regex[.*Lo{1,2}an.*], %regex[#ta.*]", [1, 3]),
    ],
)
def test_patterns_are_those_of_maven(pattern, chosen):
    assert [each.name for each in targeted([pattern], OUTCOMES)] == [NAMES[index] for index in chosen]


def test_a_misspelt_name_gets_a_hint():
    with pytest.raises(UserError, match=r"No test matches CardTest\. Did you mean CartTest\?"):
        targeted(["CardTest"], OUTCOMES)
