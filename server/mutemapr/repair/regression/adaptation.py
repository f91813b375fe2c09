"""Fits old code to the method that it has moved into."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product

from tree_sitter import Node

from mutemapr.java.syntax.nodes import arguments_of, name_of, parse, part, text, walk
from mutemapr.java.syntax.tokens import Tokens, substituted, tokens_of
from mutemapr.java.types.naming import parameter_name, parameter_nodes
from mutemapr.repair.regression.hunks import Text
from mutemapr.repair.regression.regression import Member
from mutemapr.repair.regression.variables import declared_in, is_variable, visible_at

_CHOICES_FOR_A_NAME = 3
_MOST_SPELLINGS = 8
_BIND_LOOSELY = ("binary_expression", "ternary_expression")


def bound_versions(old: Sequence[Member], new: Sequence[Member]) -> Iterator[Member]:
    """The old members as an extracted method would say them, and an inlined one as its caller would."""
    for call, names in calls_among(new):
        to_parameters = {tokens_of(each): name for each, name in zip(arguments_of(call), names, strict=True)}
        yield from filter(None, (_rewritten(each, to_parameters) for each in old))
    for call, names in calls_among(old):
        to_arguments: dict[Tokens, str] = {
            (n,): text(a) for n, a in zip(names, arguments_of(call), strict=True)
        }
        callees = (each for each in old if _name(each.node) == _name(call))
        yield from filter(None, (_rewritten(each, to_arguments) for each in callees))


def calls_among(members: Sequence[Member]) -> Iterator[tuple[Node, list[str]]]:
    """Each with the names of its callee's parameters."""
    calls = [node for each in members for node in walk(each.node) if node.child_by_field_name("arguments")]
    for callee in (each.node for each in members if each.node.child_by_field_name("parameters")):
        names = [text(parameter_name(each)) for each in parameter_nodes(part(callee, "parameters"))]
        own = (each for each in calls if _name(each) == name_of(callee))
        yield from ((each, names) for each in own if len(arguments_of(each)) == len(names))


class Adaptation:
    def __init__(self, old: Member, new: Member) -> None:
        self.old, self.new = old, new
        self._old_names = {text(each): each for each in declared_in(old.node)}
        self._declared = declared_in(new.node)

    def spellings(self, code: str, nodes: Sequence[Node], offset: int, depth: int = 2) -> Iterator[str]:
        """The code of these old nodes, with variables that are in scope at that offset. Likeliest first."""
        visible = visible_at(self._declared, offset)
        used = dict.fromkeys(text(each) for node in nodes for each in walk(node) if is_variable(each))
        known = {*visible, *map(text, declared_in(*nodes))}
        missing = [name for name in used if name in self._old_names and name not in known]
        for choice in islice(
            product(*(self._stand_ins(each, visible, offset, depth) for each in missing)), _MOST_SPELLINGS
        ):
            yield substituted(code, {(name,): other for name, other in zip(missing, choice, strict=True)})

    def _stand_ins(self, name: str, visible: Sequence[str], offset: int, depth: int) -> list[str]:
        """New variables that are used alike, the value that it had, and a field of its name."""
        before, now = self._contexts
        added = (each for each in dict.fromkeys(visible) if each not in self._old_names)
        alike = sorted(added, key=lambda each: -len(before.get(name, set()) & now.get(each, set())))
        declarator = self._old_names[name].parent
        is_assigned = depth and declarator and declarator.type == "variable_declarator"
        values = declarator.children_by_field_name("value") if declarator and is_assigned else []
        inlined = (
            form
            for value in values
            for each in self.spellings(text(value), [value], offset, depth - 1)
            for form in ([each, f"({each})"] if value.type in _BIND_LOOSELY else [each])
        )
        return [*alike[:_CHOICES_FOR_A_NAME], *islice(inlined, 3), name]

    @cached_property
    def _contexts(self) -> list[dict[str, set[object]]]:
        """For each word of either member, the tokens that it stands beside."""
        found: list[dict[str, set[object]]] = [{}, {}]
        for contexts, words in zip(found, (tokens_of(self.old.node), tokens_of(self.new.node)), strict=True):
            for at, word in enumerate(words):
                sides = (("after", words[max(0, at - n) : at]) for n in (1, 2))
                contexts.setdefault(word, set()).update(sides, (words[at + 1 : at + n] for n in (2, 3)))
        return found


def _name(node: Node) -> str | None:
    """Of a method, or of what is called."""
    name = node.child_by_field_name("name") or node.child_by_field_name("type")
    return name and tokens_of(name)[0]


def _rewritten(member: Member, replacements: dict[Tokens, str]) -> Member | None:
    body = member.node.child_by_field_name("body")
    if body is None or (code := substituted(text(body), replacements)) == text(body):
        return None
    start = member.node.start_byte
    header = member.file.indent_at(start) + member.file.between(start, body.start_byte)
    data = f"class A {{\n{header}{code}}}".encode()
    inside = part(parse(data).root_node.children[0], "body").named_children
    return Member(Text(member.file.path, data), inside[0]) if inside else None
