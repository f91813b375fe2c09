"""Values for which a test for null is idle."""

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.types.kinds import ClassType, Type, is_reference
from mutemapr.rules.rule import Rule

_STREAMS = frozenset(f"java.util.stream.{each}Stream" for each in ("", "Int", "Long", "Double"))
_OPTIONALS = frozenset(f"java.util.Optional{each}" for each in ("", "Int", "Long", "Double"))
_TEXTS = frozenset(f"java.lang.{each}" for each in ("String", "StringBuilder", "StringBuffer"))


def null_test_veto(type: Type) -> Rule | None:
    if _is_among(type, _STREAMS):
        return Rule.TESTED_VALUE_MAY_BE_NULL
    return Rule.NULL_CHECK_ON_REFERENCE.unless(is_reference(type))


def null_test_veto_at(snapshot: Snapshot, value: Node) -> Rule | None:
    """Also knows the methods of the JDK that always give an object."""
    type = snapshot.type_of(value)
    method = snapshot.method_of(value) if value.type == "method_invocation" else None
    if method and (
        (method.owner in _TEXTS and method.name != "transform")
        or (method.owner in _STREAMS | _OPTIONALS and _is_among(type, _OPTIONALS))
    ):
        return null_test_veto(type) or Rule.TESTED_VALUE_MAY_BE_NULL
    return null_test_veto(type)


def _is_among(type: Type, names: frozenset[str]) -> bool:
    return isinstance(type, ClassType) and type.name in names
