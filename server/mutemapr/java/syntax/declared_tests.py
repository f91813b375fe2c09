"""Finds the tests that a file declares, from its syntax alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from mutemapr.java.syntax import nodes

_TEST_ANNOTATIONS = frozenset(
    {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"}
)


@dataclass(frozen=True)
class DeclaredTest:
    # `shop.CartTest`, `shop.CartTest$Empty` or `shop.CartTest#total`, as Maven's -Dtest takes them.
    name: str
    # Where its name stands in the file.
    start: int
    end: int
    is_disabled: bool


def declared_tests(data: bytes) -> list[DeclaredTest]:
    """JUnit 3 to 5 and TestNG methods, and the classes around them, in source order."""
    if b"Test" not in data and b"Theory" not in data:
        return []
    root = nodes.parse(data).root_node
    package = nodes.child_of_type(root, "package_declaration")
    prefix = nodes.text(nodes.children(package)[-1]) + "." if package else ""
    return [test for node in root.children for test in _tests_in(node, prefix)]


def _tests_in(node: Node, prefix: str) -> Iterator[DeclaredTest]:
    if node.type != "class_declaration":
        return
    name = prefix + nodes.name_of(node)
    inside: list[DeclaredTest] = []
    for member in nodes.part(node, "body").children:
        if member.type == "method_declaration" and _is_test(member, node):
            inside.append(_declared(f"{name}#{nodes.name_of(member)}", member))
        inside += _tests_in(member, f"{name}$")
    if inside:
        yield _declared(name, node)
        yield from inside


def _is_test(method: Node, owner: Node) -> bool:
    annotations = _annotations_of(method)
    if annotations & _TEST_ANNOTATIONS:
        return True
    if "public" not in nodes.modifiers_of(method):
        return False
    # TestNG runs the public methods of an annotated class, but for those with a role such as @BeforeMethod.
    if "Test" in _annotations_of(owner):
        return not annotations
    superclass = owner.child_by_field_name("superclass")
    is_junit3 = superclass is not None and "Test" in nodes.text(superclass)
    return is_junit3 and nodes.name_of(method).startswith("test")


def _annotations_of(declaration: Node) -> set[str]:
    modifiers = nodes.child_of_type(declaration, "modifiers")
    annotations = (
        each for each in (modifiers.children if modifiers else ()) if each.type.endswith("annotation")
    )
    return {nodes.name_of(annotation).rpartition(".")[2] for annotation in annotations}


def _declared(name: str, declaration: Node) -> DeclaredTest:
    identifier = nodes.part(declaration, "name")
    around = (
        each for each in (declaration, *nodes.ancestors(declaration)) if each.type.endswith("_declaration")
    )
    is_disabled = any(_annotations_of(each) & {"Disabled", "Ignore"} for each in around)
    return DeclaredTest(name, identifier.start_byte, identifier.end_byte, is_disabled)
