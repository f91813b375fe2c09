"""A statement under suspicion."""

from dataclasses import dataclass, field

from mutemapr.repair.decoding.jobs import Hints, Statement


@dataclass(frozen=True, slots=True)
class Suspect:
    statement: Statement
    # Of the user's own text.
    line: int
    ochiai: float
    # Its share of the suspicion. This orders what the user is told.
    belief: float
    # How many times longer a patch takes there. This only puts it later in the search.
    slowness: float = 1.0
    hints: Hints = field(default_factory=Hints)
