"""Taking hunks back, on files that are changed at random."""

import random
from pathlib import Path

import pytest

from mutemapr.java.syntax.nodes import parse, walk
from mutemapr.java.syntax.source import spliced
from mutemapr.java.syntax.tokens import differing, substituted, tokens
from mutemapr.repair.regression.change import undoing
from mutemapr.repair.regression.hunks import Hunk, Text

FILES = sorted(
    (Path(__file__).parents[2] / "benchmarks/modern/development").glob("*/project/src/main/**/*.java")
)
KINDS = (("_statement", "local_variable_declaration"), ("_expression", "method_invocation", "_literal"))


def changed(data, chance):
    """A statement or an expression gives way to another, or a statement goes or comes."""
    kind = chance.choice(KINDS)
    one, other = chance.choices([n for n in walk(parse(data).root_node) if n.type.endswith(kind)], k=2)
    is_listed = kind == KINDS[0] and one.parent.type == "block"
    code = chance.choice([other.text, *[b"", one.text + b" // why\n" + other.text] * is_listed])
    result = data[: one.start_byte] + code + data[one.end_byte :]
    return data if parse(result).root_node.has_error else result


@pytest.mark.parametrize("seed", range(60))
def test_undoing_a_hunk_or_all_its_parts_gives_the_old_code(seed):
    chance = random.Random(seed)
    path = chance.choice(FILES)
    old = new = path.read_bytes().replace(b"\n", chance.choice([b"\n", b"\r\n"]))
    for _ in range(4):
        new = changed(new, chance)
    hunks = [Hunk.of_file(Text(path, old), Text(path, new))] * (tokens(old.decode()) != tokens(new.decode()))
    while any(each.parts for each in hunks):
        hunks = [part for each in hunks for part in (chance.random() < 0.7 and each.parts) or [each]]
        assert tokens(spliced(new, undoing(hunks).splices[path]).decode()) == tokens(old.decode())


def test_only_the_token_that_differs_is_a_leaf_wherever_its_method_has_gone():
    old = b"class A { int f() { return 1; } boolean g(int n) { return n >= 1; } }"
    new = b"class A {\n /** Moved. */ boolean g(int n) {\n return n > 1; }\n int f() { return 1; } }"
    file = Hunk.of_file(Text(Path(), old), Text(Path(), new))
    assert [each.undoing.text for each in file.descendants() if not each.parts] == [">="]


def test_words_are_replaced_outside_strings_and_members():
    code = 'f(a.b, b, "b", b(), a.size() + 1)'
    replacements = {("b",): "c", tokens("a.size()"): "n"}
    assert substituted(code, replacements) == 'f(a.b, c, "b", b(), n + 1)'
    assert differing("x > 1 && y", "x >= 1 && y") == [">", ">="]
