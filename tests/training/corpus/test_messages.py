import pytest

from mutemapr_training.corpus.messages import announces_fix, hints_at_fix, is_production


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Fix NPE and add a test", True),
        ("Count the last item\n\nThe total was wrong. Also updates the docs.", True),
        ("Prevent IllegalStateException on close", True),
        ("Add a prefix option", False),
        ("Fix typo", False),
        ("Fix javadoc warnings", False),
        ("Fix the log message", False),
        ("Fix flaky CartTest", False),
        ('Revert "Fix the total"', False),
    ],
)
def test_which_messages_announce_a_fix(message, expected):
    assert announces_fix(message) == expected


def test_a_ticket_is_a_hint_unless_the_message_names_another_purpose():
    assert hints_at_fix("SHOP-12 Empty cart shows a price")
    assert not hints_at_fix("SHOP-13 Optimise the total")
    assert not hints_at_fix("Empty cart shows a price")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src/main/java/a/Contest.java", True),
        ("src/main/java/latest/Testimony.java", True),
        ("src/test/java/a/Cart.java", False),
        ("core/src/integrationTest/java/Cart.java", False),
        ("shop-tests/src/main/java/Cart.java", False),
        ("src/CartTest.java", False),
        ("src/Cart.kt", False),
    ],
)
def test_which_paths_hold_production_code(path, expected):
    assert is_production(path) == expected
