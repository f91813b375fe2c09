"""The syntax tree, and what its nodes mean."""

from collections.abc import Iterator

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

JAVA = Language(tree_sitter_java.language())

COMMENTS = frozenset({"line_comment", "block_comment"})
BLOCKS = frozenset({"block", "constructor_body"})
LOOPS = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})
TRIES = frozenset({"try_statement", "try_with_resources_statement"})
CALLS = frozenset({"method_invocation", "object_creation_expression", "explicit_constructor_invocation"})
FUNCTIONS = frozenset({"lambda_expression", "method_reference"})
FIELDS = frozenset({"field_declaration", "constant_declaration"})
CONSTRUCTORS = frozenset({"constructor_declaration", "compact_constructor_declaration"})
CLASSES = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)
CLASS_BODIES = frozenset(
    {"class_body", "interface_body", "enum_body", "enum_body_declarations", "annotation_type_body"}
)

_ALWAYS_STATEMENTS = (
    LOOPS
    | TRIES
    | {"explicit_constructor_invocation"}
    | {
        f"{kind}_statement"
        for kind in (
            "expression",
            "if",
            "return",
            "throw",
            "break",
            "continue",
            "yield",
            "assert",
            "synchronized",
        )
    }
)
_SOMETIMES_STATEMENTS = FIELDS | {"local_variable_declaration", "switch_expression"}
_STATEMENTS = Query(JAVA, f"[({') ('.join(sorted(_ALWAYS_STATEMENTS | _SOMETIMES_STATEMENTS))})] @statement")
_STATEMENT_LISTS = BLOCKS | {"switch_block_statement_group", "labeled_statement"}
_MEMBERS = FIELDS | CONSTRUCTORS | {"method_declaration", "static_initializer", "enum_constant"}


def parse(data: bytes) -> Tree:
    """The grammar's own reading. A `Snapshot` also recovers from what the grammar fails on."""
    return Parser(JAVA).parse(data)


def text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def children(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if child.type not in COMMENTS]


def child_of_type(node: Node, kind: str) -> Node | None:
    for child in node.children:
        if child.type == kind:
            return child
    return None


def part(node: Node, field: str) -> Node:
    """A field that the grammar requires of this node."""
    found = node.child_by_field_name(field)
    assert found is not None, f"{node.type} has no {field}"
    return found


def name_of(node: Node) -> str:
    return text(part(node, "name"))


def modifiers_of(declaration: Node) -> frozenset[str]:
    first = declaration.child(0) if declaration.child_count else None
    if first is None or first.type != "modifiers":
        return frozenset()
    return frozenset(modifier.type for modifier in first.children)


def walk(node: Node) -> Iterator[Node]:
    """The node and its named descendants in source order, without comments."""
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type not in COMMENTS:
            yield current
            pending += reversed(current.named_children)


def is_statement(node: Node) -> bool:
    """Whether a fix can be aimed at it. Blocks, labels and the declaration in a `for` header do not count."""
    kind = node.type
    if kind in _ALWAYS_STATEMENTS:
        return True
    if kind in FIELDS:
        return any(each.child_by_field_name("value") for each in node.children_by_field_name("declarator"))
    if kind == "local_variable_declaration":
        return node.parent is not None and node.parent.type != "for_statement"
    return kind == "switch_expression" and is_switch_statement(node)


def is_switch_statement(switch: Node) -> bool:
    """The grammar has one node type for switch statements and switch expressions."""
    parent = switch.parent
    if parent is None:
        return False
    if parent.type in LOOPS:
        return parent.child_by_field_name("body") == switch
    if parent.type == "expression_statement":  # a stray semicolon after the closing brace
        return parent.parent is not None and parent.parent.type != "switch_rule"
    return parent.type in _STATEMENT_LISTS or parent.type == "if_statement"


def statements(node: Node) -> Iterator[Node]:
    """In source order. A query finds them several times faster than a walk."""
    found = QueryCursor(_STATEMENTS).captures(node).get("statement", [])
    return filter(is_statement, sorted(found, key=lambda each: (each.start_byte, -each.end_byte)))


def is_member(node: Node, parent: Node) -> bool:
    if parent.type == "program":  # a compact source file
        return node.type in ("method_declaration", "local_variable_declaration")
    return node.type in _MEMBERS or (node.type == "block" and parent.type in CLASS_BODIES)


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def member_of(node: Node) -> Node:
    """The innermost method, constructor, initialiser or field declaration around it, else the root."""
    while (parent := node.parent) is not None and not is_member(node, parent):
        node = parent
    return node


def unwrapped(node: Node) -> Node:
    """The expression inside any parentheses."""
    while node.type == "parenthesized_expression":
        node = children(node)[0]
    return node


def arguments_of(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return children(arguments) if arguments else []


def is_delegation(statement: Node) -> bool:
    """`this(...)` or `super(...)`. After other statements the grammar can only read it as a method call."""
    if statement.type != "expression_statement":
        return statement.type == "explicit_constructor_invocation"
    call = children(statement)[0]
    return call.type == "method_invocation" and name_of(call) in ("this", "super")


def results_of(node: Node) -> list[Node]:
    """The expressions that give a lambda, a `? :` or a switch expression its value."""
    if node.type == "ternary_expression":
        return [part(node, "consequence"), part(node, "alternative")]
    body = part(node, "body")
    is_lambda = node.type == "lambda_expression"
    if is_lambda and body.type != "block":
        return [body]
    arms = [] if is_lambda else [children(case)[-1] for case in children(body) if case.type == "switch_rule"]
    results = [children(arm)[0] for arm in arms if arm.type == "expression_statement"]
    pending = [body]
    while pending:
        current = pending.pop()
        kind = current.type
        if kind == ("return_statement" if is_lambda else "yield_statement"):
            results += children(current)
        elif kind not in ("lambda_expression", "class_body") and (
            kind != "switch_expression" or is_switch_statement(current)
        ):
            pending += reversed(current.named_children)
    return results
