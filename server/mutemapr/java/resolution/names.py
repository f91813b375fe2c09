"""What a name stands for: a variable, a type or neither (JLS 6.5)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mutemapr.java.resolution.binding import lambda_parameters
from mutemapr.java.resolution.environment import Local
from mutemapr.java.syntax.nodes import child_of_type, children, modifiers_of, part, text
from mutemapr.java.types.constants import can_be_constant, is_constant, is_constant_field
from mutemapr.java.types.generics import closed, substitute
from mutemapr.java.types.inheritance import bindings_of
from mutemapr.java.types.kinds import OBJECT, UNKNOWN, ArrayType, ClassType, Type
from mutemapr.java.types.naming import TYPE_NODES, parameter_type, resolve_name, with_dimensions
from mutemapr.java.types.symbols import Variable

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.resolution.context import Context

_LABELLING = frozenset(
    {"labeled_statement", "break_statement", "continue_statement", "scoped_identifier", "record_pattern"}
)
_PARAMETERS = ("formal_parameter", "spread_parameter", "inferred_parameters", "lambda_expression")
_QUALIFIED = ("field_access", "method_invocation", "method_reference")


class NameResolver:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._meanings: dict[int, Local | Variable | None] = {}
        self._variables: dict[Local, Variable] = {}
        self._constants: dict[Local, bool] = {}

    def of(self, identifier: Node) -> Local | Variable | None:
        """The local or field that a simple name uses or declares. This needs no expression's type."""
        if identifier.id not in self._meanings:
            self._meanings[identifier.id] = self._find(identifier)
        return self._meanings[identifier.id]

    def _find(self, identifier: Node) -> Local | Variable | None:
        context = self._context
        if local := context.binding.declared.get(identifier.start_byte):
            return local
        parent = context.parent(identifier)
        kind = parent.type
        if kind in _LABELLING or (kind == "method_reference" and parent.child(0) != identifier):
            return None
        field = "field" if kind == "field_access" else "key" if kind == "element_value_pair" else "name"
        if parent.child_by_field_name(field) == identifier:
            if kind not in ("variable_declarator", "enum_constant"):
                return None
            return context.environment(identifier).frame.symbol.fields.get(text(identifier))
        name, members = text(identifier), context.members(identifier)
        for level, _ in context.environment(identifier).outwards():
            for local in level.locals:
                if local.name == name:
                    return local
            if not level.frame.is_lambda and (found := members.own_fields(level.frame.symbol).get(name)):
                return found
        for owner in context.unit.static_owners(name):
            if (found := (members.fields(owner.type) or {}).get(name)) and found.is_static:
                return found
        return None

    def variable(self, node: Node) -> Variable | None:
        """For an identifier or a field access."""
        context = self._context
        if node.type == "field_access":
            is_own = child_of_type(node, "super") is not None
            fields = context.members(node).fields(context.expressions.receiver_of(node), is_own=is_own)
            return (fields or {}).get(text(part(node, "field")))
        if node.type != "identifier":
            return None
        parent = context.parent(node)
        if parent.type == "field_access" and part(parent, "field") == node:
            return self.variable(parent)
        if parent.type == "switch_label":
            selector = context.targets.of(node) or UNKNOWN
            symbol = context.unit.lookup(selector.name) if isinstance(selector, ClassType) else None
            if symbol and symbol.is_enum:
                return symbol.fields.get(text(node))
        meaning = self.of(node)
        return self.local_variable(meaning) if isinstance(meaning, Local) else meaning

    def local_variable(self, local: Local) -> Variable:
        if local not in self._variables:
            holder = self._context.parent(local.node)
            declaration = self._context.parent(holder) if holder.type == "variable_declarator" else holder
            caught = child_of_type(declaration, "catch_type")
            is_final = (
                "final" in modifiers_of(declaration)
                or declaration.type == "resource"
                or (caught is not None and len(children(caught)) > 1)
            )
            variable = self._variables[local] = Variable(  # unknown for now, in case of `var x = x`
                local.name,
                UNKNOWN,
                "parameter" if declaration.type in _PARAMETERS else "local",
                is_final=is_final,
                declaration=local.node.start_byte,
            )
            self._variables[local] = variable._replace(type=self._type_of(local.node, holder, declaration))
        return self._variables[local]

    def _type_of(self, name: Node, holder: Node, declaration: Node) -> Type:
        context, kind = self._context, declaration.type
        if caught := child_of_type(declaration, "catch_type"):
            return context.types.least_upper_bound(map(context.resolve, children(caught)))
        if kind == "instanceof_expression":
            return context.resolve(part(declaration, "right"))
        written = declaration.child_by_field_name("type") or next(
            (each for each in declaration.children if each.type in TYPE_NODES), None
        )
        if written is not None and written.text != b"var":
            if kind in _PARAMETERS:
                return parameter_type(declaration, context.environment(name))
            return with_dimensions(context.resolve(written), holder)
        if kind in _PARAMETERS:
            return self._lambda_parameter(name)
        if kind == "record_pattern_component":
            return self._component(declaration)
        value = holder.child_by_field_name("value")
        type = closed(context.expressions.type_of(value)) if value else UNKNOWN
        return self._element(type) if kind == "enhanced_for_statement" else type

    def _lambda_parameter(self, name: Node) -> Type:
        node = self._context.environment(name).frame.node
        names = lambda_parameters(node) if node.type == "lambda_expression" else []
        function = self._context.targets.function_of(node)
        if function is None or len(function.parameters) != len(names) or name not in names:
            return UNKNOWN
        return closed(function.parameters[names.index(name)])

    def _component(self, component: Node) -> Type:
        context = self._context
        body = context.parent(component)
        record = context.resolve(children(context.parent(body))[0])
        symbol = context.unit.lookup(record.name) if isinstance(record, ClassType) else None
        if not isinstance(record, ClassType) or not symbol or len(symbol.components) != len(children(body)):
            return UNKNOWN
        bindings = bindings_of(symbol, record) or dict.fromkeys(symbol.type_parameters, UNKNOWN)
        return substitute(symbol.components[children(body).index(component)][1], bindings)

    def _element(self, type: Type) -> Type:
        if isinstance(type, ArrayType):
            return type.element
        iterable = self._context.types.as_supertype(type, "java.lang.Iterable")
        if iterable is None:
            return UNKNOWN
        return (
            self._context.types.argument_bound(iterable.arguments[0], type) if iterable.arguments else OBJECT
        )

    def type_named_by(self, node: Node) -> Type | None:
        """For the `Math` of `Math.abs(x)`, which the grammar cannot tell from a variable."""
        context = self._context
        if node.type in TYPE_NODES:
            return context.resolve(node)
        parent = context.parent(node)
        if node.type not in ("identifier", "field_access") or parent.type not in _QUALIFIED:
            return None
        segments = self._segments(node) if parent.child(0) == node else None
        if not segments:
            return None
        environment = context.environment(node)
        if len(segments) == 1 and (found := environment.find_type(segments[0])):
            return found
        if len(segments) > 1 and self.variable(node):
            return None
        type = resolve_name(segments, environment)
        if isinstance(type, ClassType) and context.unit.lookup(type.name):
            return type
        looks_like_class = segments[-1][0].isupper() and not segments[-1].isupper()
        return type if looks_like_class else None

    def _segments(self, node: Node) -> list[str] | None:
        """The parts of a dotted name that does not start with a variable."""
        segments = []
        while node.type == "field_access" and part(node, "field").type == "identifier":
            segments.append(text(part(node, "field")))
            node = part(node, "object")
        return [text(node), *reversed(segments)] if node.type == "identifier" and not self.of(node) else None

    def is_constant(self, expression: Node) -> bool:
        return is_constant(expression, self._names_constant)

    def _names_constant(self, name: Node) -> bool:
        if name.type == "field_access" and not self.type_named_by(part(name, "object")):
            return False
        local = self.of(name) if name.type == "identifier" else None
        if not isinstance(local, Local):
            return is_constant_field(self.variable(name), self._context.environment(name).frame.symbol)
        if local not in self._constants:
            self._constants[local] = False  # for a variable that is defined by itself
            holder = self._context.parent(local.node)
            value = holder.child_by_field_name("value") if holder.type == "variable_declarator" else None
            is_eligible = can_be_constant(self.local_variable(local))
            self._constants[local] = value is not None and is_eligible and self.is_constant(value)
        return self._constants[local]
