"""What a patch does to the tests themselves."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CLASSES, ancestors, child_of_type, children, name_of, parse, text, walk
from mutemapr.java.syntax.tokens import Tokens, tokens_of
from mutemapr.repair.report.review import ChangedTest, TestChange
from mutemapr.repair.verify.runs import Run

_CHECKS = re.compile(r"(assert|verify|expect|fail|check|should|then)([A-Z]\w*)?")
_WAYS_OUT = re.compile(r"assum\w+|abort")


def changed_tests(
    before: Run, original: Run, after: Run, old: Mapping[Path, str], new: Mapping[Path, str]
) -> Iterator[ChangedTest]:
    """`original` is the run of the old tests on the patched code. The texts are of the changed files."""
    then, now = _methods(old), _methods(new)
    # The failure of a class's set-up leaves no trace once it is mended.
    for test in (each for each in before.statuses if "#" in each and before.runs(each)):
        change = _change_of_checks(then[test], now[test]) if test in then and test in now else None
        if not after.runs(test):
            is_untouched = test not in then and not after.count(test, "skipped")
            change = (
                "excluded" if is_untouched else "deleted" if test in then.keys() - now.keys() else "disabled"
            )
        elif (
            after.runs(test) < original.runs(test) or test in original.failures.keys() - after.failures.keys()
        ):
            change = "weakened"
        # Where the original could not run, only a test that checks as much as before is believed.
        would_fail = (
            test in original.failures
            if original.runs(test)
            else test in before.failures and change != "changed"
        )
        if change:
            yield ChangedTest(test, change, would_fail and test not in after.failures)


def _methods(texts: Mapping[Path, str]) -> dict[str, Node]:
    """By names such as shop.CartTest$Empty#total."""
    found = {}
    for root in (parse(each.encode()).root_node for each in texts.values()):
        package = child_of_type(root, "package_declaration")
        prefix = f"{text(children(package)[-1])}." if package else ""
        for method in (each for each in walk(root) if each.type == "method_declaration"):
            owners = [name_of(each) for each in ancestors(method) if each.type in CLASSES]
            found[f"{prefix}{'$'.join(reversed(owners))}#{name_of(method)}"] = method
    return found


def _change_of_checks(old: Node, new: Node) -> TestChange | None:
    then, now = _checks(old), _checks(new)
    if now.total() < then.total() or _ways_out(new) > _ways_out(old):
        return "weakened"
    return "changed" if then - now else None


def _checks(method: Node) -> Counter[Tokens]:
    def is_check(node: Node) -> bool:
        calls = (each for each in walk(node) if each.type == "method_invocation")
        return node.type == "assert_statement" or (
            node.type == "expression_statement" and any(_CHECKS.fullmatch(name_of(each)) for each in calls)
        )

    return Counter(tokens_of(each) for each in walk(method) if is_check(each))


def _ways_out(method: Node) -> int:
    return sum(
        (each.type == "return_statement" and not children(each))
        or (each.type == "catch_clause" and not _checks(each) and "throw" not in tokens_of(each))
        or (each.type == "method_invocation" and bool(_WAYS_OUT.fullmatch(name_of(each))))
        for each in walk(method)
    )
