"""Templates that keep a value: in a new local variable, or in the one that it was made from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import arguments_of, children, name_of, part, text, unwrapped, walk
from mutemapr.java.types.kinds import BOOLEAN, DOUBLE, INT, LONG, NULL, VOID, Type
from mutemapr.rules.flow import assigned_in, declared_by
from mutemapr.rules.holes import Action, Hole, Slot
from mutemapr.rules.ingredients import is_copyable
from mutemapr.rules.naming import local_names, name_after
from mutemapr.rules.nearby import sub_words
from mutemapr.rules.precedence import operator_of, required_at
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place, is_effect, is_target, user_of
from mutemapr.templates.sites import at_once, choice, name_at, operand, site, splice_at
from mutemapr.templates.template import Site, Template

_READS = ("identifier", "field_access", "array_access", "method_invocation")
_REACH = 4  # statements
_QUERIES = {
    "get",
    "is",
    "has",
    "size",
    "length",
    "contains",
    "char",
    "to",
    "value",
    "index",
    "equals",
    "name",
}


def _effect(place: Place) -> Node | None:
    is_simple = place.is_free and place.statement.type == "expression_statement"
    return children(place.statement)[0] if is_simple and not place.statement.has_error else None


def _origin(place: Place, call: Node) -> Node | None:
    """What a chain of calls starts from, or else the first argument of a static one."""
    while call.type == "method_invocation":
        receiver = call.child_by_field_name("object")
        if receiver is None or place.snapshot.type_named_by(receiver):
            return next(iter(arguments_of(call)), None)
        call = unwrapped(receiver)
    return call


def kept_results(place: Place) -> Iterator[Site]:
    """`name.trim();` changes nothing."""
    snapshot, call = place.snapshot, _effect(place)
    origin = _origin(place, call) if call and call.type == "method_invocation" else None
    variable = snapshot.variable_of(origin) if origin else None
    if not (call and origin and variable) or str(variable.type).endswith(("Builder", "Buffer")):
        return
    if snapshot.types.assignable(snapshot.type_of(call), variable.type):
        rewrite = Rewrite(call.start_byte, call.start_byte, (f"{text(origin)} = ",))
        veto = place.grammar.ingredients.writing_veto(variable)
        yield site(place, "keep-result", call, rewrite, "Assign the result to {subject}", veto, text(origin))


def _dropped_results(place: Place) -> Iterator[Site]:
    effect = _effect(place)
    if effect and operator_of(effect) == "=" and (call := part(effect, "right")).type == "method_invocation":
        yield site(place, "drop-result", effect, Rewrite(effect.start_byte, call.start_byte, ()), "")


def saved_values(place: Place) -> Iterator[Site]:
    if place.is_free and not place.layout.is_lone:
        yield from _before_overwriting(place)
        yield from _computed_once(place)


def _before_overwriting(place: Place) -> Iterator[Site]:
    """A later statement gets what an expression was before this one changed it."""
    effect = _effect(place)
    if effect is None:
        return
    receiver = effect.child_by_field_name("object") if effect.type == "method_invocation" else None
    changed = {text(each) for each in (receiver, *assigned_in(effect)) if each}
    following = place.siblings[place.siblings.index(place.statement) + 1 :]
    for later in following[:_REACH]:
        reads: dict[str, list[Node]] = defaultdict(list)
        for node in walk(later):
            holder = node.child_by_field_name("object") if node.type in _READS else None
            is_stale = (holder and text(holder) in changed) or (not receiver and text(node) in changed)
            if node.type in _READS and is_stale and _is_read(node) and _is_query(node):
                reads[text(node)].append(node)
        for uses in reads.values():
            wish = "old" + name_after(name_at(uses[0])).capitalize()
            yield from _saved(place, "before-overwriting", uses, wish, "Use {subject} as it was before this")


def _is_query(node: Node) -> bool:
    return node.type != "method_invocation" or not _QUERIES.isdisjoint(sub_words(name_of(node))[:1])


def _is_read(node: Node) -> bool:
    user = user_of(node)
    is_name = node in map(user.child_by_field_name, ("name", "field"))
    return not (is_name or is_target(node) or is_effect(node))


def _computed_once(place: Place) -> Iterator[Site]:
    """For a call such as `next()`, which gives another value each time."""
    calls: dict[str, list[Node]] = defaultdict(list)
    for call in place.of_type("method_invocation"):
        if not _is_query(call) and _is_read(call):
            calls[text(call)] += [
                each for each in walk(place.statement) if each.text == call.text and each.type == call.type
            ]
    for uses in calls.values() if "while" not in place.statement.type else ():
        if len(uses := list(dict.fromkeys(uses))) > 1:
            yield from _saved(
                place, "once", uses, name_after(name_of(uses[0])), "Compute {subject} only once"
            )


def _saved(place: Place, variant: str, uses: Sequence[Node], wish: str, title: str) -> Iterator[Site]:
    ingredients, value = place.grammar.ingredients, uses[0]
    type = place.snapshot.type_of(value)
    spelling = place.grammar.scope.spell(type) if type is not VOID and is_copyable(value) else None
    for name in local_names(ingredients, wish) if spelling else ():
        assert spelling
        start, _, parts = place.layout.before([f"{spelling[0]} {name} = {text(value)};"])
        splices = [splice_at(each, name) for each in uses]
        rewrite = at_once(place, splices, start)
        rewrite = rewrite._replace(parts=(*parts, *rewrite.parts))
        found = site(
            place, variant, place.statement, rewrite, title, ingredients.copying_veto(value), text(value)
        )
        found.imports = spelling[1]
        yield found


def _inlined(place: Place) -> Iterator[Site]:
    snapshot, statement = place.snapshot, place.statement
    variables = declared_by(snapshot, statement) if statement.type == "local_variable_declaration" else []
    value = part(statement, "declarator").child_by_field_name("value") if len(variables) == 1 else None
    if (
        value
        and value.type in _READS
        and (uses := snapshot.uses_of(variables[0]))
        and all(map(_is_read, uses))
    ):
        start, end, _ = place.layout.remove()
        splices = [splice_at(each, operand(value, required_at(each))) for each in uses]
        yield site(place, "inline", statement, at_once(place, splices, end)._replace(start=start), "")


def declarations(place: Place) -> Iterator[Site]:
    """By itself it changes nothing, so it is only a step towards an edit that uses it."""
    if not place.around.extras.has_sequel or not place.is_free or place.layout.is_lone:
        return
    declared = Hole("declared-type", partial(_declarations, place), is_expression=True)
    rewrite = place.layout.before([Slot(declared)])
    yield site(place, "declare", place.statement, rewrite, "Declare {0}")
    if (
        (call := _effect(place))
        and call.type == "method_invocation"
        and place.snapshot.type_of(call) is not VOID
    ):
        rewrite = Rewrite(
            call.start_byte, call.start_byte, (choice("declared-type", partial(_heads, place, call)),)
        )
        yield site(place, "name-result", call, rewrite, "Keep the result of {subject}")


def _types(place: Place) -> dict[Type, tuple[str, tuple[str, ...]]]:
    """Those of the values close by have their type arguments."""
    snapshot, grammar = place.snapshot, place.grammar
    nearby = [*map(snapshot.type_of, place.around.subtrees), *(each.type for each in grammar.scope.variables)]
    usable = (each for each in nearby if each not in (VOID, NULL))
    return grammar.ingredients.types_with(*usable, INT, LONG, DOUBLE, BOOLEAN)


def _named_types(place: Place) -> Iterator[Action]:
    for type, (spelling, imports) in _types(place).items():
        for name in local_names(place.grammar.ingredients, name_after(spelling.partition("<")[0])):
            yield Action("type", (f"{spelling} {name} = ",), spelling, type, imports=imports)


def _declarations(place: Place) -> Iterator[Action]:
    for action in _named_types(place):
        action.parts += (Slot(place.grammar.value(action.type, "assigned")), ";")
        yield action


def _heads(place: Place, call: Node) -> Iterator[Action]:
    for action in _named_types(place):
        action.veto = Rule.VALUE_FITS.unless(
            place.snapshot.types.assignable(place.snapshot.type_of(call), action.type)
        )
        yield action


TEMPLATES = (
    Template(64, "IAS1", kept_results, _dropped_results, odds_if_new=5),
    Template(65, "ILV1", saved_values, _inlined, odds_if_new=0.15),
    Template(66, "ILV2", declarations, None, odds_if_new=0.15),
)
