"""The template that brings in what similar code has and this code lacks."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, children, member_of, parse, part, text, walk
from mutemapr.java.types.kinds import UNKNOWN, VOID
from mutemapr.rules.flow import assigned_in, siblings_of, skipping_veto
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.ingredients import one_line
from mutemapr.rules.rule import Rule
from mutemapr.templates.donors import Donor, adapted, donors, header_of, similar_members
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place
from mutemapr.templates.sites import at, only, site
from mutemapr.templates.statements import deletions, is_plain_if
from mutemapr.templates.template import Site, Template
from mutemapr.templates.tokens import tokens

_GRAFTS = ("expression_statement", "if_statement", "for_statement", "enhanced_for_statement")
_MOST_STATEMENTS = 3
_LARGEST_GRAFT = 500  # characters


def transplants(place: Place) -> Iterator[Site]:
    if not place.is_free:
        return
    seen = set()
    found = (each for donor in place.memo(donors) for each in _from_donor(place, donor))
    for each in (*found, *_opening_checks(place)):
        if (each.start, each.parts) not in seen:
            seen.add((each.start, each.parts))
            yield each


def _from_donor(place: Place, donor: Donor) -> Iterator[Site]:
    siblings = siblings_of(donor.statement)
    at = siblings.index(donor.statement)
    for count in range(1, _MOST_STATEMENTS + 1):
        if count <= at:
            yield from _inserted(place, "before", siblings[at - count : at], donor.names)
        if at + count < len(siblings):
            yield from _inserted(place, "after", siblings[at + 1 : at + 1 + count], donor.names)
    yield from _rewritten(place, donor)
    yield from _guarded(place, donor)


def _opening_checks(place: Place) -> Iterator[Site]:
    """Methods with the same parameter often begin with the same check of it."""
    member = member_of(place.statement)
    body, parameters = map(member.child_by_field_name, ("body", "parameters"))
    if not body or not parameters or children(body)[:1] != [place.statement]:
        return
    own = {text(each): text(each.children[-1]) for each in children(parameters)}
    for other in place.memo(similar_members):
        block, theirs = map(other.child_by_field_name, ("body", "parameters"))
        shared = {own[text(each)] for each in children(theirs) if text(each) in own} if theirs else set()
        for first in children(block)[:1] if block and other != member else ():
            if is_plain_if(first) and shared.intersection(map(text, walk(part(first, "condition")))):
                yield from _inserted(place, "first", [first], {})


def _inserted(place: Place, side: str, graft: Sequence[Node], names: Mapping[str, str]) -> Iterator[Site]:
    layout, flow = place.layout, place.snapshot.flow
    if graft[-1].type not in _GRAFTS or any(
        each.type not in (*_GRAFTS, "local_variable_declaration") for each in graft
    ):
        return
    codes = [adapted(place.around.words, _laid_out(place, text(each)), names) for each in graft]
    code = layout.next_line.join(codes)
    present = [tokens(header_of(each)) for each in place.siblings]
    is_new = not any(tokens(adapted(place.around.words, header_of(each), names)) in present for each in graft)
    if is_new and len(code) <= _LARGEST_GRAFT:
        veto = _veto(place, place.grammar_after if side == "after" else place.grammar, code)
        veto = veto or Rule.CODE_IS_REACHABLE.unless(
            side != "after" or flow.completes_normally(place.statement)
        )
        rewrite = layout.after([code]) if side == "after" else layout.before([code])
        title = f"Insert {{subject}} {'after' if side == 'after' else 'before'} this, as similar code does"
        yield site(place, f"graft-{side}-{len(graft)}", place.statement, rewrite, title, veto, codes[-1])


def _rewritten(place: Place, donor: Donor) -> Iterator[Site]:
    statement, old = place.statement, header_of(place.statement)
    code = adapted(place.around.words, header_of(donor.statement), donor.names)
    is_whole = statement.type in ("expression_statement", "return_statement", "throw_statement")
    if (is_whole or statement.type == "if_statement") and tokens(code) != tokens(old) and "//" not in code:
        veto = _veto(place, place.grammar, code if is_whole else f"{code};")
        veto = veto or (
            skipping_veto(place.snapshot, [statement]) if statement.type == "expression_statement" else None
        )
        rewrite = Rewrite(statement.start_byte, statement.start_byte + len(old.encode()), (one_line(code),))
        yield site(place, "graft-instead", statement, rewrite, "Write {0}, as similar code does", veto)


def _guarded(place: Place, donor: Donor) -> Iterator[Site]:
    owner, layout = donor.statement.parent, place.layout
    if owner and owner.type in BLOCKS and children(owner) == [donor.statement]:
        owner = owner.parent
    if owner and is_plain_if(owner) and "//" not in header_of(owner):
        header = one_line(adapted(place.around.words, header_of(owner), donor.names))
        if header not in one_line(text(member_of(place.statement))):
            veto = _veto(place, place.grammar, f"{header};") or skipping_veto(
                place.snapshot, [place.statement]
            )
            rewrite = layout.replace(layout.block([header], [layout.code(place.statement, place.statement)]))
            title = "Run this under {subject}, as similar code does"
            yield site(place, "graft-around", place.statement, rewrite, title, veto, header)


def _laid_out(place: Place, code: str) -> str:
    first, *rest = re.split(r"\r\n?|\n", code)
    if not code.endswith("}") and "//" not in code:
        return one_line(code)
    return place.layout.next_line.join([first, *filter(None, textwrap.dedent("\n".join(rest)).split("\n"))])


def _veto(place: Place, grammar: Grammar, code: str) -> Rule | None:
    """For its names and jumps. Its types are checked once it is in place."""
    root, scope, ingredients = parse(code.encode()).root_node, grammar.scope, grammar.ingredients
    variables, methods = (
        {each.name: each for each in scope.variables},
        {each.name: each for each in scope.methods},
    )
    declared = {text(name) for node in walk(root) for name in _declared_by(node)}
    if root.has_error or '"""' in code or not declared.isdisjoint(place.around.own_words):
        return Rule.NAME_IN_SCOPE
    written = set(map(text, assigned_in(root)))
    for node in walk(root):
        name, parent, veto = text(node), node.parent or node, None
        is_member = node in map(parent.child_by_field_name, ("name", "field")) or (
            parent.type == "method_reference" and node != parent.children[0]
        )
        if node.type == "method_invocation" and not node.child_by_field_name("object"):
            method = methods.get(text(part(node, "name")))
            veto = Rule.NAME_IN_SCOPE.unless(method is not None and scope.is_reachable(method))
        elif node.type in ("identifier", "type_identifier") and not is_member and name not in declared:
            if variable := variables.get(name):
                veto = ingredients.reading_veto(variable) or (
                    ingredients.writing_veto(variable) if name in written else None
                )
            elif parent.type != "scoped_type_identifier":
                veto = Rule.NAME_IN_SCOPE.unless(name == "var" or scope.type_named(name) is not None)
        elif node.type in ("this", "super"):
            veto = Rule.INSTANCE_AT_HAND.unless(not scope.is_static)
        elif node.type == "return_statement":
            type = scope.return_type
            veto = Rule.RETURNED_VALUE_FITS.unless(
                type not in (None, UNKNOWN) and (type is VOID) != bool(children(node))
            )
        elif node.type in ("break_statement", "continue_statement", "yield_statement"):
            veto = Rule.JUMP_HAS_TARGET.unless(name == "continue;" and scope.can_continue)
        elif node.type == "if_statement" and node.child_by_field_name("alternative"):
            veto = Rule.CODE_IS_REACHABLE.unless(not re.search(r"\b(return|throw|continue)\b", name))
        if veto:
            return veto
    return None


def _declared_by(node: Node) -> list[Node]:
    if node.type == "lambda_expression":
        return [each for each in walk(part(node, "parameters")) if each.type == "identifier"]
    declares = node.type in (
        "variable_declarator",
        "enhanced_for_statement",
        "instanceof_expression",
        "catch_formal_parameter",
    )
    return list(filter(None, [node.child_by_field_name("name")])) if declares else []


TEMPLATES = (
    Template(69, "ITP1", transplants, only(deletions, at(*_GRAFTS)), is_retyped=True, odds_if_new=0.15),
)
