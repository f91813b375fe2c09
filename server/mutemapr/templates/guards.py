"""Templates that check something first: they wrap the statement in an `if`, or put one before it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, arguments_of, children, name_of, part, text, unwrapped
from mutemapr.java.types.kinds import NULL, UNKNOWN, ClassType, is_integral, is_reference
from mutemapr.rules import statements
from mutemapr.rules.flow import skipping_veto
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.heads import traits_of
from mutemapr.rules.holes import Action, Hole, Part, Slot
from mutemapr.rules.ingredients import is_copyable, one_line
from mutemapr.rules.nullness import null_test_veto, null_test_veto_at
from mutemapr.rules.precedence import PRIMARY, RELATION, SHIFT, precedence_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.extents import extents, in_words
from mutemapr.templates.place import Place, user_of
from mutemapr.templates.sites import choice, only, operand, site
from mutemapr.templates.statements import deletions, unwrappings
from mutemapr.templates.template import Site, Sites, Template

_NULLABLE = ("method_invocation", "field_access", "array_access")
_SIZE_OF = {
    "get": "size()",
    "set": "size()",
    "remove": "size()",
    "charAt": "length()",
    "substring": "length()",
}


def _wrapped(
    place: Place,
    node: Node,
    condition: Sequence[Part],
    title: str,
    veto: Rule | None = None,
    subject: str = "",
) -> Iterator[Site]:
    layout = place.layout
    for name, held in place.memo(extents).items():
        block = layout.block(("if (", *condition, ")"), [layout.code(held[0], held[-1])])
        rewrite, reason = layout.replace(block, held[-1]), veto or skipping_veto(place.snapshot, held)
        yield site(
            place, f"wrap-{name}", node, rewrite, f"Run {in_words(held)} only when {title}", reason, subject
        )


def _guard(
    place: Place, condition: Sequence[Part], body: Sequence[Part], title: str, veto: Rule | None = None
) -> Site:
    rewrite = place.layout.before(place.layout.block(("if (", *condition, ")"), body))
    return site(place, "guard-before", place.statement, rewrite, title, veto)


def _nullables(place: Place) -> Slot:
    return Slot(Hole("nullable", partial(_nullable_actions, place)), RELATION)


def nullable_values(place: Place, grammar: Grammar, values: Sequence[Node]) -> Iterator[Action]:
    used: dict[str, Node] = {}
    for node in values:
        if node.type == "identifier" or (node.type in _NULLABLE and is_copyable(node)):
            used.setdefault(one_line(text(node)), node)
    for code, node in used.items():
        type = place.snapshot.type_of(node)
        veto = null_test_veto_at(place.snapshot, node) or grammar.ingredients.copying_veto(node)
        label = "variable" if node.type == "identifier" else "copy"
        yield Action(
            label, (code,), code, type, node, (f"in:{user_of(node).type}",), veto, None, precedence_of(node)
        )


def _nullable_actions(place: Place) -> Iterator[Action]:
    """What the statement uses, and then every other variable."""
    ingredients = place.grammar.ingredients
    yield from nullable_values(place, place.grammar, place.values)
    used = set(map(text, place.values))
    for variable in place.grammar.scope.variables:
        if variable.name not in used:
            veto = null_test_veto(variable.type) or ingredients.reading_veto(variable)
            yield Action(
                "variable", (variable.name,), variable.name, variable.type, None, traits_of(variable), veto
            )


def cast_checks(place: Place) -> Iterator[Site]:
    for cast in place.of_type("cast_expression"):
        value, type = unwrapped(part(cast, "value")), place.snapshot.resolve(part(cast, "type"))
        is_testable = type is UNKNOWN or isinstance(type, ClassType)
        veto = Rule.OPERANDS_FIT.unless(is_testable and is_reference(place.snapshot.type_of(value)))
        if is_copyable(value) and value.type not in ("lambda_expression", "method_reference"):
            test = f"{operand(value, RELATION)} instanceof {text(part(cast, 'type')).partition('<')[0]}"
            yield from _wrapped(
                place, cast, [test], "{subject}", veto or place.grammar.ingredients.copying_veto(value), test
            )


def non_null_wraps(place: Place) -> Iterator[Site]:
    return _wrapped(place, place.statement, (place.memo(_nullables), " != null"), "{0} is not null")


def _null_guard(place: Place, body: Part, title: str, veto: Rule | None = None) -> Iterator[Site]:
    if place.is_free:
        yield _guard(place, (place.memo(_nullables), " == null"), [body], title, veto)


def null_returns(place: Place) -> Iterator[Site]:
    body = choice("exit", partial(statements.returns, place.grammar))
    return _null_guard(place, body, "{do} when {0} is null")


def null_defaults(place: Place) -> Iterator[Site]:
    grammar = place.grammar
    for variable in grammar.scope.variables if place.is_free else ():
        node = next((each for each in place.values if text(each) == variable.name), None)
        if node is not None:
            veto = null_test_veto(variable.type)
            veto = (
                veto
                or grammar.ingredients.reading_veto(variable)
                or grammar.ingredients.writing_veto(variable)
            )
            body = (f"{variable.name} = ", Slot(grammar.value(variable.type, "assigned")), ";")
            rewrite = place.layout.before(place.layout.block([f"if ({variable.name} == null)"], body))
            yield site(place, "guard-before", node, rewrite, "Use {0} when {subject} is null", veto)


def null_continues(place: Place) -> Iterator[Site]:
    veto = Rule.JUMP_HAS_TARGET.unless(place.grammar.scope.can_continue)
    return _null_guard(place, "continue;", "Skip to the next round when {0} is null", veto)


def null_throws(place: Place) -> Iterator[Site]:
    if place.is_free:
        body = ("throw ", Slot(place.grammar.exception()), ";")
        yield _guard(place, (place.memo(_nullables), " == null"), body, "Throw {1} when {0} is null")


def _range_checks(place: Place, access: Node, holder: Node, index: Node, size: str) -> Iterator[Site]:
    ingredients = place.grammar.ingredients
    index = unwrapped(index)
    if is_copyable(access) and place.snapshot.type_of(index) is not NULL:
        veto = Rule.OPERANDS_FIT.unless(is_integral(place.snapshot.type_of(index)))
        veto = veto or ingredients.copying_veto(holder) or ingredients.copying_veto(index)
        below = f"{operand(index, SHIFT)} < {operand(holder, PRIMARY)}.{size}"
        for bounds, test in (("upper", below), ("both", f"{operand(index, SHIFT)} >= 0 && {below}")):
            for each in _wrapped(place, access, [test], "{subject}", veto, test):
                each.traits = (f"bounds:{bounds}",)
                yield each


def array_range_checks(place: Place) -> Iterator[Site]:
    for access in place.of_type("array_access"):
        yield from _range_checks(place, access, part(access, "array"), part(access, "index"), "length")


def list_range_checks(place: Place) -> Iterator[Site]:
    for call in place.of_type("method_invocation"):
        holder, arguments, size = (
            call.child_by_field_name("object"),
            arguments_of(call),
            _SIZE_OF.get(name_of(call)),
        )
        if holder and arguments and size and not place.snapshot.type_named_by(holder):
            methods = place.grammar.scope.methods_of(place.snapshot.type_of(holder))
            if methods is None or any(f"{each.name}()" == size and not each.parameters for each in methods):
                yield from _range_checks(place, call, holder, arguments[0], size)


def condition_wraps(place: Place) -> Iterator[Site]:
    return _wrapped(place, place.statement, [Slot(place.grammar.condition())], "{0}")


def any_guards(place: Place) -> Iterator[Site]:
    def guard(grammar: Grammar) -> tuple[Part, ...]:
        return place.layout.block(
            ("if (", Slot(grammar.condition()), ")"),
            [choice("guarded", partial(statements.simple, grammar, place.statement))],
        )

    if place.is_free:
        yield site(
            place,
            "guard-before",
            place.statement,
            place.layout.before(guard(place.grammar)),
            "{do} when {0}",
        )
        # Elsewhere, after this statement is before the next one.
        if place.siblings[-1] == place.statement:
            veto = Rule.CODE_IS_REACHABLE.unless(place.snapshot.flow.completes_normally(place.statement))
            rewrite = place.layout.after(guard(place.grammar_after))
            yield site(place, "guard-after", place.statement, rewrite, "{do} afterwards when {0}", veto)


def _is_if(condition: str, body: str = "") -> Callable[[Site], object]:
    """Picks the sites at an `if` without `else` whose condition and single statement match these patterns."""

    def matches(site: Site) -> object:
        node = site.node
        if node is None or node.type != "if_statement" or node.child_by_field_name("alternative"):
            return False
        branch = part(node, "consequence")
        held = children(branch) if branch.type in BLOCKS else [branch]
        has_body = not body or (len(held) == 1 and re.match(body, text(held[0])))
        return has_body and re.fullmatch(condition, one_line(text(unwrapped(part(node, "condition")))))

    return matches


def _unwrap(condition: str) -> Sites:
    return only(unwrappings, _is_if(condition))


def _drop(condition: str, body: str) -> Sites:
    return only(deletions, _is_if(condition, body))


_IS_NULL = r"[^&|]+ == null"
TEMPLATES = (
    Template(1, "ICC1", cast_checks, _unwrap(r"[^&|]+ instanceof [\w.]+")),
    Template(2, "INPC1", non_null_wraps, _unwrap(r"[^&|]+ != null"), checks_for_null=True),
    Template(3, "INPC2", null_returns, _drop(_IS_NULL, r"return\b"), checks_for_null=True),
    Template(4, "INPC3", null_defaults, _drop(_IS_NULL, r"\w+ = "), checks_for_null=True),
    Template(5, "INPC4", null_continues, _drop(_IS_NULL, "continue;"), checks_for_null=True),
    Template(6, "INPC5", null_throws, _drop(_IS_NULL, r"throw\b"), can_throw=True),
    Template(7, "IRC1", array_range_checks, _unwrap(r".+ < .+\.length")),
    Template(8, "IRC2", list_range_checks, _unwrap(r".+ < .+\.(size|length)\(\)")),
    Template(12, "IMS4", condition_wraps, _unwrap(r"(?![^&|]+ != null$).+")),
    Template(37, "IGS1", any_guards, _drop(rf"(?!{_IS_NULL}$).+", r"."), can_throw=True),
)
