"""Edits that bring back a little of the old code, wherever that code has gone since."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import combinations, islice
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.lines import line_end_of
from mutemapr.java.syntax.nodes import (
    ancestors,
    arguments_of,
    children,
    is_statement,
    name_of,
    part,
    text,
    unwrapped,
    walk,
)
from mutemapr.java.syntax.source import Splice
from mutemapr.java.syntax.tokens import Tokens, similarity, substituted, tokens_of
from mutemapr.repair.regression.adaptation import Adaptation, bound_versions, calls_among
from mutemapr.repair.regression.conditions import conditions_in, joined, negated
from mutemapr.repair.regression.hunks import STATEMENT_LISTS, Hunk, Text, end_of_trail, reindented
from mutemapr.repair.regression.likeness import Likeness
from mutemapr.repair.regression.regression import Member, Regression
from mutemapr.repair.regression.variables import is_declared_name

_LARGEST_NODE = 150  # tokens
_MOST_NODES = 300
_MOST_ADAPTED = 6
_MOST_GUESSES = 30_000
_LEAST_LIKENESS = 0.4
_LIKEST = 3
_LEAST_SIMILARITY = 0.45
_QUANTIFIERS = ("allMatch", "anyMatch", "noneMatch")
_IDLE_PARENTHESES = re.compile(r"(^|[(&|!=] ?)\([\w.]+(\([^()]*\))?\)")
_EXPRESSIONS = ("_expression", "_literal", "method_invocation", "_access", "identifier", "method_reference")


class Restoration(NamedTuple):
    file: Text
    splices: tuple[Splice, ...]
    # From 0, for just what was there, to about 1 for a guess.
    doubt: float
    # Where the code around it has to be new, or where it only moves, its tokens tell little.
    least_likeness: float = 0


def restorations(regression: Regression) -> list[Restoration]:
    """The least doubtful first."""
    old, new = regression.members
    adapted = list({tokens_of(each.node): each for each in bound_versions(old, new)}.values())[:_MOST_ADAPTED]
    likeness, found = Likeness(old, adapted, new), [*_swapped_arguments(new), *_lost_methods(old, new)]
    guesses: dict[tuple[Path, tuple[Splice, ...]], Restoration] = {}
    for each in sorted(islice(_guesses(old, adapted, new), _MOST_GUESSES), key=lambda each: each.doubt):
        guesses.setdefault((each.file.path, each.splices), each)
    for file, splices, doubt, least in guesses.values():
        if (share := max(least, likeness.of(file, splices))) >= _LEAST_LIKENESS:
            is_clumsy = any(_IDLE_PARENTHESES.search(each.text) for each in splices)
            found.append(Restoration(file, splices, doubt / 2 + 1 - share + is_clumsy / 4))
    return sorted(found, key=lambda each: each.doubt)


def _guesses(
    old: Sequence[Member], adapted: Sequence[Member], new: Sequence[Member]
) -> Iterator[Restoration]:
    before, now = _forms(old), _forms(new)
    for donor in (*old, *adapted):
        had = _forms([donor]) | before
        lost = [each for each in _fragments(donor) if had[tokens_of(each)] > now[tokens_of(each)]]
        for member in new:
            added = [each for each in _fragments(member) if now[tokens_of(each)] > before[tokens_of(each)]]
            yield from _Restorer(Adaptation(donor, member), lost, added).all()


class _Restorer:
    """From one old member into one new one."""

    def __init__(self, adaptation: Adaptation, lost: Sequence[Node], added: Sequence[Node]) -> None:
        self._adaptation, self._lost, self._added = adaptation, lost[:_MOST_NODES], added[:_MOST_NODES]
        (self._before, self._old), (self._after, self._new) = adaptation.old, adaptation.new
        self._words = Counter(tokens_of(self._new))
        self._bags: dict[Node, Counter[str]] = {}

    def all(self) -> Iterator[Restoration]:
        for edits in (self._differences, self._wrappers, self._statements, self._conditions):
            yield from edits()
        yield from (*self._moves(), *self._elses(), *self._quantifiers())

    def _differences(self) -> Iterator[Restoration]:
        """Between new code and the old code that is most like it."""
        for new in self._added:
            kin = (each for each in self._lost if is_statement(each) == is_statement(new))
            for old in nlargest(_LIKEST, kin, key=lambda each: self._likeness(each, new)):
                likeness = self._likeness(old, new)
                if likeness >= _LEAST_SIMILARITY or (_is_word(old) and _is_word(new)):
                    hunks = Hunk.of_nodes(self._before, self._after, old, new).descendants()
                    for hunk in (each for each in hunks if len(each.parts) != 1):
                        yield from self._spelt(hunk.undoing, hunk.old, 1 - likeness)

    def _wrappers(self) -> Iterator[Restoration]:
        """`name.trim()` where `name` is left, and `.sorted()` after any call of a chain."""
        present = [each for each in _fragments(self._adaptation.new) if not is_statement(each)]
        for old in (each for each in self._lost if not is_statement(each)):
            for inner in [*children(old), *arguments_of(old)]:
                is_link = inner == old.child_by_field_name("object") and old.type == "method_invocation"
                is_lost = is_link and text(part(old, "name")) not in self._words
                for new in present if inner.type.endswith(_EXPRESSIONS) else ():
                    likeness = self._likeness(inner, new)
                    if likeness == 1 or (is_lost and (likeness > 0 or new in self._added)):
                        head = self._before.between(old.start_byte, inner.start_byte)
                        tail = self._before.between(inner.end_byte, old.end_byte)
                        others = [each for each in children(old) if each != inner]
                        splice = Splice(*new.byte_range, head + text(new) + tail)
                        yield from self._spelt(splice, others, 1.2 - likeness)

    def _statements(self) -> Iterator[Restoration]:
        """Best between the likes of its old neighbours. One whose calls remain is hardly lost."""
        kept, had = list(filter(is_statement, self._added)), Counter(tokens_of(self._old))
        for old in filter(is_statement, self._lost):
            survives = max((self._likeness(old, each) for each in kept if each.type == old.type), default=0)
            calls = [name_of(each) for each in walk(old) if each.type == "method_invocation"]
            survives += 2 * (bool(calls) and all(self._words[each] >= had[each] for each in calls))
            for previous, following in _gaps(self._new):
                splice = self._insertion(
                    text(old), self._before.indent_at(old.start_byte), previous, following
                )
                yield from self._spelt(splice, [old], survives / 2 + self._misfit(old, previous, following))

    def _conditions(self) -> Iterator[Restoration]:
        """A lost one joins a new one, guards a new statement, or filters a stream."""
        for old in (each for each in conditions_in(self._old) if each in self._lost):
            for code, doubt in ((text(old), 0.2), (negated(old), 0.4)):
                for new in conditions_in(self._new):
                    own = doubt + self._likeness(old, new) / 2 + (new not in self._added) / 2
                    for order, both in enumerate(joined(new, code)):
                        is_first = old.start_byte - self._old.start_byte < self._place_in_old(new)
                        misplaced = (order % 2 == is_first) / 10
                        yield from self._spelt(Splice(*new.byte_range, both), [old], own + misplaced)
                    yield from self._spelt(
                        Splice(*new.byte_range, code), [old], 1.2 - self._likeness(old, new)
                    )
                for node in _fragments(self._adaptation.new):
                    if node.type in ("expression_statement", "return_statement", "throw_statement"):
                        yield from self._spelt(self._guarded(node, code), [old], doubt + 0.4)
                    elif node.type == "method_invocation":
                        yield from self._filters_before(node, old, code, doubt)

    def _filters_before(self, step: Node, old: Node, condition: str, doubt: float) -> Iterator[Restoration]:
        """The element is called as in that step of the stream, or as in the old loop."""
        source = step.child_by_field_name("object")
        if source is None or "stream" not in text(source).lower():
            return
        lead = self._after.between(source.end_byte, part(step, "name").start_byte)
        loops = (name_of(each) for each in ancestors(old) if each.type == "enhanced_for_statement")
        if name := _element_name(step):
            steps = (e for each in ancestors(old) for e in each.children_by_field_name("update"))
            counters = {tokens_of(children(each)[0]): name for each in steps}
            counted = substituted(condition, counters)
            spellings = list(self._adaptation.spellings(counted, [old], step.end_byte - 1))
        else:
            name, spellings, doubt = next(loops, None), [condition], doubt + 0.1
        for rank, code in enumerate(spellings if name else ()):
            splice = Splice(source.end_byte, source.end_byte, f"{lead}filter({name} -> {code})")
            yield Restoration(self._after, (splice,), doubt + rank / 5, least_likeness=0.8)

    def _moves(self) -> Iterator[Restoration]:
        """A statement goes where its neighbours are more like its old ones."""
        olds = [each for each in _fragments(self._adaptation.old) if is_statement(each)]
        for new in (each for each in _fragments(self._adaptation.new) if is_statement(each) and olds):
            old = max(olds, key=lambda each: self._likeness(each, new))
            if not new.parent or new.parent.type not in STATEMENT_LISTS or self._likeness(old, new) < 0.6:
                continue
            present = self._misfit(old, _sibling(new, -1), _sibling(new, 1))
            removal = Hunk(self._before, self._after, (), (new,), new.parent, 0).undoing
            for previous, following in _gaps(self._new):
                misfit, at = self._misfit(old, previous, following), end_of_trail(previous)
                if misfit < present and not removal.start <= at <= removal.end:
                    indent = self._after.indent_at(new.start_byte)
                    insertion = self._insertion(text(new), indent, previous, following)
                    yield Restoration(self._after, (removal, insertion), misfit, least_likeness=1)

    def _elses(self) -> Iterator[Restoration]:
        """One that has crept in between two `if`s, or has gone."""
        for first in (each for each in _fragments(self._adaptation.new) if each.type == "if_statement"):
            end, following = part(first, "consequence").end_byte, _sibling(first, 1)
            second = first.child_by_field_name("alternative")
            if second and second.type == "if_statement":
                lead = line_end_of(self._after.data) + self._after.indent_at(first.start_byte)
                yield Restoration(self._after, (Splice(end, second.start_byte, lead),), 0.5)
            elif not second and following and following.type == "if_statement":
                yield Restoration(self._after, (Splice(end, following.start_byte, " else "),), 0.5)

    def _quantifiers(self) -> Iterator[Restoration]:
        """A loop that leaves early is easily turned into the wrong one of these."""
        for call in (each for each in self._added if each.type == "method_invocation"):
            if name_of(call) in _QUANTIFIERS and call.parent:
                whole = (
                    call.parent
                    if text(call.parent).replace(" ", "") == f"!{text(call)}".replace(" ", "")
                    else call
                )
                start, end = part(call, "name").byte_range
                head, tail = (
                    self._after.between(call.start_byte, start),
                    self._after.between(end, call.end_byte),
                )
                for sign, name in (("!", "allMatch"), *(("", each) for each in _QUANTIFIERS)):
                    splice = Splice(*whole.byte_range, f"{sign}{head}{name}{tail}")
                    yield Restoration(self._after, (splice,), 0.5, least_likeness=0.8)

    def _misfit(self, old: Node, previous: Node | None, following: Node | None) -> float:
        pairs = zip((_sibling(old, -1), _sibling(old, 1)), (previous, following), strict=True)
        return 1 - sum(self._likeness(one, other) for one, other in pairs if one and other) / 2

    def _insertion(self, code: str, old_indent: str, previous: Node, following: Node | None) -> Splice:
        neighbour = following if following and following.is_named else previous
        indent, at = self._after.indent_at(neighbour.start_byte), end_of_trail(previous)
        is_one_line = following is not None and previous.end_point.row == following.start_point.row
        lead = " " if is_one_line else line_end_of(self._after.data) + indent
        return Splice(at, at, lead + reindented(code, old_indent, indent))

    def _guarded(self, statement: Node, condition: str) -> Splice:
        indent, end = self._after.indent_at(statement.start_byte), line_end_of(self._after.data)
        step = self._after.indent_at(self._new.start_byte) or "    "
        inside = indent + step + reindented(text(statement), indent, indent + step)
        return Splice(*statement.byte_range, f"if ({condition}) {{{end}{inside}{end}{indent}}}")

    def _place_in_old(self, new: Node) -> int:
        likest = max(conditions_in(self._old), key=lambda each: self._likeness(each, new))
        return likest.start_byte - self._old.start_byte

    def _spelt(self, splice: Splice, old: Sequence[Node], doubt: float) -> Iterator[Restoration]:
        for rank, code in enumerate(self._adaptation.spellings(splice.text, old, splice.start)):
            yield Restoration(self._after, (Splice(splice.start, splice.end, code),), doubt + rank / 5)

    def _likeness(self, one: Node, other: Node) -> float:
        for node in (each for each in (one, other) if each not in self._bags):
            self._bags[node] = Counter(tokens_of(node))
        return similarity(self._bags[one], self._bags[other])


def _lost_methods(old: Sequence[Member], new: Sequence[Member]) -> Iterator[Restoration]:
    """An override that did not move with its class. It goes after the method that it followed."""

    def signature(method: Node | None) -> Tokens:
        return (
            tokens_of(*(method.children_by_field_name(each)[0] for each in ("name", "parameters")))
            if (method and method.type == "method_declaration")
            else ()
        )

    kept = {signature(each.node): each for each in new}
    for file, lost in (
        each for each in old if signature(each.node) not in kept and "Override" in text(each.node)
    ):
        neighbours = (kept.get(own) for side in (-1, 1) if (own := signature(_sibling(lost, side))))
        for home, other in filter(None, neighbours):
            indent, at = home.indent_at(other.start_byte), end_of_trail(other)
            code = reindented(text(lost), file.indent_at(lost.start_byte), indent)
            yield Restoration(home, (Splice(at, at, 2 * line_end_of(home.data) + indent + code),), 0)


def _swapped_arguments(members: Sequence[Member]) -> Iterator[Restoration]:
    """In a call of a method that is new or has a new signature, above all where the names then agree."""
    for call, names in calls_among(members):
        file = next(each.file for each in members if call in walk(each.node))
        for (one, first), (other, second) in combinations(zip(arguments_of(call), names, strict=True), 2):
            agrees = second.lower() in text(one).lower() or first.lower() in text(other).lower()
            splices = Splice(*one.byte_range, text(other)), Splice(*other.byte_range, text(one))
            yield Restoration(file, splices, -0.5 if agrees else 0.5)


def _fragments(member: Member) -> Iterator[Node]:
    """Its statements and expressions."""
    for node in walk(member.node.child_by_field_name("body") or member.node):
        is_value = node.type.endswith(_EXPRESSIONS) or node.type in ("true", "false")
        is_value = is_value and not is_declared_name(node)
        if (is_statement(node) or (is_value and unwrapped(node) == node)) and len(
            tokens_of(node)
        ) <= _LARGEST_NODE:
            yield node


def _forms(members: Sequence[Member]) -> Counter[Tokens]:
    return Counter(tokens_of(node) for each in members for node in _fragments(each))


def _is_word(node: Node) -> bool:
    return len(tokens_of(node)) == 1 and node.type != "identifier"


def _gaps(member: Node) -> Iterator[tuple[Node, Node | None]]:
    """Where a statement may go: after a brace, a label or a statement, and before whatever follows."""
    for block in (each for each in walk(member) if each.type in STATEMENT_LISTS):
        starts = (each for each in block.children if each.type in ("{", ":") or each in children(block))
        yield from ((each, _sibling(each, 1)) for each in starts if each.type != "switch_label")


def _sibling(node: Node, direction: int) -> Node | None:
    other = node.next_sibling if direction > 0 else node.prev_sibling
    return _sibling(other, direction) if other and other.is_extra else other


def _element_name(call: Node) -> str | None:
    """What the lambda of a stream's step calls its element."""
    functions = (each for each in arguments_of(call) if each.type == "lambda_expression")
    names = (text(part(each, "parameters")).strip("()") for each in functions)
    return next(filter(str.isidentifier, names), None)
