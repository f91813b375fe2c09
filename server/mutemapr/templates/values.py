"""Templates that put another value in a value's place."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import LOOPS, part, text
from mutemapr.java.types.kinds import UNKNOWN
from mutemapr.rules.heads import traits_of
from mutemapr.rules.holes import Action, Hole, Slot
from mutemapr.rules.ingredients import is_field_of_this
from mutemapr.rules.literals import literal_type, variations
from mutemapr.rules.mismatches import corrections
from mutemapr.rules.precedence import PRIMARY, UNARY, operator_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.place import Place, is_condition, is_literal, is_target, user_of
from mutemapr.templates.sites import choice, expression, needed_at, replacement, site, token
from mutemapr.templates.template import Site, Sites, Template

_RULES = {"returned": Rule.RETURNED_VALUE_FITS, "argument": Rule.ARGUMENT_FITS_PARAMETER}


def _role(node: Node) -> str:
    """Each value is replaced by just one template, which this picks."""
    user = user_of(node).type
    if user == "return_statement":
        return "returned"
    if is_condition(node):
        return "condition"
    if node.type == "identifier" or _is_number_or_text(node):
        return "variable" if node.type == "identifier" else "literal"
    return "argument" if user == "argument_list" else "other"


def _is_number_or_text(node: Node) -> bool:
    is_negative = (
        node.type == "unary_expression" and operator_of(node) == "-" and is_literal(part(node, "operand"))
    )
    return is_literal(node) or is_negative


def replacements_in(place: Place, role: str) -> Iterator[Site]:
    rule = _RULES.get(role, Rule.VALUE_FITS)
    return (replacement(place, node, rule) for node in place.values if _role(node) == role)


def other_literals(place: Place) -> Iterator[Site]:
    for node in place.values:
        if _is_number_or_text(node) and not text(node).startswith('"""'):
            hole = Hole("other-literal", partial(_literal_actions, place, node))
            rewrite = expression(node, [Slot(hole, needed_at(node))])
            veto = Rule.CODE_IS_REACHABLE.unless(user_of(node).type not in LOOPS)
            yield site(place, "literal", node, rewrite, "Change {subject} to {0}", veto)


def _literal_actions(place: Place, node: Node) -> Iterator[Action]:
    old, constraint = text(node), place.grammar_at(node).in_place_of(node, Rule.VALUE_FITS)
    observed = (each for mismatch in place.around.extras.mismatches for each in corrections(old, mismatch))
    slips = (
        dict.fromkeys(observed, "observed") | dict.fromkeys(place.around.literals, "none") | variations(old)
    )
    for word, slip in slips.items():
        type = literal_type(word) or UNKNOWN
        if word != old:
            veto = None if type is place.snapshot.type_of(node) else constraint.veto(type)
            traits = (f"literal:{type}", f"slip:{slip}", constraint.fit(type))
            yield Action(
                "literal", (word,), word, type, None, traits, veto, None, UNARY if word[0] == "-" else PRIMARY
            )


def other_variables(place: Place) -> Iterator[Site]:
    for node in place.of_type("identifier", "field_access"):
        name = node if node.type == "identifier" else part(node, "field")
        variable, veto = place.snapshot.variable_of(node), None
        if variable and is_target(node) and not place.snapshot.scope_at(node).is_readable(variable):
            veto = Rule.PATHS_STAY_COMPLETE.unless(place.snapshot.flow.may_be_skipped(place.statement))
        if name.type == "identifier":
            rewrite = token(
                name, choice("other-variable", partial(variable_actions, place, node, text(name)))
            )
            yield site(place, "variable", node, rewrite, "Use {0} instead of {subject}", veto, text(name))


def variable_actions(place: Place, node: Node, old: str) -> Iterator[Action]:
    snapshot, grammar = place.snapshot, place.grammar_at(node)
    constraint, is_written = grammar.in_place_of(node, Rule.VARIABLE_FITS), is_target(node)
    is_read = not is_written or operator_of(user_of(node)) != "="
    variables = grammar.scope.variables
    if node.type == "field_access":
        holder = part(node, "object")
        named = snapshot.type_named_by(holder)
        fields = grammar.scope.fields_of(named or snapshot.type_of(holder)) or ()
        variables = [field for field in fields if field.is_static == (named is not None)]
    for variable in place.around.shortlist(variables):
        if variable.name == old:
            continue
        veto = constraint.veto(variable.type)
        if node.type == "field_access":
            veto = veto or Rule.TARGET_IS_WRITABLE.unless(not (is_written and variable.is_final))
            if is_read and is_field_of_this(node):
                veto = veto or grammar.ingredients.blank_field_veto(variable)
        else:
            veto = veto or (grammar.ingredients.reading_veto(variable) if is_read else None)
            veto = veto or (grammar.ingredients.writing_veto(variable) if is_written else None)
        traits = (*traits_of(variable), constraint.fit(variable.type))
        yield Action("variable", (variable.name,), variable.name, variable.type, traits=traits, veto=veto)


def _simplifications(label: str) -> Sites:
    """Mutations that put one variable or one literal in place of a compound value."""

    def sites(place: Place) -> Iterator[Site]:
        for node in place.values:
            whole = replacement(place, node, Rule.VALUE_FITS)
            if not _is_number_or_text(node) and not (label == "variable" and node.type == "identifier"):
                rewrite = expression(node, [choice("atom", partial(atoms, whole.holes[0]))])
                yield site(place, "simplify", node, rewrite, "", whole.veto)

    def atoms(hole: Hole) -> Iterator[Action]:
        for action in hole.legal:
            if action.label == label and {"fit:exact", "fit:yes"}.intersection(action.traits):
                yield Action(label, action.parts, action.name, action.type, precedence=action.precedence)

    return sites


def _in(role: str) -> Sites:
    return partial(replacements_in, role=role)


TEMPLATES = (
    Template(24, "MLE1", other_literals, other_literals),
    Template(25, "MLE2", _in("literal"), _simplifications("literal")),
    Template(33, "MRS1", _in("returned"), _in("returned")),
    Template(34, "MV1", other_variables, other_variables),
    Template(35, "MV2", _in("variable"), _simplifications("variable")),
    Template(42, "MEX1", _in("other"), _in("other")),
)
