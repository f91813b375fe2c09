import ast
import re
from pathlib import Path

import mutemapr
from mutemapr.lsp.advice import for_editor

# An editor cannot give these options, so it never gets the messages that are about their values.
_OF_THE_COMMAND_LINE = re.compile(r"--(at names|since needs|verify build needs|build-tool names)")
_OPTION = re.compile(r"(?<= )--(timeout|at|test|allow-external|java-home|encoding|build-tool|classpath)\b")


def messages(tree):
    docstrings = {each.value for each in ast.walk(tree) if isinstance(each, ast.Expr)}
    parts = {part for each in ast.walk(tree) if isinstance(each, ast.JoinedStr) for part in each.values}
    for node in (each for each in ast.walk(tree) if each not in docstrings | parts):
        if isinstance(node, ast.JoinedStr):
            yield "".join(each.value if isinstance(each, ast.Constant) else "x" for each in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def test_no_advice_in_an_editor_names_an_option_of_the_command_line():
    packages = (Path(mutemapr.__file__).with_name(each) for each in ("repair", "project", "jvm", "java"))
    trees = (ast.parse(file.read_bytes()) for each in packages for file in each.rglob("*.py"))
    advice = [m for each in trees for m in messages(each) if _OPTION.search(f" {m}") and " " in m]
    assert len(advice) > 20
    left = (for_editor(each) for each in advice if not _OF_THE_COMMAND_LINE.search(each))
    assert [each for each in left if _OPTION.search(f" {each}")] == []
