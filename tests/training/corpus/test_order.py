import random

import pytest

from mutemapr.java.syntax.nodes import parse
from mutemapr.java.syntax.source import Splice
from mutemapr_training.corpus.dataset import Fault
from mutemapr_training.corpus.order import in_repair_order


def orders(body, first, second):
    code = f"class A {{ void m() {{ {body} }} }}"
    faults = [
        Fault(code.index(each), (Splice(code.index(each), code.index(each), " "),))
        for each in (first, second)
    ]
    root = parse(code.encode()).root_node
    return {
        tuple(map(faults.index, in_repair_order(root, faults, random.Random(seed)))) for seed in range(20)
    }


@pytest.mark.parametrize(
    ("body", "first", "second"),
    [
        ("int a = 1; f(); g(a);", "int a", "g(a)"),
        ("a[i] += 1; int b = a[0]; g(b);", "a[i]", "g(b)"),
        ("if (p) { f(); g(); }", "if", "g()"),
        ("if (p) return; f(); g();", "if", "g()"),
        ("p = q; if (p) { f(); g(); }", "p = q", "g()"),
    ],
)
def test_what_another_fault_depends_on_comes_first(body, first, second):
    assert orders(body, first, second) == {(0, 1)}


def test_unrelated_faults_come_in_either_order():
    assert orders("int a = 1; f(a == b); g(b);", "int a", "g(b)") == {(0, 1), (1, 0)}
