"""Compares fixes by the tokens that they leave, so that layout, comments and imports do not count."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from tree_sitter import Node

from mutemapr.errors import UserError
from mutemapr.java.syntax.nodes import is_statement, parse
from mutemapr.java.syntax.source import read_source
from mutemapr_training.bench.bug import Bug

_IGNORED = ("line_comment", "block_comment", "import_declaration")

# The tokens of each file that a diff changes, afterwards.
Change = dict[str, list[bytes | None]]


def texts_after(bug: Bug, diff: bytes) -> dict[str, str]:
    """Of the files that the diff names. A deleted one is empty."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        listing = _git_apply(bug, folder, diff, "--numstat", "-z")
        names = [entry.split("\t", 2)[2] for entry in listing.split("\0") if entry]
        for name in (name for name in names if (bug.project / name).is_file()):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes((bug.project / name).read_bytes())
        _git_apply(bug, folder, diff)
        return {name: _read(folder / name, bug.encoding) for name in names}


def text_before(bug: Bug, name: str) -> str:
    return _read(bug.project / name, bug.encoding)


def change_of(bug: Bug, diff: bytes) -> Change:
    after = {name: tokens_of(text.encode()) for name, text in texts_after(bug, diff).items()}
    return {
        name: texts for name, texts in after.items() if texts != tokens_of(text_before(bug, name).encode())
    }


def tokens_of(code: bytes) -> list[bytes | None]:
    return _texts(_tokens(code))


def faulty_lines(bug: Bug, fix: Change) -> set[tuple[str, int]]:
    """The lines of changed tokens, or of an insertion's neighbours, and their statements' first lines."""
    lines = set()
    for name, after in fix.items():
        before = _tokens(text_before(bug, name).encode())
        for start, end in _changed_spans(_texts(before), after):
            touched = before[start:end] or before[max(start - 1, 0) : start + 1]
            lines |= {
                (name, node.start_point.row + 1)
                for token in touched
                for node in (token, _statement_of(token))
            }
    return lines


def _changed_spans(before: list[bytes | None], after: list[bytes | None]) -> Iterator[tuple[int, int]]:
    # Matching is quadratic, so the equal ends of a long file are cut off first.
    head = _common_start(before, after)
    tail = _common_start(before[head:][::-1], after[head:][::-1])
    matcher = SequenceMatcher(
        None, before[head : len(before) - tail], after[head : len(after) - tail], autojunk=False
    )
    return ((head + start, head + end) for kind, start, end, _, _ in matcher.get_opcodes() if kind != "equal")


def _common_start(left: list[bytes | None], right: list[bytes | None]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(left), len(right)))


def _statement_of(token: Node) -> Node:
    node: Node | None = token
    while node is not None and not is_statement(node):
        node = node.parent
    return node or token


def _read(file: Path, encoding: str) -> str:
    return read_source(file, encoding) if file.is_file() else ""


def _tokens(code: bytes) -> list[Node]:
    tokens, pending = [], parse(code).root_node.children[::-1]
    while pending:
        node = pending.pop()
        if node.type not in _IGNORED:
            pending += reversed(node.children)
            tokens += [] if node.child_count else [node]
    return tokens


def _texts(tokens: list[Node]) -> list[bytes | None]:
    return [token.text for token in tokens]


def _git_apply(bug: Bug, folder: Path, diff: bytes, *options: str) -> str:
    # Within a repository, git would read the diff's paths from the top of that.
    environment = os.environ | {"GIT_CEILING_DIRECTORIES": str(folder.parent)}
    try:
        done = subprocess.run(
            ["git", "apply", *options], input=diff, cwd=folder, env=environment, capture_output=True
        )
    except FileNotFoundError as error:
        raise UserError("Fixes are compared with the help of git, which is not on PATH.") from error
    if done.returncode:
        raise UserError(f"A diff does not apply to {bug.project}: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout)
