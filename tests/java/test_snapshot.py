import re
from pathlib import Path
from random import Random

import pytest

from mutemapr.errors import UserError
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import is_statement, member_of, statements, text, walk
from mutemapr.java.syntax.source import MAX_BYTES, Splice, read_source
from mutemapr.java.types.kinds import INT, STRING

SAMPLE = Path(__file__).with_name("Sample.java").read_text(encoding="utf-8")
PIECES = [
    *'{}();."<é ',
    "",
    "",
    "\n",
    "//",
    "/*",
    "int ",
    "long z = 1;",
    "return;",
    "items",
    "static ",
    "x -> ",
]


def table_of(snapshot, node=None):
    """All that the snapshot says of each node, without positions."""
    return [row(snapshot, each) for each in walk(node or snapshot.root)]


def row(snapshot, node):
    found = [node.type, str(snapshot.type_of(node)), str(snapshot.expected_type(node))]
    if is_statement(node):
        scope, flow = snapshot.scope_at(node), snapshot.flow
        found += [(v.name, str(v.type), scope.is_readable(v), scope.is_writable(v)) for v in scope.variables]
        found += [sorted(map(str, snapshot.thrown_by(node))), str(scope.return_type), len(scope.methods)]
        found += [flow.completes_normally(node), flow.may_be_skipped(node), flow.is_needed_jump(node)]
    return found


def keystroke(snapshot, rng):
    source = snapshot.data.decode()
    start = rng.randrange(len(source))
    if rng.random() < 0.5:  # at the start of a line, where more pieces make sense
        start = source.rfind("\n", 0, start) + 1
    end = start + rng.choice([0, 0, 1, 3, 20])
    return Splice(len(source[:start].encode()), len(source[:end].encode()), rng.choice(PIECES))


@pytest.mark.parametrize("seed", range(8))
def test_an_edited_table_equals_a_fresh_one(jdk, seed):
    rng, snapshot = Random(seed), Snapshot(SAMPLE, jdk)
    table_of(snapshot)
    for _ in range(8):
        snapshot = snapshot.edited([keystroke(snapshot, rng)])
        fresh = Snapshot(snapshot.data.decode(), jdk)
        assert [each.byte_range for each in walk(snapshot.root)] == [
            each.byte_range for each in walk(fresh.root)
        ]
        assert table_of(snapshot) == table_of(fresh)


def test_an_edit_inside_a_body_keeps_what_is_known_of_the_rest(jdk):
    before = Snapshot(SAMPLE, jdk)
    table = table_of(before)
    body, header = before.data.index(b"long sum"), before.data.index(b"long total")
    assert before.edited([Splice(body, body + 4, "int")]).types is before.types
    assert before.edited([Splice(header, header + 4, "int")]).types is not before.types
    assert table_of(before) == table


def test_breaking_an_annotated_method_keeps_what_is_known_of_the_rest():
    before = Snapshot('class A {\n  @Override\n  @Tag("a")\n  void f() {\n    g();\n    h();\n  }\n}\n')
    at = before.data.index(b"g()")
    after = before.edited([Splice(at, at, "(")])
    assert after.types is before.types
    assert [text(each) for each in statements(after.root)] == ["h();"]


def test_the_order_of_questions_changes_no_answer(jdk):
    snapshot = Snapshot(SAMPLE, jdk)
    nodes = list(walk(snapshot.root))
    answers = {node: row(snapshot, node) for node in Random(0).sample(nodes, len(nodes))}
    assert [answers[node] for node in nodes] == table_of(Snapshot(SAMPLE, jdk))


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\r"),
        SAMPLE.replace("    ", "\t"),
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n\n", "\n\f\n"),
        SAMPLE.replace(";\n", "; // é 😀 \u2028 }\n"),
        re.sub(r"([({,])", r"\1/* c */", SAMPLE),
        SAMPLE.rstrip().removesuffix("}"),
    ],
    ids=["crlf", "cr", "tabs", "bom", "form feeds", "emoji", "comments", "unclosed"],
)
def test_the_way_a_file_is_saved_changes_nothing(jdk, saved):
    clean, other = Snapshot(SAMPLE, jdk), Snapshot(saved, jdk)
    assert table_of(other) == table_of(clean)
    for line in range(SAMPLE.count("\n") + 2):
        assert [each.type for each in other.statements_on(line)] == [
            each.type for each in clean.statements_on(line)
        ]


def test_names_need_not_be_ascii(marked):
    snapshot, node = marked("int 変数 = 1; var größe = 変数; f(«größe»);")
    assert snapshot.type_of(node) is INT


@pytest.mark.parametrize(
    "typed",
    ["items.", "if (items.isEmpty()) {", "foo(1, ", 'String t = "open', "int", "}", "for (int i = 0; i <"],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_half_typed_method_leaves_the_others_alone(jdk, typed, line_end):
    def tables(source):
        snapshot = Snapshot(source.replace("\n", line_end), jdk)
        names = (b"Sample(Collection", b"String describe", b"int first", b"static int search")
        starts = [snapshot.data.index(name) for name in names]
        return [
            table_of(snapshot, member_of(snapshot.root.descendant_for_byte_range(at, at))) for at in starts
        ]

    assert tables(SAMPLE.replace("long sum = 0;", f"long sum = 0;\n        {typed}")) == tables(SAMPLE)


def test_statements_are_found_by_line_and_offset():
    snapshot = Snapshot("class A { void f() {\nif (a) b(\n1);\n// note\n}\n}")
    assert [[text(each)[0] for each in snapshot.statements_on(line)] for line in range(1, 6)] == [
        [], ["i", "b"], ["b"], [], []
    ]  # fmt: skip
    assert text(snapshot.statement_at(snapshot.data.index(b"1"))) == "b(\n1);"
    assert snapshot.statement_at(0) is snapshot.statement_at(10_000) is None


@pytest.mark.parametrize(
    "source", ["", "// nothing", "f(1); int x = y;", "}{", "class A { } class A { int x = 1; }"]
)
def test_odd_files_can_be_asked_anything(source):
    assert table_of(Snapshot(source))[0] == ["program", "unknown", "None"]


def method(body):
    return f"class A {{ Object f(String s, boolean c) {{ {body} }} }}"


@pytest.mark.parametrize(
    "body",
    [
        "return s" + " + s" * 2000 + ";",
        "return s" + ".trim()" * 2000 + ";",
        "return String.valueOf(c" + " && c" * 2000 + ");",
        "return " + "c ? s : " * 500 + "s;",
        "return " + "String.valueOf(" * 495 + "s" + ")" * 495 + ";",
        "if (c) { } else " * 1000 + "return s;",
        "while (c) { try { " * 240 + "return s;" + "} finally { } }" * 240,
    ],
    ids=["concatenation", "calls", "conditions", "ternaries", "arguments", "else if", "blocks"],
)
def test_long_code_is_ordinary_code(body):
    snapshot = Snapshot(method(body))
    statement = snapshot.statement_at(snapshot.data.index(b"return"))
    assert snapshot.type_of(statement.named_children[0]) is STRING
    assert [each.name for each in snapshot.scope_at(statement).variables] == ["c", "s"]
    assert snapshot.flow.edges(next(statements(snapshot.root)).parent.parent).data
    assert not snapshot.thrown_by(statement)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (method("return " + "(" * 600 + "s" + ")" * 600 + ";"), "deeper than the limit of 500"),
        ("{" * 1_000_000, "deeper than the limit of 500"),
        (" " * (MAX_BYTES + 1), "limit of 5 MB"),
    ],
    ids=["parentheses", "braces", "size"],
)
def test_past_a_limit_a_file_is_refused(source, cause):
    with pytest.raises(UserError, match=cause):
        Snapshot(source)
    with pytest.raises(UserError, match=cause):
        Snapshot("").edited([Splice(0, 0, source)])


def test_brackets_in_strings_and_comments_are_no_nesting():
    snapshot = Snapshot(method(f'/* {"{" * 600} */ return "{"(" * 600}";'))
    assert len(list(statements(snapshot.root))) == 1


def test_an_endless_chain_is_refused_when_it_is_analysed():
    snapshot = Snapshot(method("return " + "!" * 50_000 + "c;"))
    with pytest.raises(UserError, match="nested too deeply"):
        snapshot.scope_at(snapshot.statement_at(snapshot.data.index(b"return")))


def test_a_wrong_encoding_names_the_file_and_the_option(tmp_path):
    file = tmp_path / "A.java"
    file.write_bytes("\n// größe".encode("latin-1"))
    with pytest.raises(UserError, match=r"A\.java is not valid utf-8 at line 2.*--encoding"):
        read_source(file)
    assert read_source(file, "latin-1") == "\n// größe"
