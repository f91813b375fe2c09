"""From a type to the shortest way of writing it at some place."""

from typing import TypeAlias

from mutemapr.java.resolution.environment import Environment
from mutemapr.java.resolution.members import Members
from mutemapr.java.types.generics import ANY
from mutemapr.java.types.kinds import ArrayType, ClassType, Primitive, Type, TypeVariable, Wildcard

Spelling: TypeAlias = tuple[str, tuple[str, ...]]
"""The text, and the qualified names to import for it."""


def spell(type: Type, environment: Environment, members: Members) -> Spelling | None:
    def around(before: str, inner: Type, after: str = "") -> Spelling | None:
        spelled = spell(inner, environment, members)
        return spelled and (before + spelled[0] + after, spelled[1])

    if isinstance(type, Primitive) or type is ANY:
        return str(type), ()
    if isinstance(type, TypeVariable):
        return (type.name, ()) if environment.find_type(type.name) is type else None
    if isinstance(type, ArrayType):
        return around("", type.element, "[]")
    if isinstance(type, Wildcard):
        return around("? super " if type.is_super else "? extends ", type.bound)
    if not isinstance(type, ClassType):
        return None
    name = _class_name(ClassType(type.name), environment, members)
    arguments = [spelled for each in type.arguments if (spelled := spell(each, environment, members))]
    if name is None or len(arguments) < len(type.arguments):
        return None
    imports = tuple(dict.fromkeys(each for _, needed in (name, *arguments) for each in needed))
    return name[0] + (f"<{', '.join(text for text, _ in arguments)}>" if arguments else ""), imports


def _class_name(type: ClassType, environment: Environment, members: Members) -> Spelling | None:
    package, _, simple = type.name.rpartition(".")
    symbol, meaning = environment.unit.lookup(type.name), environment.find_type(simple)
    if simple.endswith("$"):  # anonymous
        return None
    if meaning is type:
        return simple, ()
    if symbol and (isinstance(symbol.enclosing, Environment) or not members.can_name(symbol)):
        return None
    if symbol and symbol.outer:
        outer = _class_name(ClassType(symbol.outer.name), environment, members)
        return outer and (f"{outer[0]}.{simple}", outer[1])
    if meaning is not None:
        return (type.name, ()) if package else None
    is_implied = package in ("", environment.unit.package, *environment.unit.on_demand)
    return simple, () if is_implied else (type.name,)
