"""One walk over a member that notes each node's parent and environment."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from mutemapr.java.resolution.environment import Environment, Frame, Local
from mutemapr.java.syntax.nodes import (
    BLOCKS,
    CLASSES,
    LOOPS,
    TRIES,
    child_of_type,
    children,
    is_delegation,
    is_switch_statement,
    modifiers_of,
    name_of,
    part,
    text,
    unwrapped,
    walk,
)
from mutemapr.java.syntax.statement_completion import Completion
from mutemapr.java.types.classes import ClassSymbol, members_of
from mutemapr.java.types.kinds import UNKNOWN, ClassType, Type, TypeVariable
from mutemapr.java.types.naming import declare_type_parameters, parameter_name, parameter_nodes, resolve

_ALWAYS_STATIC = ("static_initializer", "enum_constant", "constant_declaration")
_SCOPING = (
    BLOCKS
    | CLASSES
    | LOOPS
    | TRIES
    | {"class_body", "lambda_expression", "switch_expression", "if_statement"}
)


@dataclass
class Findings:
    """What is known of a member's text wherever it stands in the file, so that it outlives edits elsewhere.

    The keys are offsets from the start of the member.
    """

    digest: str
    classes: dict[int, ClassSymbol] = field(default_factory=dict)
    type_variables: dict[int, tuple[TypeVariable, ...]] = field(default_factory=dict)
    types: dict[tuple[int, int], Type] = field(default_factory=dict)


class Binding:
    def __init__(self, member: Node, symbol: ClassSymbol, findings: Findings) -> None:
        self.member = member
        self.findings = findings
        self.completion = Completion()
        self.parents: dict[int, Node] = {}
        self.environments: dict[int, Environment] = {}
        self.after: dict[int, Environment] = {}  # for statements that declare something
        self.declared: dict[int, Local] = {}  # by the offset of the name
        self.identifiers: dict[bytes | None, list[Node]] = {}
        self._start = member.start_byte
        self._has_patterns = b"instanceof" in (member.text or b"")
        self._member(member, symbol, _around(symbol))

    def key(self, node: Node) -> tuple[int, int]:
        return node.start_byte - self._start, node.end_byte - self._start

    def _member(self, node: Node, symbol: ClassSymbol, outer: Environment | None) -> None:
        if node.type in CLASSES:
            inside = Environment(Frame(node, symbol, False, outer), can_return=False)
            self._class(node, symbol.nested_for(node), inside)
            return
        is_static = node.type in _ALWAYS_STATIC or "static" in modifiers_of(node)
        offset = node.start_byte - self._start
        if offset not in self.findings.type_variables:
            self.findings.type_variables[offset] = declare_type_parameters(node, symbol)
        frame = Frame(node, symbol, is_static, outer, self.findings.type_variables[offset])
        inside = Environment(frame, can_return=node.type in ("method_declaration", "constructor_declaration"))
        if parameters := node.child_by_field_name("parameters"):
            inside = self._declaring(inside, map(parameter_name, parameter_nodes(parameters)))
        elif node.type == "compact_constructor_declaration" and symbol.is_record:
            components = self._components(node)
            inside = self._declaring(inside, components)
            self.environments |= {each.id: inside for each in components}
        self.environments[node.id] = inside
        if node.type == "block":
            self._block(node, inside)
        else:
            self._visit_all(node, children(node), inside)

    def _components(self, constructor: Node) -> list[Node]:
        record = constructor.parent and constructor.parent.parent
        assert record is not None
        return [parameter_name(each) for each in parameter_nodes(part(record, "parameters"))]

    def _class(self, node: Node, symbol: ClassSymbol, outer: Environment) -> None:
        self.environments[node.id] = outer
        for member in members_of(node):
            self.parents[member.id] = node
            self._member(member, symbol, outer)

    def _declaring(self, environment: Environment, names: Iterable[Node]) -> Environment:
        new = [
            self.declared.setdefault(name.start_byte, Local(text(name), name))
            for name in names
            if name.type == "identifier" and name.text != b"_"
        ]
        return replace(environment, locals=(*reversed(new), *environment.locals)) if new else environment

    def _visit_all(self, parent: Node, nodes: Iterable[Node | None], environment: Environment) -> Environment:
        """Visits the nodes in turn, each seeing what those before it declared."""
        for node in nodes:
            if node is not None:
                self.parents[node.id] = parent
                self._visit(node, environment)
                environment = self.after.get(node.id, environment)
        return environment

    def _visit(self, root: Node, around: Environment) -> None:
        pending = [(root, around)]
        while pending:
            node, environment = pending.pop()
            self.environments[node.id] = environment
            kind = node.type
            if kind == "identifier":
                self.identifiers.setdefault(node.text, []).append(node)
            elif kind in _SCOPING:
                self._scoping(node, environment)
            elif kind == "local_variable_declaration":
                for child in children(node):
                    if child.type == "variable_declarator":
                        environment = self._declaring(environment, [part(child, "name")])
                    self._visit_all(node, [child], environment)
                self.after[node.id] = environment
            elif kind == "resource" and (name := node.child_by_field_name("name")):
                self.after[node.id] = self._visit_all(
                    node, children(node), self._declaring(environment, [name])
                )
            elif kind == "labeled_statement":
                self.after[node.id] = self._visit_all(node, children(node), environment)
            else:
                for child in reversed(node.named_children):
                    self.parents[child.id] = node
                    pending.append(
                        (
                            child,
                            self._guarded(node, child, environment) if self._has_patterns else environment,
                        )
                    )

    def _guarded(self, node: Node, child: Node, environment: Environment) -> Environment:
        """Adds the pattern variables that an operand gets from the test before it."""
        if node.type == "binary_expression" and child == part(node, "right"):
            operator = part(node, "operator").type
            if operator in ("&&", "||"):
                return self._matching(environment, part(node, "left"), operator == "&&")
        elif node.type == "ternary_expression" and child != part(node, "condition"):
            return self._matching(environment, part(node, "condition"), child == part(node, "consequence"))
        return environment

    def _matching(self, environment: Environment, condition: Node | None, outcome: bool) -> Environment:
        """Adds the pattern variables that are bound when the condition has this outcome."""
        pending = [(condition, outcome)] if condition and self._has_patterns else []
        while pending:
            node, wanted = pending.pop()
            node = unwrapped(node)
            if node.type == "instanceof_expression" and wanted:
                environment = self._declaring(environment, _pattern_names(node))
            elif node.type == "unary_expression":
                pending.append((part(node, "operand"), not wanted))
            elif node.type == "binary_expression" and part(node, "operator").type == (
                "&&" if wanted else "||"
            ):
                pending += [(part(node, "right"), wanted), (part(node, "left"), wanted)]
        return environment

    def _scoping(self, node: Node, environment: Environment) -> None:
        kind = node.type
        if kind in BLOCKS:
            self._block(node, environment)
        elif kind == "if_statement":
            self._if(node, environment)
        elif kind in LOOPS:
            self._loop(node, environment)
        elif kind in TRIES:
            self._try(node, environment)
        elif kind == "lambda_expression":
            frame = Frame(node, environment.frame.symbol, False, environment)
            inside = self._declaring(
                Environment(frame, in_prologue=environment.in_prologue), lambda_parameters(node)
            )
            self._visit_all(node, children(node), inside)
        elif kind == "switch_expression":
            self._switch(node, environment)
        else:
            self._local_class(node, environment)

    def _block(self, node: Node, environment: Environment) -> None:
        statements = children(node)
        if node.type == "constructor_body" and (
            calls := [each for each in statements if is_delegation(each)]
        ):
            count = statements.index(calls[0]) + 1
            prologue = self._visit_all(node, statements[:count], replace(environment, in_prologue=True))
            environment = self.after[calls[0].id] = replace(prologue, in_prologue=False)
            statements = statements[count:]
        self._visit_all(node, statements, environment)

    def _if(self, node: Node, environment: Environment) -> None:
        condition, then = part(node, "condition"), part(node, "consequence")
        other = node.child_by_field_name("alternative")
        self._visit_all(node, [condition], environment)
        when_true, when_false = (self._matching(environment, condition, outcome) for outcome in (True, False))
        self._visit_all(node, [then], when_true)
        self._visit_all(node, [other], when_false)
        if when_false is not environment and not self.completion.completes(then):
            self.after[node.id] = when_false
        elif when_true is not environment and other and not self.completion.completes(other):
            self.after[node.id] = when_true

    def _loop(self, node: Node, environment: Environment) -> None:
        body, condition = part(node, "body"), node.child_by_field_name("condition")
        updates = node.children_by_field_name("update")
        inside = self._visit_all(
            node, [each for each in children(node) if each not in (body, *updates)], environment
        )
        if node.type == "enhanced_for_statement":
            inside = self._declaring(inside, [part(node, "name")])
        elif node.type != "do_statement":
            inside = self._matching(inside, condition, True)
        self._visit_all(node, updates, inside)
        self._visit_all(node, [body], replace(inside, can_break=True, can_continue=True))
        when_false = self._matching(environment, condition, False)
        if when_false is not environment and "break" not in self.completion.outcomes(body):
            self.after[node.id] = when_false

    def _try(self, node: Node, environment: Environment) -> None:
        inside = replace(environment, tries=(node, *environment.tries))
        for child in children(node):
            self.parents[child.id] = node
            self.environments[child.id] = environment
            if child.type == "resource_specification":
                inside = self._visit_all(child, children(child), inside)
            elif parameter := child_of_type(child, "catch_formal_parameter"):
                self._visit_all(
                    child, children(child), self._declaring(environment, [part(parameter, "name")])
                )
            else:
                self._visit(child, inside if child.type == "block" else environment)

    def _switch(self, node: Node, environment: Environment) -> None:
        self._visit_all(node, [part(node, "condition")], environment)
        if is_switch_statement(node):
            environment = replace(environment, can_break=True)
        else:
            environment = replace(environment, can_break=False, can_continue=False, can_return=False)
        body = part(node, "body")
        self.parents[body.id], self.environments[body.id] = node, environment
        for case in children(body):
            self.parents[case.id], self.environments[case.id] = body, environment
            inside = environment
            for child in children(case):
                if child.type == "switch_label" and (pattern := child_of_type(child, "pattern")):
                    inside = self._visit_all(case, [child], self._declaring(inside, _pattern_names(pattern)))
                    guard = child_of_type(child, "guard")
                    inside = self._matching(inside, guard and children(guard)[0], True)
                else:
                    inside = self._visit_all(case, [child], inside)
            # Variables that a case declares stay in scope for later cases. Pattern variables do not.
            kept = [each for each in inside.locals if each in environment.locals or self._is_declarator(each)]
            if len(kept) > len(environment.locals):
                environment = replace(environment, locals=tuple(kept))

    def _is_declarator(self, local: Local) -> bool:
        return self.parents[local.node.id].type == "variable_declarator"

    def _local_class(self, node: Node, environment: Environment) -> None:
        offset = node.start_byte - self._start
        # The name holds a digest of the member, since snapshots that differ here share one table of classes.
        prefix = f"{environment.frame.symbol.name}.{self.findings.digest}_{offset}"
        base: Type | None = None
        if node.type == "class_body":
            creation = self.parents[node.id]
            written = creation.child_by_field_name("type")
            base = self._anonymous_base(written, environment) if written else environment.frame.symbol.type
            name = f"{prefix}.{base.simple_name if isinstance(base, ClassType) else ''}$"
        else:
            name = f"{prefix}.{name_of(node)}"
            environment = self.after[node.id] = replace(
                environment, classes=(ClassType(name), *environment.classes)
            )
        if offset not in self.findings.classes:
            self.findings.classes[offset] = ClassSymbol(name, node, environment, base)
            environment.unit.register(self.findings.classes[offset])
        self._class(node, self.findings.classes[offset], environment)

    def _anonymous_base(self, written: Node, environment: Environment) -> Type:
        base = resolve(written, environment)
        symbol = environment.unit.lookup(base.name) if isinstance(base, ClassType) else None
        if symbol and is_diamond(written):
            return ClassType(symbol.name, (UNKNOWN,) * len(symbol.type_parameters))
        return base


def _around(symbol: ClassSymbol) -> Environment | None:
    outer = symbol.outer
    return Environment(Frame(outer.node, outer, False, _around(outer)), can_return=False) if outer else None


def _pattern_names(node: Node) -> list[Node]:
    if node.type == "instanceof_expression":
        inner = node.child_by_field_name("pattern")
        return _pattern_names(inner) if inner else node.children_by_field_name("name")
    return [
        children(each)[-1] for each in walk(node) if each.type in ("type_pattern", "record_pattern_component")
    ]


def lambda_parameters(node: Node) -> list[Node]:
    """Their names."""
    parameters = part(node, "parameters")
    if parameters.type == "formal_parameters":
        return [parameter_name(each) for each in parameter_nodes(parameters)]
    return children(parameters) if parameters.type == "inferred_parameters" else [parameters]


def is_diamond(type: Node) -> bool:
    return type.type == "generic_type" and not children(children(type)[-1])
