"""What a decoder is asked, and what it answers. The answer to a job never depends on the jobs before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mutemapr.java.syntax.source import Splice
from mutemapr.java.types.index import TypeSource
from mutemapr.rules.mismatches import Mismatch


class Statement(NamedTuple):
    path: Path
    # The partial fix that the file is seen with.
    splices: tuple[Splice, ...]
    start: int


class Hints(NamedTuple):
    """What the failing tests tell of the kind of edit."""

    checks_for_null: bool = False
    # The simple name of a class to throw.
    exception: str | None = None
    mismatches: tuple[Mismatch, ...] = ()


class PlainEdit(NamedTuple):
    template: str
    title: str
    line: int
    splices: tuple[Splice, ...]


class Proposal(NamedTuple):
    log_probability: float
    edit: PlainEdit
    # The decoder's choices, from which it can make the edit again. None if there is nowhere to repeat it.
    choices: tuple[int, ...] | None


class Repetition(NamedTuple):
    # At the statements that look alike, each with how alike it is.
    at_twins: list[tuple[PlainEdit, float]]
    # With the same edit at the copies of its expression close by.
    at_copies: PlainEdit | None


@dataclass(frozen=True, eq=False)
class UnitSources:
    editable: dict[Path, bytes]
    # Of the project, that it can see, by qualified name. Unlike the files, they hold unsaved text.
    classes: dict[str, bytes]
    libraries: Sequence[TypeSource]


class Load(NamedTuple):
    model: Path | None
    prior_only: bool
    # For what it keeps between jobs.
    megabytes: float


class Open(NamedTuple):
    """The jobs after it are about this program."""

    units: list[UnitSources]


class Blame(NamedTuple):
    """Asks how likely each is to be the faulty statement of its member."""

    statements: tuple[Statement, ...]


class Decode(NamedTuple):
    """Asks for the proposals from rank `offset` on. Fewer than `size` are the last."""

    statement: Statement
    hints: Hints
    offset: int
    size: int


class Repeat(NamedTuple):
    statement: Statement
    hints: Hints
    choices: tuple[int, ...]


class Chain(NamedTuple):
    """Asks for fixes at several places that begin here. Each edit is of the text that the last one left."""

    statement: Statement


Job = Load | Open | Blame | Decode | Repeat | Chain
