"""What javac's flow analysis would refuse when code is dropped, moved or made conditional."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import BLOCKS, LOOPS, TRIES, children, part, text, unwrapped, walk
from mutemapr.java.types.symbols import Variable
from mutemapr.rules.rule import Rule

STATEMENT_LISTS = BLOCKS | {"switch_block_statement_group"}


def siblings_of(statement: Node) -> list[Node]:
    """The statements of its block, itself included."""
    parent = statement.parent
    if parent is None or parent.type not in STATEMENT_LISTS:
        return [statement]
    return [each for each in children(parent) if each.type != "switch_label"]


def declared_by(snapshot: Snapshot, statement: Node) -> list[Variable]:
    """The locals that it brings into scope for the statements after it."""
    if statement.type not in ("local_variable_declaration", "if_statement"):
        return []
    span = range(statement.start_byte, statement.end_byte)
    variables = snapshot.scope_after(statement).variables
    return [each for each in variables if each.declaration is not None and each.declaration in span]


def last_use(snapshot: Snapshot, statement: Node) -> int:
    """Where the last use of anything that it declares ends; 0 if there is none."""
    uses = (use for variable in declared_by(snapshot, statement) for use in snapshot.uses_of(variable))
    return max((use.end_byte for use in uses), default=0)


def assigned_in(node: Node) -> Iterator[Node]:
    for each in walk(node):
        if each.type == "assignment_expression":
            yield unwrapped(part(each, "left"))
        elif each.type == "update_expression":
            yield unwrapped(children(each)[0])


def skipping_veto(snapshot: Snapshot, statements: Sequence[Node]) -> Rule | None:
    """For making consecutive statements conditional."""
    if any(last_use(snapshot, each) > statements[-1].end_byte for each in statements):
        return Rule.NAME_IN_SCOPE
    return Rule.PATHS_STAY_COMPLETE.unless(all(map(snapshot.flow.may_be_skipped, statements)))


def deletion_veto(snapshot: Snapshot, statement: Node) -> Rule | None:
    return (
        skipping_veto(snapshot, [statement])
        or Rule.CODE_IS_REACHABLE.unless(not snapshot.flow.is_needed_jump(statement))
        or Rule.CATCH_HAS_THROWER.unless(not snapshot.flow.is_needed_thrower(statement))
    )


def dropping_veto(snapshot: Snapshot, dropped: Node, kept: Node | None = None) -> Rule | None:
    """For taking an expression away, apart from a `kept` piece of it."""
    if snapshot.flow.is_needed_thrower(dropped) and not (kept and snapshot.thrown_by(kept)):
        return Rule.CATCH_HAS_THROWER
    if binds_names(snapshot, dropped) and not (kept and binds_names(snapshot, kept)):
        return Rule.NAME_IN_SCOPE
    return None


def binds_names(snapshot: Snapshot, expression: Node) -> bool:
    """Whether later code may rely on a pattern variable or a first assignment in it."""
    if "instanceof" not in (code := text(expression)) and "=" not in code.replace("==", "").replace("!=", ""):
        return False
    patterns = (each for each in walk(expression) if each.type == "instanceof_expression")
    if any(each.child_by_field_name("name") or each.child_by_field_name("pattern") for each in patterns):
        return True
    scope = snapshot.scope_at(expression)
    targets = map(snapshot.variable_of, assigned_in(expression))
    return any(target and target.kind == "local" and not scope.is_readable(target) for target in targets)


def may_end_in_jump(snapshot: Snapshot, statement: Node) -> bool:
    """Whether all code stays reachable if this statement no longer completes normally."""
    completes = snapshot.flow.completes_normally
    while completes(statement) and (parent := statement.parent) is not None:
        if siblings_of(statement)[-1] != statement:
            return False
        others = [each for each in _alternatives(parent) if each != statement]
        if any(map(completes, others)) or (parent.type == "if_statement" and not others):
            return True
        if parent.type not in {*BLOCKS, *TRIES, *_PASSING_ON}:
            return parent.type != "static_initializer"
        statement = parent
    return True


_PASSING_ON = ("if_statement", "do_statement", "synchronized_statement", "catch_clause", "finally_clause")


def _alternatives(parent: Node) -> list[Node]:
    if parent.type == "if_statement":
        return list(filter(None, map(parent.child_by_field_name, ("consequence", "alternative"))))
    if parent.type in TRIES:
        catches = [part(each, "body") for each in children(parent) if each.type == "catch_clause"]
        return [part(parent, "body"), *catches]
    return []


def break_veto(snapshot: Snapshot, statement: Node) -> Rule | None:
    """A new `break` gives its loop or switch a new way out."""
    if not snapshot.scope_at(statement).can_break:
        return Rule.JUMP_HAS_TARGET
    target = statement.parent
    while target is not None and target.type not in LOOPS and target.type != "switch_expression":
        target = target.parent
    if target is None or (target.type in LOOPS and snapshot.flow.completes_normally(target)):
        return None
    return Rule.PATHS_STAY_COMPLETE.unless(snapshot.flow.may_be_skipped(target))
