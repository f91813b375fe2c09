"""Whole fixes by their joint probability: an edit, its end or a further place, an edit there, and so on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush, nlargest
from itertools import count
from math import exp, inf, log
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of
from mutemapr.java.syntax.source import Splice, digest, is_import, moved, spliced, without_blanks
from mutemapr.model.earlier import Earlier
from mutemapr.model.search import completions
from mutemapr.model.sequel import END, with_sequel
from mutemapr.rules.holes import Action
from mutemapr.rules.ingredients import Extras
from mutemapr.rules.nearby import words_of
from mutemapr.suggest.fix import Fix
from mutemapr.suggest.ranking import Ranker
from mutemapr.templates.catalogue import DECLARATION
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.identity import identity_of
from mutemapr.templates.template import Edit

MOST_EDITS = 3  # as in the fixes that the model learns from
SPARE_EDITS = 1  # decoded beyond those wanted, since further derivations of one may lift it
_EDITS_AT_FURTHER_PLACE = 2
# Each further place costs about as much time as the first, so one is opened only if it has a fair chance.
_MOST_FURTHER_PLACES = 4
_LIKELIEST_FURTHER_EDIT = 0.7


class Link(NamedTuple):
    """An edit of the text that those before it have left."""

    edit: Edit
    probability: float  # of its place and of itself, given those before it


class Chain(NamedTuple):
    fix: Fix
    links: tuple[Link, ...]


class Choice(NamedTuple):
    """An edit, and what may come after it."""

    edit: Edit
    probability: float
    as_earlier: Earlier
    sequels: list[tuple[Action, float]]

    @property
    def ending(self) -> float:
        """How likely the fix is to end with it."""
        return next(probability for sequel, probability in self.sequels if sequel.label == END)


class _Opening(NamedTuple):
    """A place that a chain may go on at."""

    chain: Chain
    snapshot: Snapshot  # before the chain's last edit
    last: Choice
    sequel: Action
    probability: float


def likeliest_chains(ranker: Ranker, snapshot: Snapshot, statement: Node, top: int) -> list[Chain]:
    """Those that begin at the statement, best first. Fixes at one place and at several compete alike."""
    return _Search(ranker, snapshot, statement, top).run()


def choices_at(
    ranker: Ranker,
    snapshot: Snapshot,
    statement: Node,
    wanted: int,
    before: Earlier | None = None,
    least: float = 0,
    later_faults: Sequence[Node] = (),
    masked: bool = True,
) -> list[Choice]:
    """The likeliest edits. Derivations of the same text add up."""
    start = Derivation.start(snapshot, statement, Extras(has_sequel=ranker.knows_sequels))
    scorer = ranker.scorer(snapshot, statement, later_faults, earlier=before)
    identity = identity_of(start.place)
    unchanged = identity(())
    found: dict[int, tuple[Choice, Derivation]] = {}
    for log_probability, edit, path in completions(start, scorer, masked, log(least) if least else -inf):
        if (key := identity(edit.splices)) in found:
            known, derivation = found[key]
            found[key] = known._replace(probability=known.probability + exp(log_probability)), derivation
        elif key != unchanged:
            derivation = start.along(path, masked)
            actions = [action for _, action in derivation.steps]
            earlier = Earlier.of(snapshot.data, statement, edit.splices, actions, before)
            choice = Choice(edit, exp(log_probability), earlier, [(Action(END), 1.0)])
            found[key] = choice, with_sequel(derivation, earlier, before)
            wanted -= edit.template != DECLARATION  # which is no fix by itself
        if not wanted:
            break
    choices, derivations = [each for each, _ in found.values()], [each for _, each in found.values()]
    if not (ranker.knows_sequels and found):
        return choices
    steps = scorer.log_probabilities(derivations, masked)
    return [
        choice._replace(sequels=list(zip(derivation.pending[0].actions, map(exp, step), strict=True)))
        for choice, derivation, step in zip(choices, derivations, steps, strict=True)
    ]


def statement_after(edited: Snapshot, last: Choice, sequel: Action) -> Node | None:
    """The statement that a sequel means, in the text that the edit has left."""
    splices, node = last.edit.splices, sequel.node
    if node and not any(each.start <= node.start_byte < each.end for each in splices):
        return edited.statement_at(moved(node.start_byte, splices))
    is_gone = node is not None and node != last.as_earlier.statement
    return None if is_gone else edited.statement_at(last.as_earlier.places[-1])


class _Search:
    def __init__(self, ranker: Ranker, snapshot: Snapshot, statement: Node, top: int) -> None:
        self._ranker, self._snapshot, self._statement, self._top = ranker, snapshot, statement, top
        self._member = member_of(statement)
        self._unchanged = self._identity(())
        self._ended: dict[int, Chain] = {}
        self._openings: list[tuple[float, int, _Opening]] = []
        self._ties = count()

    def run(self) -> list[Chain]:
        for choice in choices_at(self._ranker, self._snapshot, self._statement, self._top + SPARE_EDITS):
            link = Link(choice.edit, choice.probability)
            self._add(Chain(Fix.of(choice.probability, choice.edit), (link,)), self._snapshot, choice)
        for _ in range(_MOST_FURTHER_PLACES):
            best = self._best()
            least = best[-1].fix.score if len(best) == self._top else 0
            if not self._openings or -self._openings[0][0] * _LIKELIEST_FURTHER_EDIT <= least:
                break
            self._open(heappop(self._openings)[2], least)
        return self._best()

    def _best(self) -> list[Chain]:
        return nlargest(self._top, self._ended.values(), key=lambda each: each.fix.score)

    def _open(self, opening: _Opening, least: float) -> None:
        (fix, links), before, last, sequel, probability = opening
        edited, score = before.edited(last.edit.splices), fix.score * probability
        if (statement := statement_after(edited, last, sequel)) is None:
            return
        for choice in choices_at(
            self._ranker, edited, statement, _EDITS_AT_FURTHER_PLACE, last.as_earlier, least / score
        ):
            longer = fix.then(self._snapshot, edited, choice.edit, score * choice.probability)
            link = Link(choice.edit, probability * choice.probability)
            self._add(Chain(longer, (*links, link)), edited, choice)

    def _add(self, chain: Chain, snapshot: Snapshot, last: Choice) -> None:
        if (key := self._identity(chain.fix.splices)) == self._unchanged:
            return
        for sequel, probability in last.sequels:
            score = chain.fix.score * probability
            if sequel.label != END:
                if len(chain.links) < MOST_EDITS and score:
                    opening = _Opening(chain, snapshot, last, sequel, probability)
                    heappush(self._openings, (-score, next(self._ties), opening))
            elif _uses_what_it_declares(chain.fix):
                known = self._ended.get(key) or chain._replace(fix=replace(chain.fix, score=0))
                self._ended[key] = known._replace(fix=replace(known.fix, score=known.fix.score + score))

    def _identity(self, splices: Sequence[Splice]) -> int:
        """Equal for the same text, in whichever order it came about."""
        own = [each for each in splices if not is_import(each)]
        start = min([self._member.start_byte, *(each.start for each in own)])
        end = max([self._member.end_byte, *(each.end for each in own)])
        inside = (Splice(each.start - start, each.end - start, each.text) for each in own)
        return digest(without_blanks(spliced(self._snapshot.data[start:end], inside)))


def _uses_what_it_declares(fix: Fix) -> bool:
    written = words_of(" ".join(each.text for each in fix.splices))
    return all(written[name] > 1 for name in _declared(fix))


def _declared(fix: Fix) -> Iterator[str]:
    return (str(each.actions[1].parts[0]).split()[-2] for each in fix.edits if each.template == DECLARATION)
