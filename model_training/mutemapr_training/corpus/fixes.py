"""Finding the small bug fixes in a history. Git weeds out most commits before anything is parsed."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node, Parser, Range

from mutemapr.java.syntax.nodes import JAVA
from mutemapr.java.syntax.source import spliced
from mutemapr_training.corpus import git
from mutemapr_training.corpus.changes import Change, changes_between
from mutemapr_training.corpus.dataset import Fault, Origin
from mutemapr_training.corpus.messages import announces_fix, hints_at_fix, is_production
from mutemapr_training.corpus.order import in_repair_order
from mutemapr_training.corpus.text import Body, around, bare, bodies, tokens, without_imports, words

MAX_FILES = 3
MAX_LINES = 30  # added and removed, comments included
MAX_HINTED_LINES = 10
MAX_FAULTS = 3
MAX_HUNKS = 4
MAX_FILE_BYTES = 100_000  # without comments and indentation

_LOGGING = re.compile(
    rb"\s*(?:if ?\(\w*log\w*\.is|\w*log\w*(?:\(\))?\.|System\.(?:out|err)\.)", re.IGNORECASE
)


class Candidate(NamedTuple):
    commit: git.Commit
    files: list[git.FileChange]
    is_announced: bool  # as a fix, not only hinted at


class Fix(NamedTuple):
    path: str
    origin: Origin
    code: bytes
    root: Node
    member: Node
    faults: tuple[Fault, ...]


class _Revision(NamedTuple):
    path: str
    code: bytes
    root: Node
    changes: list[Change]


class UnreadableFile(Exception):
    """It is missing from the repository, too large, or not Java that the grammar knows."""


def candidates(
    folder: Path, history: Sequence[git.Commit], pattern: str | None, hinted: bool
) -> list[Candidate]:
    """The commits that announce a fix and modify a few lines in a few production files."""
    announced = {commit.id for commit in history if announces_fix(commit.message, pattern)}
    commits = [c for c in history if c.parent and (c.id in announced or (hinted and hints_at_fix(c.message)))]
    found = []
    for commit, changes in zip(commits, git.java_changes(folder, _steps(commits)), strict=False):
        files = [change for change in changes if is_production(change.path)]
        most = MAX_FILES if commit.id in announced else 1
        if 0 < len(files) <= most and all(file.before and file.after for file in files):
            found.append(Candidate(commit, files, commit.id in announced))
    sizes = git.changed_lines(folder, _steps([candidate.commit for candidate in found]))
    return [
        candidate
        for candidate, lines in zip(found, sizes, strict=False)
        if 0
        < sum(lines.get(file.path, 0) for file in candidate.files)
        <= (MAX_LINES if candidate.is_announced else MAX_HINTED_LINES)
    ]


def fixes_in(candidate: Candidate, blobs: git.Blobs, rng: random.Random, with_hunks: bool) -> Iterator[Fix]:
    """The whole commit if it changes up to three statements of one member, else each such member of it."""
    revisions = [revision for file in candidate.files if (revision := _revision(file, blobs)).changes]
    if candidate.is_announced and len(revisions) == 1:
        changes = revisions[0].changes
        member = changes[0].member
        if member and _is_small(changes) and all(change.member == member for change in changes):
            yield _fix(revisions[0], "commit", member, changes, rng)
            return
    hunks = list(_hunks(revisions, rng)) if with_hunks else []
    if len(hunks) <= (MAX_HUNKS if candidate.is_announced else 1):  # more are a sweep rather than a fix
        yield from hunks


def code_of(source: bytes | None) -> bytes:
    if source is None or len(code := bare(source)) > MAX_FILE_BYTES:
        raise UnreadableFile
    return code


def parsed(code: bytes, left_out: Iterable[Body] = ()) -> Node:
    """The bodies that are left out have their text but no statements."""
    ranges = [Range((0, 0), (0, 0), start, end) for start, end in around(left_out, len(code))]
    root = Parser(JAVA, included_ranges=ranges).parse(code).root_node
    if root.has_error:
        raise UnreadableFile
    return root


def _parsed_where_they_differ(*versions: bytes) -> list[Node]:
    """Parsing is most of the work of mining, and a small fix leaves nearly every method as it was."""
    found = [{body: code[body.header : body.end] for body in bodies(code)} for code in versions]
    before, after = (Counter(texts.values()) for texts in found)
    return [
        parsed(code, [body for body, text in texts.items() if before[text] == after[text]])
        for code, texts in zip(versions, found, strict=True)
    ]


def _steps(commits: Sequence[git.Commit]) -> list[tuple[str, str]]:
    return [(commit.parent, commit.id) for commit in commits]


def _revision(file: git.FileChange, blobs: git.Blobs) -> _Revision:
    assert file.before and file.after
    before, after = code_of(blobs(file.before)), code_of(blobs(file.after))
    old, new = _parsed_where_they_differ(before, after)
    try:
        changes = changes_between(old, new)
    except RecursionError as error:
        raise UnreadableFile from error
    if not _same_code(spliced(before, [splice for change in changes for splice in change.splices]), after):
        raise UnreadableFile
    return _Revision(file.path, before, old, changes)


def _same_code(one: bytes, other: bytes) -> bool:
    """Catches a splice that glues two tokens together, as `x` for `(x)` in `return(x)` does."""
    lines, other_lines = (Counter(without_imports(code).split(b"\n")) for code in (one, other))
    differing = (b"\n".join(extra.elements()) for extra in (lines - other_lines, other_lines - lines))
    left, right = (set(tokens(code)) - {b"{", b"}", b";"} for code in differing)
    return left == right


def _hunks(revisions: Sequence[_Revision], rng: random.Random) -> Iterator[Fix]:
    """The members whose changes are small, and use nothing that the commit declares."""
    declared: set[bytes] = set()
    for _, code, _, changes in revisions:
        if written := b" ".join(_written(change) for change in changes if not change.member):
            declared |= words(written) - words(code)
    for revision in revisions:
        for member in dict.fromkeys(change.member for change in revision.changes if change.member):
            span = range(member.start_byte, member.end_byte)
            inside = [change for change in revision.changes if change.splices[0].start in span]
            if _is_small(inside) and all(
                change.member == member and not words(_written(change)) & declared and not _is_logging(change)
                for change in inside
            ):
                yield _fix(revision, "hunk", member, inside, rng)


def _is_small(changes: Sequence[Change]) -> bool:
    return 0 < len(changes) <= MAX_FAULTS and all(change.size <= 1 for change in changes)


def _fix(
    revision: _Revision, origin: Origin, member: Node, changes: Sequence[Change], rng: random.Random
) -> Fix:
    faults = in_repair_order(member, list(map(fault_of, changes)), rng)
    return Fix(revision.path, origin, revision.code, revision.root, member, faults)


def _is_logging(change: Change) -> bool:
    return bool(_LOGGING.match((change.statement.text or b"") if change.statement else _written(change)))


def _written(change: Change) -> bytes:
    return " ".join(splice.text for splice in change.splices).encode()


def fault_of(change: Change) -> Fault:
    return Fault(change.statement.start_byte if change.statement else -1, change.splices)
