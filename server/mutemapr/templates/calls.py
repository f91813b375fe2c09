"""Templates that change a call: its method, its arguments, or its being there at all."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CALLS, FUNCTIONS, arguments_of, child_of_type, name_of, part, text
from mutemapr.java.types.inference import instantiated
from mutemapr.java.types.kinds import UNKNOWN, Answer, Type
from mutemapr.java.types.symbols import Method
from mutemapr.rules.calls import argument_types, overloads_of, reached, spread
from mutemapr.rules.context import call_fits, fits_in_place
from mutemapr.rules.flow import dropping_veto
from mutemapr.rules.holes import Action, Part, Slot
from mutemapr.rules.ingredients import raw
from mutemapr.rules.members import diamond
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place
from mutemapr.templates.sites import choice, site, token
from mutemapr.templates.template import Site, Template
from mutemapr.templates.values import replacements_in


def _calls(place: Place) -> list[Node]:
    own = [place.statement] if place.statement.type in CALLS else []
    return own + place.of_type(*CALLS)


def other_methods(place: Place) -> Iterator[Site]:
    for call in place.of_type("method_invocation"):
        name = part(call, "name")
        rewrite = token(name, choice("other-method", partial(method_actions, place, call)))
        yield site(place, "method", call, rewrite, "Call {0} instead of {subject}", subject=text(name))
    for call in place.of_type("object_creation_expression"):
        written = part(call, "type")
        is_plain = written.type == "type_identifier" or text(written).endswith("<>")
        if (is_plain or written.type == "generic_type") and not child_of_type(call, "class_body"):
            name = written if is_plain else written.children[0]
            rewrite = token(name, choice("other-class", partial(_class_actions, place, call, is_plain)))
            yield site(place, "class", call, rewrite, "Create {0} instead of {subject}", subject=text(name))


def method_actions(place: Place, call: Node) -> Iterator[Action]:
    snapshot, arguments = place.snapshot, argument_types(place.snapshot, call)
    candidates = snapshot.candidates_of(call)
    if candidates is None:
        candidates = [Method(name, (UNKNOWN,) * arity, UNKNOWN) for name, arity in place.around.calls]
    receiver, scope = call.child_by_field_name("object"), snapshot.scope_at(call)
    is_static = receiver is not None and snapshot.type_named_by(receiver) is not None
    own = name_of(call)
    suitable = [
        each
        for each in candidates
        if (receiver is None or each.is_static == is_static or each.result is UNKNOWN)
        and spread(each, len(arguments)) is not None
        and each.name != own
    ]
    by_name: dict[str, list[Method]] = {}
    for each in place.around.shortlist(suitable):
        by_name.setdefault(each.name, []).append(each)
    for name, overloads in by_name.items():
        usable = [each for each in overloads if receiver is not None or scope.is_reachable(each)]
        method = reached(snapshot, usable, arguments)
        if method is None:
            veto: Rule | None = Rule.METHOD_TAKES_SAME_ARGUMENTS if usable else Rule.INSTANCE_AT_HAND
        else:
            veto = Rule.VALUE_FITS.unless(call_fits(snapshot, call, [method], arguments))
        result = (method or overloads[0]).result
        traits = ("same-result",) if result is snapshot.type_of(call) else ()
        yield Action("method", (name,), name, result, traits=traits, veto=veto)


def _class_actions(place: Place, call: Node, writes_diamond: bool) -> Iterator[Action]:
    snapshot, grammar = place.snapshot, place.grammar_at(call)
    old, arguments = snapshot.type_of(call), argument_types(snapshot, call)
    for type, (spelling, imports) in grammar.ingredients.types.items():
        if type is not raw(old):
            veto = Rule.VALUE_FITS.unless(fits_in_place(snapshot, call, type))
            veto = veto or Rule.METHOD_TAKES_SAME_ARGUMENTS.unless(
                call_fits(snapshot, call, grammar.scope.constructors_of(type), arguments)
            )
            if not veto and not writes_diamond:
                veto = Rule.VALUE_FITS.unless(bool(diamond(grammar, type)))
            code = spelling + (diamond(grammar, type) if writes_diamond and not veto else "")
            yield Action("type", (code,), spelling, type, veto=veto, imports=imports)


def _fits(place: Place, call: Node, arguments: Sequence[Type]) -> Answer:
    return call_fits(place.snapshot, call, overloads_of(place.snapshot, call), arguments)


def changed_arguments(place: Place) -> Iterator[Site]:
    yield from replacements_in(place, "argument")
    yield from swapped_arguments(place)


def swapped_arguments(place: Place) -> Iterator[Site]:
    for call in _calls(place):
        nodes, types = arguments_of(call), argument_types(place.snapshot, call)
        for i, j in combinations(range(min(len(nodes), 8)), 2):
            swapped = list(types)
            swapped[i], swapped[j] = types[j], types[i]
            between = place.snapshot.data[nodes[i].end_byte : nodes[j].start_byte].decode()
            rewrite = Rewrite(
                nodes[i].start_byte, nodes[j].end_byte, (text(nodes[j]), between, text(nodes[i]))
            )
            veto = Rule.ARGUMENT_FITS_PARAMETER.unless(_fits(place, call, swapped))
            title = f"Swap arguments {i + 1} and {j + 1} of {{subject}}"
            yield site(place, f"swap-{min(j - i, 3)}", nodes[i], rewrite, title, veto, text(call))


def removed_arguments(place: Place) -> Iterator[Site]:
    for call in _calls(place):
        nodes, types = arguments_of(call), argument_types(place.snapshot, call)
        runs = [(first, count) for count in (1, 2) for first in range(min(len(nodes) - count + 1, 12))]
        for first, count in runs:
            gone, following = nodes[first : first + count], nodes[first + count :]
            start = gone[0].start_byte if following or not first else nodes[first - 1].end_byte
            rewrite = Rewrite(start, following[0].start_byte if following else gone[-1].end_byte, ())
            veto = Rule.ARGUMENT_FITS_PARAMETER.unless(
                _fits(place, call, types[:first] + types[first + count :])
            )
            veto = veto or next(filter(None, (dropping_veto(place.snapshot, each) for each in gone)), None)
            subject = ", ".join(map(text, gone))
            yield site(place, f"remove-{count}", gone[0], rewrite, "Do not pass {subject}", veto, subject)


def inserted_arguments(place: Place) -> Iterator[Site]:
    for call in _calls(place):
        nodes = arguments_of(call)
        for count in (1, 2):
            for position in range(max(0, len(nodes) - 8), len(nodes) + 1):
                for slots in _missing(place, call, position, count):
                    new: list[Part] = [slots[0], ", ", slots[1]] if count == 2 else [slots[0]]
                    if position < len(nodes):
                        offset, parts = nodes[position].start_byte, (*new, ", ")
                    else:
                        offset = nodes[-1].end_byte if nodes else part(call, "arguments").start_byte + 1
                        parts = (", ", *new) if nodes else tuple(new)
                    title = f"Also pass {'{0}' if count == 1 else '{0} and {1}'} to {{subject}}"
                    found = site(place, f"insert-{count}", call, Rewrite(offset, offset, parts), title)
                    found.traits = ("last" if position == len(nodes) else f"position:{min(position, 3)}",)
                    yield found


def _missing(place: Place, call: Node, position: int, count: int) -> Iterator[list[Slot]]:
    """Holes for `count` more arguments at this position, for each way in which an overload takes them."""
    grammar, given = place.grammar_at(call), argument_types(place.snapshot, call)
    overloads = overloads_of(place.snapshot, call)
    gaps: dict[tuple[Type, ...], list[Type]] = {}
    present = (
        place.snapshot.method_of(call) if any(each.type in FUNCTIONS for each in arguments_of(call)) else None
    )
    for method in overloads or ():
        if present:  # its functions tell what a further one takes
            method = instantiated(method, present.parameters[:position], UNKNOWN, place.snapshot.types)
        if parameters := spread(method, len(given) + count):
            *leading, last = gap = parameters[position : position + count]
            if (
                call_fits(place.snapshot, call, [method], [*given[:position], *gap, *given[position:]])
                is not False
            ):
                gaps.setdefault(tuple(leading), []).append(last)
    if overloads is None and count == 1:
        gaps[()] = [UNKNOWN]
    for firsts, lasts in gaps.items():
        yield [
            *(Slot(grammar.argument((each,))) for each in firsts),
            Slot(grammar.argument(tuple(dict.fromkeys(lasts)))),
        ]


TEMPLATES = (
    Template(26, "MMIE1", other_methods, other_methods),
    Template(27, "MMIE2", changed_arguments, changed_arguments),
    Template(28, "MMIE3", removed_arguments, inserted_arguments),
    Template(29, "MMIE4", inserted_arguments, removed_arguments),
)
