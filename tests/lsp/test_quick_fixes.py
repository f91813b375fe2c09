"""Quick fixes from a real server process. No test depends on the order of untested suggestions."""

import re
import subprocess

import psutil
import pytest

from mutemapr.jvm.jdk import find_jdk
from tests.lsp.client import AUTOMATIC, INVOKED, Editor, Refused

TOTALS = """package calc;

import java.util.List;

public class Totals {
    static int sum(List<Integer> values, int limit) {
        int sum = 0;
        // Adds them up.
        for (int i = 0; i <= values.size(); i++) {
            sum += Math.min(values.get(i), limit);
        }
        return sum;
    }
}
"""
LOOP = "i <= values"


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with Editor(tmp_path_factory.getbasetemp()) as editor:
        editor.open("untitled:first", TOTALS)
        editor.wait_for_progress("Reading the JDK")
        yield editor


def write(folder, name, text):
    file = folder / "calc" / f"{name}.java"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def results(editor, uri, at):
    return [editor.preview(action["edit"])[uri] for action in editor.actions(uri, at)]


def assert_compiles(*files):
    javac = find_jdk().javac
    done = subprocess.run([javac, "-encoding", "UTF-8", *files], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_first_quick_fix_compiles(editor, tmp_path):
    file = write(tmp_path, "Totals", TOTALS)
    uri = editor.open(file)
    editor.apply(editor.actions(uri, LOOP, triggerKind=INVOKED)[0]["edit"])
    editor.save(uri)
    assert file.read_text() != TOTALS
    assert_compiles(file)


def test_five_distinct_suggestions_say_that_they_are_untested(editor, tmp_path):
    uri = editor.open(write(tmp_path, "Totals", TOTALS))
    actions = editor.actions(uri, LOOP)
    assert len(set(results(editor, uri, LOOP))) == len(actions) == 5
    for action in actions:
        assert action["kind"] == "quickfix"
        assert action["title"].endswith(" (untested)")
        assert not action.get("isPreferred")
    assert editor.request("codeAction/resolve", **actions[0]) == actions[0]
    assert not editor.diagnostics


def test_the_cursor_may_stand_in_the_indentation(editor, tmp_path):
    uri = editor.open(write(tmp_path, "Totals", TOTALS))
    assert (
        editor.actions(uri, "            sum +=")
        == editor.actions(uri, "limit);")
        != editor.actions(uri, LOOP)
    )


@pytest.mark.parametrize(
    ("at", "context"),
    [
        (LOOP, {"triggerKind": AUTOMATIC}),
        (LOOP, {"only": ["source.organizeImports"]}),
        ("import", {}),
        ("Adds them", {}),
        ({"line": 99, "character": 3}, {}),
    ],
)
def test_where_nothing_is_offered(editor, tmp_path, at, context):
    assert editor.actions(editor.open(write(tmp_path, "Totals", TOTALS)), at, **context) == []


def test_one_action_mends_the_same_mistake_in_several_places(editor, tmp_path):
    """Every statement has a twin, and some statement's best fix is sure enough to be offered at both."""
    method = TOTALS[TOTALS.index("    static") : TOTALS.rindex("}")]
    file = write(tmp_path, "Totals", TOTALS.replace(method, method + method.replace("sum(", "total(")))
    uri = editor.open(file)
    offered = (
        action for at in (LOOP, "sum +=", "int sum =", "return sum") for action in editor.actions(uri, at)
    )
    action = next(action for action in offered if "likewise on line" in action["title"])
    [change] = action["edit"]["documentChanges"]
    assert len({edit["range"]["start"]["line"] for edit in change["edits"]}) > 1
    editor.apply(action["edit"])
    editor.save(uri)
    assert_compiles(file)


def test_half_typed_code_elsewhere_leaves_the_suggestions(editor, tmp_path):
    uri = editor.open(write(tmp_path, "Totals", TOTALS))
    editor.type(uri, "    static int sum", "    void other() { int x = foo(; }\n    static int sum")
    assert editor.actions(uri, LOOP)


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-16", "\r\n"), ("utf-8", "\n")])
def test_typed_text_gets_the_fixes_of_opened_text(tmp_path, encoding, line_end):
    with Editor(encoding=encoding) as editor:
        assert editor.capabilities["positionEncoding"] == encoding
        assert editor.capabilities["textDocumentSync"]["change"] == 2
        uri = editor.open(write(tmp_path, "Totals", TOTALS.replace("\n", line_end)))
        editor.wait_for_progress("Reading the JDK")
        for old, new in [
            ("Adds", "\f\u2028Adds"),
            ("for (", "/* 😀é */ for ("),
            ("i = 0", "i = 1"),
            ("é", "è€"),
        ]:
            editor.type(uri, old, new)
            typed = results(editor, uri, LOOP)
        assert typed == results(editor, editor.open("untitled:copy", editor.texts[uri]), LOOP)
        assert_compiles(write(tmp_path, "Totals", typed[0]))


# Every method has a name of its own, so a suggestion shows which version of the class the server sees.
GAUGE = "package calc;\nclass Gauge {\n    int low() { return 0; }\n    int %s() { return 1; }\n}\n"
READER = "package calc;\nclass Reader {\n    int read(Gauge gauge) {\n        return gauge.low();\n    }\n}\n"


def suggests(editor, uri, method):
    return any(f"{method}()" in text for text in results(editor, uri, "low"))


def test_other_files_count_as_they_are_on_disk_or_in_their_buffers(editor, tmp_path):
    gauge = write(tmp_path, "Gauge", GAUGE % "high")
    uri = editor.open(write(tmp_path, "Reader", READER))
    assert suggests(editor, uri, "high")

    editor.report_change(write(tmp_path, "Gauge", GAUGE % "upper"))
    assert suggests(editor, uri, "upper")

    editor.type(editor.open(gauge), "upper", "top")
    assert suggests(editor, uri, "top")

    editor.close(gauge.as_uri())
    assert suggests(editor, uri, "upper")

    editor.type(editor.open(gauge), "upper", "peak")
    editor.save(gauge.as_uri())
    editor.close(gauge.as_uri())
    assert suggests(editor, uri, "peak")

    gauge.unlink()
    editor.report_change(gauge)
    assert not suggests(editor, uri, "peak")

    editor.report_change(write(tmp_path, "Gauge", GAUGE % "crest").parent)  # as for a renamed folder
    assert suggests(editor, uri, "crest")
    gauge.unlink()

    editor.open(gauge, GAUGE % "summit")
    assert suggests(editor, uri, "summit")


def test_a_package_that_appears_on_disk_is_seen(editor, tmp_path):
    uri = editor.open(write(tmp_path, "Reader", READER.replace("(Gauge", "(tools.Gauge")))
    assert not suggests(editor, uri, "high")
    (gauge := tmp_path / "tools" / "Gauge.java").parent.mkdir()
    gauge.write_text(re.sub(r"(?=class|int)", "public ", GAUGE % "high").replace("calc", "tools"))
    editor.report_change(gauge)
    assert suggests(editor, uri, "high")


def test_folders_have_their_own_settings_which_may_change(tmp_path):
    assert_compiles(library := write(tmp_path / "library", "Gauge", GAUGE % "high"))
    library.unlink()
    first, second = tmp_path / "first", tmp_path / "second"
    with Editor(first) as editor:
        editor.folder_settings[second.as_uri()] = {"classpath": ["../library"]}
        added = [{"uri": second.as_uri(), "name": "second"}]
        editor.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
        without, with_library = (editor.open(write(folder, "Reader", READER)) for folder in (first, second))
        editor.wait_for_progress("Reading the class path")
        assert suggests(editor, with_library, "high")
        assert not suggests(editor, without, "high")

        editor.configure({"model": "nowhere", "codeLens": "no"})
        assert editor.actions(without, "low") == []
        wrong_kind, no_model = editor.messages()
        assert "mutemapr.codeLens must be true or false" in wrong_kind
        assert str(first / "nowhere") in no_model

        editor.configure({})
        assert editor.actions(without, "low")


def test_a_client_without_capabilities_is_served(tmp_path):
    with Editor(minimal=True) as editor:
        uri = editor.open(
            write(tmp_path, "SumTest", "package calc;\nclass SumTest {\n@Test void adds() { add(1); } }")
        )
        assert "changes" in editor.actions(uri, "add(1)")[0]["edit"]
        assert [lens["command"]["arguments"] for lens in editor.lenses(uri)] == [
            [{"uri": uri, "tests": [name]}] for name in ("calc.SumTest", "calc.SumTest#adds")
        ]
        editor.configure({"codeLens": False})
        assert editor.lenses(uri) == []
        assert not editor.finished


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        (
            "textDocument/hover",
            {"textDocument": {"uri": "a:b"}, "position": {"line": 0, "character": 0}},
            -32601,
        ),
        ("textDocument/codeAction", {"textDocument": {}}, -32602),
        ("workspace/executeCommand", {"command": "mutemapr.other"}, -32602),
        ("workspace/executeCommand", {"command": "mutemapr.repair"}, -32602),
        (
            "workspace/executeCommand",
            {"command": "mutemapr.repair", "arguments": [{"uri": "untitled:1"}]},
            -32602,
        ),
        ("codeAction/resolve", {"title": "", "data": {"id": "unknown"}}, -32803),
    ],
)
def test_a_failed_request_is_answered_and_the_server_goes_on(editor, method, params, code):
    with pytest.raises(Refused) as refusal:
        editor.request(method, **params)
    assert refusal.value.code == code
    assert editor.actions("untitled:first", LOOP)


def test_an_analysis_process_that_dies_is_replaced(editor):
    before = editor.actions("untitled:first", LOOP)
    [child] = psutil.Process(editor.process.pid).children()
    child.kill()
    editor.actions("untitled:first", LOOP)  # may reach the dying process
    assert editor.actions("untitled:first", LOOP) == before != []


def test_a_request_can_be_cancelled(editor):
    [child] = psutil.Process(editor.process.pid).children()
    child.suspend()
    request = editor.start_actions("untitled:first", LOOP)
    editor.notify("$/cancelRequest", id=request)
    with pytest.raises(Refused) as refusal:
        editor.result(request)
    child.resume()
    assert refusal.value.code == -32800
    assert editor.actions("untitled:first", LOOP)


def test_a_file_past_the_size_limit_is_refused_with_the_reason(editor):
    uri = editor.open("untitled:huge", TOTALS + "// padding\n" * 500_000)
    assert editor.actions(uri, LOOP) == []
    assert "MB" in editor.messages()[-1]
    editor.close(uri)
