"""Tiny Java files for tests. `»` marks the statement under test."""

from functools import cache
from pathlib import Path
from textwrap import dedent, indent

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.java.types.index import Index
from mutemapr.jvm.signatures import library_sources
from mutemapr.templates.recognition import recognise
from mutemapr.templates.tokens import common_length

PARAMETERS = "int i, int j, long big, boolean on, String s, String t, Object o, int[] a, List<String> names"


@cache
def jdk():
    return Index(library_sources())


def method(body, result="void", members=""):
    body, members = (indent(dedent(code).strip("\n"), " " * n) for code, n in ((body, 8), (members, 4)))
    return (
        "import java.util.List;\n\nclass Sample {\n"
        f"    {result} run({PARAMETERS}) {{\n{body}\n    }}\n{members}\n}}\n"
    )


def marked(text, index=None):
    snapshot = Snapshot(text.replace("»", ""), index or jdk())
    return snapshot, snapshot.statement_at(len(text.partition("»")[0].encode()))


def change(before, after):
    """The one splice that turns one text into the other, from its class on, so that imports stay out."""
    start = before.index(b"class ")
    old, new = before[start:], after[after.index(b"class ") :]
    head = common_length(old, new)
    tail = common_length(old[head:][::-1], new[head:][::-1])
    return Splice(start + head, start + len(old) - tail, new[head : len(new) - tail].decode())


def derive(before, after, **options):
    snapshot, statement = marked(before)
    return recognise(snapshot, statement, [change(snapshot.data, after.encode())], **options)


def applied(snapshot, edit):
    return spliced(snapshot.data, edit.splices).decode()


def ledger():
    return Path(__file__).with_name("Ledger.java").read_text(encoding="utf-8")
