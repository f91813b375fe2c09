"""Finds the derivation of a real fix, by parsing the fixed code with the same grammar that decoding uses."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, reduce
from itertools import groupby, takewhile
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.resolution.binding import lambda_parameters
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import children, is_statement, member_of, parse, text, walk
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.rules.holes import Action, Hole, Slot
from mutemapr.rules.ingredients import NO_EXTRAS, Extras
from mutemapr.templates.catalogue import BY_NAME, FREE_REWRITE, TEMPLATES
from mutemapr.templates.derivation import MAX_ACTIONS, Derivation
from mutemapr.templates.place import Place
from mutemapr.templates.rendering import render
from mutemapr.templates.synonyms import in_usual_spelling
from mutemapr.templates.template import Site
from mutemapr.templates.tokens import common_length, located_tokens, shape, tokens

_READINGS = 8  # kept for each stretch of tokens, which is ambiguous without its parentheses
_TRIES = 24  # readings compared by tree

Actions = tuple[Action, ...]


def recognise(
    snapshot: Snapshot,
    statement: Node,
    splices: Sequence[Splice],
    masked: bool = True,
    templates: Collection[str] = BY_NAME,
    extras: Extras = NO_EXTRAS,
) -> Derivation | None:
    """By the most specific site, which leaves the least to its holes. Layout and imports do not count."""
    return _Change(snapshot, statement, splices).derivation(statement, masked, templates, extras)


def recognise_near(
    snapshot: Snapshot,
    splices: Sequence[Splice],
    masked: bool = True,
    templates: Collection[str] = BY_NAME,
    first_try: Node | None = None,
    extras: Extras = NO_EXTRAS,
) -> tuple[Node, Derivation] | None:
    """Also finds the statement. An insertion goes with the one after it, if there is one."""
    last = max(splices)
    anchor = snapshot.root.descendant_for_byte_range(last.start, last.start)
    node = first_try or snapshot.statement_at(last.start) or anchor or snapshot.root
    change = _Change(snapshot, node, splices)
    for statement in dict.fromkeys(filter(None, [first_try, *change.statements()])):
        if found := change.derivation(statement, masked, templates, extras):
            return statement, found
    return None


def recognise_fix(
    snapshot: Snapshot,
    offset: int,
    splices: Sequence[Splice],
    masked: bool = True,
    templates: Collection[str] = BY_NAME,
    extras: Extras = NO_EXTRAS,
) -> tuple[Node, Derivation] | None:
    """At the statement that starts at `offset` if that works, else at one near the change."""
    statement = snapshot.statement_at(offset) if offset >= 0 else None
    return recognise_near(snapshot, splices, masked, templates, statement, extras)


class _Match(NamedTuple):
    freedom: tuple[bool, int]  # whether it rewrites freely, and how many tokens it leaves to its holes
    template: str
    site: Site
    first: int  # among the tokens of the fixed code
    end: int


class _Change:
    """A member before and after a fix."""

    def __init__(self, snapshot: Snapshot, node: Node, splices: Sequence[Splice]) -> None:
        self._snapshot = snapshot
        member = member_of(node)
        own = [each for each in splices if each.end >= member.start_byte and each.start <= member.end_byte]
        ends = filter(
            None,
            (
                snapshot.root.descendant_for_byte_range(at, at)
                for each in own
                for at in (each.start, each.end)
            ),
        )
        members = [member, *(each for each in map(member_of, ends) if each.parent == member.parent)]
        self._start = min([*(each.start_byte for each in members), *(each.start for each in own)])
        self._end = max([*(each.end_byte for each in members), *(each.end for each in own)])
        self._fixed = in_usual_spelling(self._applied(own), self._applied([]))
        self._before, self._offsets = located_tokens(snapshot.data, self._start, self._end)
        self._after = located_tokens(self._fixed, 0, len(self._fixed))[0]
        self._head = common_length(self._before, self._after)
        self._tail = common_length(self._before[::-1], self._after[::-1])
        self._touched = [each.start for each in own]

    def statements(self) -> list[Node]:
        """Those at either end of the change, and then those around them."""
        last = len(self._before) - self._tail
        ends = [
            i
            for i in (min(self._head, last), self._head, self._head - 1, last - 1)
            if 0 <= i < len(self._before)
        ]
        offsets = self._touched if self._before == self._after else [self._offsets[i] for i in ends]
        found = list(filter(None, map(self._snapshot.statement_at, offsets)))
        for node in list(found):
            outer = node.parent
            while outer is not None and not is_statement(outer):
                outer = outer.parent
            found += [outer] if outer else []
        return list(dict.fromkeys(found))

    def derivation(
        self, statement: Node, masked: bool, templates: Collection[str], extras: Extras
    ) -> Derivation | None:
        start = Derivation.start(self._snapshot, statement, extras._replace(names=self._new_names))
        if self._invents_text(start.place):
            return None
        parser = _Parser(self._after, masked)
        matches = sorted(self._matches(start.place, templates), key=attrgetter("freedom"))
        for _, equals in groupby(matches, key=attrgetter("freedom")):
            readings = [
                (match.template, actions)
                for match in equals
                if not (masked and match.site.veto)
                for actions, end in parser.read(match.site, match.first)
                if end == match.end
            ]
            for template, actions in sorted(readings, key=lambda reading: len(reading[1]))[:_TRIES]:
                edit = render(start.place, template, actions)
                if edit and self._is_made_by(edit.splices[-1]):
                    return reduce(Derivation.then, actions, start.with_template(template))
        return None

    @cached_property
    def _new_names(self) -> tuple[tuple[str, ...], ...]:
        """An edit may call its variables what the fix calls them."""
        before, found = self._applied([]), []
        for node in walk(parse(b"class A {%s\n}" % self._fixed).root_node):
            if node.type == "lambda_expression" and (node.text or b"") not in before:
                found.append(tuple(map(text, lambda_parameters(node))))
            elif node.type in ("variable_declarator", "catch_clause") and (node.text or b"") not in before:
                named = children(node)[0] if node.type == "catch_clause" else node
                found += [(text(name),) for name in named.children_by_field_name("name")]
        return tuple(dict.fromkeys(found))

    def _invents_text(self, place: Place) -> bool:
        """A quick "no": only a change of one literal can write a string that stands nowhere."""
        new = self._after[self._head : len(self._after) - self._tail]
        strings = {each for each in set(new).difference(self._before) if each.startswith(b'"')}
        known = b" ".join(
            [self._snapshot.data, *map(str.encode, (*place.around.literals, *place.around.extras.donors))]
        )
        return len(new) > 1 and not all(each in known for each in strings)

    def _matches(self, place: Place, templates: Collection[str]) -> Iterator[_Match]:
        """The sites that span the whole change, and whose own text is in the fixed code."""
        for template in (each for each in TEMPLATES if each.name in templates):
            for site in place.memo(template.listed):
                first = bisect_left(self._offsets, site.start)
                following = len(self._before) - bisect_left(self._offsets, site.end)
                if first <= self._head and following <= self._tail:
                    end = len(self._after) - following
                    if (free := _left_to_holes(site, self._after[first:end])) is not None:
                        yield _Match((template.name == FREE_REWRITE, free), template.name, site, first, end)

    def _is_made_by(self, splice: Splice) -> bool:
        return (
            self._start <= splice.start
            and splice.end <= self._end
            and shape(in_usual_spelling(self._applied([splice]), self._applied([]))) == self._shape
        )

    @cached_property
    def _shape(self) -> list[bytes]:
        return shape(self._fixed)

    def _applied(self, splices: Sequence[Splice]) -> bytes:
        shifted = (Splice(each.start - self._start, each.end - self._start, each.text) for each in splices)
        return spliced(self._snapshot.data[self._start : self._end], shifted)


def _left_to_holes(site: Site, target: list[bytes]) -> int | None:
    """How many tokens the site's holes have to write. None if the target lacks the site's own."""
    parts = (*site.parts, *([Slot(site.rest)] if site.rest else []))
    pattern, remaining = [tokens(part) if isinstance(part, str) else None for part in parts], iter(target)
    own = [token for words in pattern for token in words or ()]
    ending = [
        token
        for words in reversed([*takewhile(lambda each: each is not None, reversed(pattern))])
        for token in words or ()
    ]
    fits = target[len(target) - len(ending) :] == ending and all(token in remaining for token in own)
    return len(target) - len(own) if fits else None


class _Parser:
    """Lists the action sequences that write the tokens from a position on, each with where it ends."""

    def __init__(self, target: list[bytes], masked: bool) -> None:
        self.masked = masked
        self._target = target
        self._known: dict[tuple[Hole, int], list[tuple[Actions, int]]] = {}
        self._depth = 0

    def read(self, action: Action, position: int) -> list[tuple[Actions, int]]:
        found: list[tuple[Actions, int]] = [((action,), position)]
        for part in (*action.parts, *([Slot(action.rest)] if action.rest else [])):
            if isinstance(part, str):
                words = tokens(part)
                found = [
                    (done, at + len(words))
                    for done, at in found
                    if self._target[at : at + len(words)] == words
                ]
            elif isinstance(part, Slot):
                found = [
                    ((*done, *more), end)
                    for done, at in found
                    for more, end in self._fill(part.hole, at)
                    if len(done) + len(more) < MAX_ACTIONS
                ]
            if not found:
                break
        return found

    def _fill(self, hole: Hole, position: int) -> list[tuple[Actions, int]]:
        if self._depth > MAX_ACTIONS:
            return []
        if (hole, position) not in self._known:
            self._depth += 1
            upcoming = self._target[position : position + 2]
            by_end: dict[int, list[Actions]] = {}
            for action in hole.choices(self.masked):
                if _may_start(action, upcoming):
                    for actions, end in self.read(action, position):
                        by_end.setdefault(end, []).append(actions)
            self._depth -= 1
            self._known[hole, position] = [
                (actions, end)
                for end, found in by_end.items()
                for actions in sorted(found, key=len)[:_READINGS]
            ]
        return self._known[hole, position]


def _may_start(action: Action, upcoming: list[bytes]) -> bool:
    for part in action.parts:
        if isinstance(part, str):
            words = tokens(part)[:2]
            return words == upcoming[: len(words)]
        if isinstance(part, Slot):
            break
    # A cast has no token of its own, and listing its types for nothing is slow.
    return action.label != "cast" or (
        len(upcoming) == 2 and upcoming[0][:1].isalpha() and upcoming[1] not in b",;."
    )
