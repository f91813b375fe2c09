"""Templates that change what a condition tests."""

from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import part, text, unwrapped
from mutemapr.java.types.kinds import BOOLEAN, OBJECT, is_reference, unboxed
from mutemapr.rules.flow import binds_names
from mutemapr.rules.holes import Action, Slot
from mutemapr.rules.precedence import EQUALITY, OF_OPERATOR, PRIMARY, RELATION, UNARY, operator_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.place import Place, is_condition, is_literal, user_of
from mutemapr.templates.sites import (
    choice,
    constant_condition_veto,
    expression,
    operand,
    reduction,
    replacement,
    site,
)
from mutemapr.templates.template import Site, Template


def tests(place: Place) -> list[Node]:
    return [
        each
        for each in place.values
        if is_condition(each) or unboxed(place.snapshot.type_of(each)) is BOOLEAN
    ]


def replacements(place: Place) -> Iterator[Site]:
    return (replacement(place, each, Rule.VALUE_FITS) for each in place.values if is_condition(each))


def dropped_operands(place: Place) -> Iterator[Site]:
    for node in place.of_type("binary_expression"):
        if operator_of(node) in ("&&", "||"):
            left, right = part(node, "left"), part(node, "right")
            for variant, kept, dropped in (("keep-left", left, right), ("keep-right", right, left)):
                yield reduction(
                    place, variant, node, kept, "Remove the test {subject}", text(unwrapped(dropped))
                )


def added_operands(place: Place) -> Iterator[Site]:
    for node in place.memo(tests):
        if is_literal(node):
            continue
        condition = place.grammar_at(node).condition()
        for operator, word, title in (("&&", "and", "Also require {0}"), ("||", "or", "Also accept {0}")):
            level = OF_OPERATOR[operator]
            old, new = operand(node, level), Slot(condition, level)
            veto = Rule.NAME_IN_SCOPE.unless(not binds_names(place.snapshot, node) or operator == "&&")
            for side, parts in (
                ("after", (old, f" {operator} ", new)),
                ("before", (new, f" {operator} ", old)),
            ):
                rewrite = expression(node, parts, level)
                yield site(place, f"{word}-{side}", node, rewrite, f"{title} {side} {{subject}}", veto)


def negations(place: Place) -> Iterator[Site]:
    for node in place.memo(tests):
        veto = Rule.NAME_IN_SCOPE.unless(not binds_names(place.snapshot, node)) or constant_condition_veto(
            place, node
        )
        if operator_of(node) == "!":
            found = reduction(
                place, "un-negate", node, part(node, "operand"), "Remove the negation in {subject}"
            )
            found.veto = found.veto or veto
            yield found
        # Comparisons and literals have plainer opposites, which other templates write.
        elif operator_of(user_of(node)) != "!" and not is_literal(node) and not _is_comparison(node):
            rewrite = expression(node, ["!", operand(node, PRIMARY)], UNARY)
            yield site(place, "negate", node, rewrite, "Negate {subject}", veto)


def _is_comparison(node: Node) -> bool:
    return node.type == "binary_expression" and OF_OPERATOR[operator_of(node)] in (EQUALITY, RELATION)


def null_tests_for_type_tests(place: Place) -> Iterator[Site]:
    for node in place.of_type("instanceof_expression"):
        rewrite = expression(node, [operand(part(node, "left"), EQUALITY), " != null"], EQUALITY)
        veto = Rule.NAME_IN_SCOPE.unless(not binds_names(place.snapshot, node))
        yield site(place, "null-test", node, rewrite, "Test only for null in {subject}", veto)


def _type_tests_for_null_tests(place: Place) -> Iterator[Site]:
    def tested(value: Node) -> Slot:
        type = place.snapshot.type_of(value)
        return choice(
            "tested-type",
            lambda: (
                Action("type", (spelling,), spelling, other)
                for other, (spelling, imports) in place.grammar.ingredients.types.items()
                if not imports and other is not OBJECT and place.snapshot.types.assignable(other, type)
            ),
        )

    for node in place.of_type("binary_expression"):
        value = part(node, "left")
        if (
            operator_of(node) == "!="
            and text(part(node, "right")) == "null"
            and is_reference(place.snapshot.type_of(value))
        ):
            rewrite = expression(node, [operand(value, RELATION), " instanceof ", tested(value)], RELATION)
            yield site(place, "type-test", node, rewrite, "Test for {0}")


TEMPLATES = (
    Template(15, "MCE1", replacements, replacements),
    Template(16, "MCE2", dropped_operands, added_operands),
    Template(17, "MCE3", added_operands, dropped_operands),
    Template(32, "MO3", null_tests_for_type_tests, _type_tests_for_null_tests),
    Template(39, "MNE1", negations, negations),
)
