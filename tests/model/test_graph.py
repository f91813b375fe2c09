import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, statements
from mutemapr.java.types.index import Index
from mutemapr.model.features import PADDING, encode, likeness, name_features
from mutemapr.model.focus import Focus
from mutemapr.model.graph import LATER_FAULT, MAX_NODES, location_windows, unmarked_graph
from mutemapr.model.outline import Link, Outline
from mutemapr.model.vocabulary import Vocabulary
from mutemapr.rules.nearby import sub_words


def outline_of(body, members=""):
    snapshot = Snapshot(f"class A {{ int f(int size, int[] a) {{ {body} }} {members} }}", Index())
    found = list(statements(member_of(next(statements(snapshot.root)))))
    return Outline(snapshot, member_of(found[0])), found


def graph_of(body, marked=0, later=(), members=""):
    outline, found = outline_of(body, members)
    return Focus(outline, found[marked], [found[n] for n in later]).graph


def test_names_split_into_words():
    assert sub_words("maxHTTPSize2") == ("max", "http", "size", "2")
    assert sub_words("MAX_VALUE") == ("max", "value")
    assert likeness("startIndex", "endIndex") == "11last"
    assert likeness("size", "width") == "none"


def test_a_string_gives_only_its_length():
    assert name_features('"top secret"') == name_features('"some words"')


def test_unknown_features_fall_back_on_their_namespace():
    vocabulary = Vocabulary(["action:?", "action:variable"])
    ids = encode([("action:variable", "action:new-one", "novel:x"), ()], vocabulary)
    assert ids.tolist() == [[2, 1, PADDING], [PADDING] * 3]


def test_layout_comments_braces_and_parentheses_leave_no_trace():
    plain = graph_of("if (size > 0) size--; return size + 1;")
    dressed = graph_of("if ((size > 0)) {\r\n\t size--; // size\r\n}\f /* größe */ return (size) + 1;")
    assert plain.nodes == dressed.nodes
    assert plain.edges.tolist() == dressed.edges.tolist()


def test_the_statement_and_later_faults_are_marked():
    nodes = graph_of("int n = size; n++; return n;", marked=1, later=[2]).nodes
    (marked,) = [bag for bag in nodes if "mark:statement" in bag]
    assert "kind:expression_statement" in marked
    assert [bag[0] for bag in nodes if LATER_FAULT in bag] == ["kind:return_statement", "kind:identifier"]


def test_data_flows_from_a_definition_to_its_use():
    graph = graph_of("int n = 1; return n;")
    flows = [(graph.nodes[a][0], graph.nodes[b][0]) for a, b, kind in graph.edges if kind == 2 * Link.DATA]
    assert flows == [("kind:variable_declarator", "kind:identifier")]


def test_a_token_of_a_similar_statement_is_an_echo():
    outline, found = outline_of("return Math.max(size, 0);", "int g(int size) { return Math.max(size, 1); }")
    resemblance = outline.usage.resemblance(found[0])
    assert "1" in resemblance and "0" not in resemblance


@pytest.mark.parametrize("marked", [0, 150, 300])
def test_a_long_method_is_cut_to_a_window_that_keeps_its_signature(marked):
    nodes = graph_of("size += a[size]; " * 300 + "return size;", marked).nodes
    assert len(nodes) <= MAX_NODES
    assert sum("mark:statement" in bag for bag in nodes) == 1
    assert sum("kind:formal_parameter" in bag for bag in nodes) == 2


@pytest.mark.parametrize("count", [1, 19, 20, 21, 300])
def test_location_windows_cover_every_statement(count):
    outline, found = outline_of("size += a[size]; " * count + "return size;")
    windows = [unmarked_graph(outline, span) for span in location_windows(outline)]
    assert all(len(graph.nodes) <= MAX_NODES and set(scored) <= set(graph.rows) for graph, scored in windows)
    assert len({position for _, scored in windows for position in scored}) == len(found)
