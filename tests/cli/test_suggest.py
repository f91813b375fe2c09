import json
import subprocess
import sys

import pytest

CODE = """class Greeter {
    String greet(String[] names, int i) {
        return "Grüße, " + names[i];
    }
}
"""
POM = """<project><modelVersion>4.0.0</modelVersion>
<properties><project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding></properties></project>"""


@pytest.fixture
def suggest(tmp_path):
    def run(content, *arguments):
        (tmp_path / "Greeter.java").write_bytes(content if isinstance(content, bytes) else content.encode())
        command = [sys.executable, "-m", "mutemapr", "suggest", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    return run


def test_json_has_diffs_that_git_applies_and_javac_compiles(suggest, tmp_path, javac):
    saved = "\ufeff" + CODE.replace("\n", "\r\n").rstrip()
    result = json.loads(suggest(saved, "Greeter.java:3", "--json", "--top", "3").stdout)
    assert list(result) == ["schema", "fixes"]
    assert len(result["fixes"]) == 3
    file = tmp_path / "Greeter.java"
    assert file.read_bytes() == saved.encode()
    for fix in result["fixes"]:
        assert (fix["verified"], fix["edits"][0]["file"], fix["edits"][0]["line"]) == (False, file.name, 3)
        file.write_bytes(saved.encode())
        subprocess.run(["git", "apply"], input=fix["diff"].encode(), cwd=tmp_path, check=True)
        assert file.read_bytes() != saved.encode()
        assert javac.error_in(file.read_bytes()) == ""


def test_people_are_told_that_fixes_are_untested_and_their_text_stays_text(suggest):
    done = suggest(CODE.replace("Grüße", "[red]\x1b[2J"), "Greeter.java")
    assert done.stdout.count("(untested)") == 5
    assert "[red]\\x1b[2J" in done.stdout
    assert "\x1b" not in done.stdout


def test_lines_that_end_at_a_carriage_return_are_shown_as_lines(suggest):
    assert (
        suggest(CODE.replace("\n", "\r"), "Greeter.java:3").stdout == suggest(CODE, "Greeter.java:3").stdout
    )


def test_a_line_without_a_statement_is_no_error(suggest):
    done = suggest(CODE, "Greeter.java:1", "--json")
    assert (done.returncode, json.loads(done.stdout)["fixes"]) == (0, [])


def test_the_encoding_comes_from_the_option_or_the_build(suggest, tmp_path):
    latin = CODE.encode("latin-1")
    expected = suggest(latin, "Greeter.java:3", "--encoding", "latin-1").stdout
    assert "Grüße" in expected
    (tmp_path / "pom.xml").write_text(POM)
    assert suggest(latin, "Greeter.java:3").stdout == expected


@pytest.mark.parametrize(
    ("content", "arguments", "causes"),
    [
        (CODE, ["Missing.java:1"], ["Missing.java", "No such file"]),
        (CODE, ["Greeter.java:99"], ["no line 99", "1 to 5"]),
        (CODE.encode("latin-1"), ["Greeter.java"], ["Greeter.java", "line 3", "--encoding"]),
        (CODE.replace("\n", "\r").encode("latin-1"), ["Greeter.java"], ["line 3"]),
        (CODE, ["Greeter.java", "--model", "nowhere"], ["nowhere", "holds no model"]),
        (CODE, ["Greeter.java", "--classpath", "none.jar"], ["none.jar"]),
        (CODE + " " * 5_000_000, ["Greeter.java"], ["Greeter.java", "5 MB"]),
        (CODE.replace("[i]", f"[{'(' * 600}i{')' * 600}]"), ["Greeter.java"], ["Greeter.java", "500"]),
    ],
    ids=["no file", "no line", "encoding", "encoding and CR", "model", "class path", "size", "nesting"],
)
def test_bad_input_gets_one_message_with_its_cause(suggest, content, arguments, causes):
    done = suggest(content, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert all(cause in done.stderr for cause in causes), done.stderr


@pytest.mark.parametrize("chain", ["i" + "+i" * 50_000, "s" + ".trim()" * 5_000], ids=["terms", "calls"])
def test_an_endless_chain_is_refused_with_its_place_and_the_limit(suggest, chain):
    code = f"class Greeter {{\nObject f(int i, String s) {{\nreturn {chain};\n}}\n"
    code += "int g(int i) { return i; } }"
    done = suggest(code, "Greeter.java:3")
    assert done.returncode == 2
    assert "Greeter.java: Line 3 chains more operators or calls than the limit of 2,500" in done.stderr
    others = json.loads(suggest(code, "Greeter.java", "--json").stdout)["fixes"]
    assert {fix["edits"][0]["line"] for fix in others} == {5}


def test_a_diff_applies_once_it_is_saved_in_the_encoding_of_its_file(suggest, tmp_path):
    done = suggest(CODE.encode("cp1252"), "Greeter.java:3", "--json", "--encoding", "cp1252")
    diff = json.loads(done.stdout)["fixes"][0]["diff"]
    subprocess.run(["git", "apply"], input=diff.encode("cp1252"), cwd=tmp_path, check=True)
    assert (tmp_path / "Greeter.java").read_text("cp1252") != CODE
