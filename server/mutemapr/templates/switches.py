"""Templates that change which case of a switch is taken, or add a case."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import child_of_type, children, is_switch_statement, part, text
from mutemapr.java.syntax.source import Splice
from mutemapr.java.types.kinds import STRING, UNKNOWN, is_numeric, unboxed
from mutemapr.rules import statements
from mutemapr.rules.holes import Action, Part, Slot
from mutemapr.rules.literals import literal_type
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Layout, Rewrite
from mutemapr.templates.place import Place
from mutemapr.templates.sites import at_once, choice, site, splice_at, token
from mutemapr.templates.template import Site, Template

_MOST_PAIRED_CASES = 12  # pairs grow with the square


class _Case(NamedTuple):
    node: Node  # with its code
    label: Node
    constants: list[Node]

    @property
    def is_arrow(self) -> bool:
        return self.node.type == "switch_rule"

    @property
    def is_default(self) -> bool:
        return "default" in text(self.label).replace(",", " ").split()


class _Switch:
    def __init__(self, place: Place, node: Node) -> None:
        self.place, self.node = place, node
        self.cases = [
            _Case(case, label, [each for each in children(label) if each.type not in ("pattern", "guard")])
            for case in children(part(node, "body"))
            for label in children(case)
            if label.type == "switch_label"
        ]
        self.default = next((each for each in self.cases if each.is_default), None)
        self.labelled = [each for each in self.cases if each.constants and not each.is_default]
        self.unused_label = choice("case-label", self._unused_labels)

    @property
    def covering_veto(self) -> Rule | None:
        """For taking a label away."""
        return Rule.PATHS_STAY_COMPLETE.unless(self.default is not None or is_switch_statement(self.node))

    def _unused_labels(self) -> Iterator[Action]:
        place, used = self.place, [each for case in self.labelled for each in case.constants]
        scope, type = place.grammar_at(self.node).scope, place.snapshot.type_of(part(self.node, "condition"))
        if type is not STRING and not is_numeric(type):
            names = [
                each.name for each in scope.fields_of(type) or () if each.is_static and each.type is type
            ]
        elif any(each.type == "identifier" for each in used):
            names = [
                each.name
                for each in scope.variables
                if each.is_static and each.is_final and each.type is type
            ]
        else:
            names = [each for each in place.around.literals if literal_type(each) is unboxed(type)]
        taken = set(map(text, used))
        return (Action("label", (name,), name, type) for name in names if name not in taken)


def _switches(place: Place) -> list[_Switch]:
    nodes = [each for each in (place.statement, *place.expressions) if each.type == "switch_expression"]
    return [_Switch(place, each) for each in nodes if not each.has_error]


def _with_label(place: Place, case: _Case, label: Part) -> Rewrite:
    if case.is_arrow or len(case.constants) > 1:
        return Rewrite(case.label.end_byte, case.label.end_byte, (", ", label))
    end = _colon(case).end_byte
    return Rewrite(
        end, end, (Layout(place.snapshot.data, case.label, stays_put=True).next_line, "case ", label, ":")
    )


def _colon(case: _Case) -> Node:
    return next(
        each for each in case.node.children if each.type == ":" and each.start_byte >= case.label.end_byte
    )


def _without_label(switch: _Switch, case: _Case, constant: Node) -> Splice | None:
    """None if its code would be left without one."""
    at = case.constants.index(constant)
    if len(case.constants) > 1:
        start, end = (
            (case.constants[at - 1].end_byte, constant.end_byte)
            if at
            else (constant.start_byte, case.constants[1].start_byte)
        )
        return Splice(start, end, "")
    for earlier, later in pairwise(switch.cases):
        is_shared = (
            not earlier.is_arrow
            and not switch.place.snapshot.data[_colon(earlier).end_byte : later.label.start_byte].strip()
        )
        if is_shared and case == earlier:
            return Splice(case.label.start_byte, later.label.start_byte, "")
        if is_shared and case == later:
            return Splice(_colon(earlier).end_byte, _colon(case).end_byte, "")
    return None


def changed_labels(place: Place) -> Iterator[Site]:
    for switch in place.memo(_switches):
        for case in switch.labelled:
            rewrite = _with_label(place, case, switch.unused_label)
            yield site(place, "add-label", case.label, rewrite, "Treat {0} like {subject}")
            for constant in case.constants:
                rewrite, veto = token(constant, switch.unused_label), switch.covering_veto
                yield site(place, "other-label", constant, rewrite, "Match {0} instead of {subject}", veto)
                if gone := _without_label(switch, case, constant):
                    title = "Leave {subject} to the default"
                    yield site(place, "drop-label", constant, at_once(place, [gone]), title, veto)
        yield from _traded_labels(switch) if len(switch.labelled) <= _MOST_PAIRED_CASES else ()


def _traded_labels(switch: _Switch) -> Iterator[Site]:
    place = switch.place
    for source, target in permutations(switch.labelled, 2):
        for constant in source.constants:
            start, end, parts = _with_label(place, target, text(constant))
            gone = _without_label(switch, source, constant)
            if gone and not gone.start <= start <= gone.end:
                rewrite = at_once(place, [gone, Splice(start, end, "".join(map(str, parts)))])
                found = site(place, "move-label", constant, rewrite, "Move {subject} to another case")
                yield found
    for one, other in combinations(switch.labelled, 2):
        swapped = [splice_at(one.label, text(other.label)), splice_at(other.label, text(one.label))]
        title, subject = "Swap two labels: {subject}", f"{text(one.label)} / {text(other.label)}"
        yield site(place, "swap-labels", one.label, at_once(place, swapped), title, subject=subject)


def added_cases(place: Place) -> Iterator[Site]:
    """Before the default, which must not be fallen into, or else before all others."""
    for switch in place.memo(_switches):
        if not switch.labelled:
            continue
        anchor = (switch.default if switch.default and switch.default.is_arrow else None) or _last_entry(
            switch
        )
        grammar, layout = (
            place.grammar_at(switch.node),
            Layout(place.snapshot.data, anchor.label, stays_put=True),
        )
        if anchor.is_arrow:
            code: tuple[Part, ...] = (" -> ", choice("arm", partial(_arms, place, switch.node)))
        elif is_switch_statement(switch.node):
            code = (
                ":",
                layout.deeper_line,
                choice("arm", partial(_statement_arms, place, layout.deeper_line)),
            )
        else:
            code = (": yield ", Slot(grammar.value(place.snapshot.type_of(switch.node))), ";")
        start = anchor.label.start_byte
        rewrite = Rewrite(start, start, ("case ", switch.unused_label, *code, layout.next_line))
        yield site(place, "add-case", switch.node, rewrite, "Add a case for {0}: {1}")


def _last_entry(switch: _Switch) -> _Case:
    """The last case that nothing falls into."""
    completes = switch.place.snapshot.flow.completes_normally
    entries = (
        later
        for earlier, later in pairwise(switch.cases)
        if earlier.is_arrow
        or (
            earlier.node != later.node
            and (last := children(earlier.node)[-1]) != earlier.label
            and not completes(last)
        )
    )
    return [switch.cases[0], *entries][-1]


def _arms(place: Place, switch: Node) -> Iterator[Action]:
    grammar, type = place.grammar_at(switch), place.snapshot.type_of(switch)
    if is_switch_statement(switch):
        veto = Rule.PATHS_STAY_COMPLETE.unless(place.snapshot.flow.may_be_skipped(switch))
        yield Action("statement:effect", (Slot(grammar.effect()), ";"), veto=veto)
    else:
        yield Action(
            "statement:result",
            (Slot(grammar.value(place.snapshot.expected_type(switch) or type or UNKNOWN)), ";"),
        )
    yield Action("statement:throw", ("throw ", Slot(grammar.exception()), ";"))


def _statement_arms(place: Place, next_line: str) -> Iterator[Action]:
    grammar = place.grammar
    veto = Rule.PATHS_STAY_COMPLETE.unless(place.snapshot.flow.may_be_skipped(place.statement))
    for action in statements.simple(grammar, place.statement, veto):
        if action.label == "statement:effect":
            yield replace(action, parts=(*action.parts, next_line, "break;"))
        else:
            yield replace(action, veto=veto) if action.label == "statement:break" else action


def changed_patterns(place: Place) -> Iterator[Site]:
    """The first pattern that matches wins, so their order and their guards decide."""
    for switch in place.memo(_switches):
        arms = [each for each in switch.cases if each.is_arrow and child_of_type(each.label, "pattern")]
        guards = {arm.node: child_of_type(arm.label, "guard") for arm in arms}
        for earlier, later in combinations(arms[:_MOST_PAIRED_CASES], 2):
            if guards[earlier.node] and guards[later.node]:
                between = place.snapshot.data[earlier.node.end_byte : later.node.start_byte].decode()
                gap = between[len(between.rstrip()) :]
                code = text(later.node) + gap + text(earlier.node) + between.rstrip()
                rewrite = Rewrite(earlier.node.start_byte, later.node.end_byte, (code,))
                yield site(place, "match-sooner", later.label, rewrite, "Try {subject} sooner")
        for arm in arms if switch.default else ():
            pattern = children(arm.label)[0]
            rewrite = Rewrite(pattern.end_byte, arm.label.end_byte, ())
            if not guards[arm.node]:
                condition = Slot(place.grammar_at(children(arm.node)[-1]).condition())
                rewrite = rewrite._replace(parts=(" when ", condition))
                yield site(place, "add-guard", arm.label, rewrite, "Take {subject} only when {0}")
            elif arm == arms[-1]:
                yield site(place, "drop-guard", arm.label, rewrite, "Drop the guard of {subject}")


def _dropped_cases(place: Place) -> Iterator[Site]:
    for switch in place.memo(_switches):
        for case, following in pairwise(switch.cases):
            if case.constants and case.node != following.node:
                rewrite = Rewrite(case.label.start_byte, following.label.start_byte, ())
                yield site(place, "drop-case", case.label, rewrite, "", switch.covering_veto)


TEMPLATES = (
    Template(57, "MSW1", changed_labels, changed_labels, odds_if_new=2),
    Template(58, "ISC1", added_cases, _dropped_cases),
    Template(59, "MSW2", changed_patterns, changed_patterns),
)
