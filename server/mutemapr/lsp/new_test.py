"""The answer to a question, as a test in the class that the question's call came from."""

import re
from itertools import count
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.java.syntax.lines import line_end_of
from mutemapr.java.syntax.nodes import name_of, parse, part, walk
from mutemapr.java.syntax.source import Splice
from mutemapr.lsp.documents import Document, Documents
from mutemapr.lsp.findings import source_roots
from mutemapr.project.description import Project
from mutemapr.repair.challenge.questions import Question

# By what a test file imports: the annotation, and the class of its assertions.
_FRAMEWORKS = {
    "org.junit.jupiter": ("@org.junit.jupiter.api.Test", "org.junit.jupiter.api.Assertions"),
    "org.testng": ("@org.testng.annotations.Test", "org.testng.AssertJUnit"),
    "org.junit": ("@org.junit.Test", "org.junit.Assert"),
    "": ("", "junit.framework.Assert"),
}
_TEXT = re.compile(r'"(?:[^"\\…]|\\.)*"')
_PRINTS_ALIKE = re.compile(r"[\w.+\-\[\], ]*")
_LITERALS = {
    "boolean": "{}",
    "char": "{}",
    "byte": "{}",
    "short": "{}",
    "int": "{}",
    "long": "{}L",
}


def can_be_a_test(question: Question, value: str) -> bool:
    """An object that is shown by its fields cannot."""
    return _statements(question, value, "") is not None


def test_for(
    question: Question, value: str, project: Project, documents: Documents
) -> tuple[Document, Splice]:
    owner = question.test.partition("#")[0].partition("$")[0]
    files = (root / Path(*owner.split(".")).with_suffix(".java") for root in source_roots(project))
    if not (document := next(filter(None, map(documents.current, files)), None)):
        raise UserError(f"The source of {owner} was not found, so the test cannot be added to it.")
    data = document.text.data
    source = data.decode()
    annotation, assertions = next(each for name, each in _FRAMEWORKS.items() if name in source)
    if re.search(rf"import {annotation[1:].rpartition('.')[0]}\.(Test|\*);", source):
        annotation = "@Test"
    is_imported = re.search(rf"import static {assertions}\.(assertEquals|\*);", source)
    statements = _statements(question, value, "assertEquals" if is_imported else f"{assertions}.assertEquals")
    classes = (each for each in walk(parse(data).root_node) if each.type == "class_declaration")
    if statements is None or not (
        own := next((e for e in classes if name_of(e) == owner.rpartition(".")[2]), None)
    ):
        raise UserError(f"This answer cannot be written as a test of {owner}.")
    names = (f"test{question.method[:1].upper()}{question.method[1:]}{number}" for number in count(1))
    name = next(each for each in names if each not in source)
    indent = found[1] if (found := re.search(r"^([ \t]+)[^\s*]", source, re.MULTILINE)) else "    "
    lines = [
        annotation,
        f"public void {name}() throws Exception {{",
        *(indent + each for each in statements),
        "}",
    ]
    end = part(own, "body").end_byte - 1
    text = "".join(f"\n{indent}{each}" for each in lines if each) + "\n"
    return document, Splice(end, end, text.replace("\n", line_end_of(data)))


def _statements(question: Question, value: str, assertion: str) -> list[str] | None:
    *before, expression = question.lines
    if value.startswith("throws "):
        call = [*before, f"{expression};"] if question.returns != "void" else before
        caught = ["} catch (Exception thrown) {", "    name = thrown.getClass().getSimpleName();", "}"]
        expected = value.removeprefix("throws ").rpartition(".")[2]
        return [
            'String name = "nothing";',
            "try {",
            *(f"    {e}" for e in call),
            *caught,
            f'{assertion}("{expected}", name);',
        ]
    if question.returns in _LITERALS and not value.startswith("runs"):
        return [*before, f"{assertion}({_LITERALS[question.returns].format(value)}, {expression});"]
    if _TEXT.fullmatch(value):
        return [*before, f"{assertion}({value}, {expression});"]
    is_value = re.fullmatch(r"null|true|false|-?\d[\d.E-]*|NaN|-?Infinity|[A-Z_\d]+", value)
    is_list = (
        question.returns.startswith("java.util.") and value.startswith("[") and _PRINTS_ALIKE.fullmatch(value)
    )
    return [*before, f'{assertion}("{value}", "" + {expression});'] if is_value or is_list else None
