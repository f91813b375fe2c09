"""What code at one point can name and do."""

from collections.abc import Sequence
from typing import NamedTuple

from mutemapr.java.flow.control_flow import Key
from mutemapr.java.laziness import exclusive, lazy
from mutemapr.java.resolution.environment import Environment, Frame, Local
from mutemapr.java.resolution.expressions import superclass_of
from mutemapr.java.resolution.spelling import Spelling, spell
from mutemapr.java.syntax.nodes import CONSTRUCTORS, FIELDS, name_of
from mutemapr.java.table import Table
from mutemapr.java.types.classes import ClassSymbol
from mutemapr.java.types.constants import is_constant_field
from mutemapr.java.types.generics import closed
from mutemapr.java.types.kinds import Answer, ClassType, Type
from mutemapr.java.types.symbols import Method, Variable

_INITIALISERS = FIELDS | {"block", "static_initializer", "enum_constant"}


class _Visible(NamedTuple):
    variable: Variable
    is_reachable: bool
    local: Local | None = None
    frame: Frame | None = None  # that declares the local


class Scope:
    """The lists are shared: do not change them."""

    def __init__(
        self, table: Table, environment: Environment, unassigned: frozenset[Key], untouched: frozenset[Key]
    ) -> None:
        self._table = table
        self._environment = environment
        self._unassigned = unassigned
        self._untouched = untouched
        self._symbol = environment.frame.symbol
        self._members = table.declarations.members_for(self._symbol)
        self._handled: dict[Type, Answer] = {}
        self.this: Type = self._symbol.type
        self.superclass = superclass_of(self._symbol.supertypes)
        self.can_break = environment.can_break
        self.can_continue = environment.can_continue
        self.is_static = not next(has for level, has in environment.outwards() if not level.frame.is_lambda)

    @lazy
    def return_type(self) -> Type | None:
        """None where no `return` may stand."""
        environment = self._environment
        return closed(self._table.targets.result_of(environment.frame)) if environment.can_return else None

    @lazy
    def variables(self) -> list[Variable]:
        """All that a simple name finds, innermost first, whether or not they may be used here."""
        return [each.variable for each in self._visible.values()]

    @lazy
    def _visible(self) -> dict[str, _Visible]:
        table = self._table
        found: dict[str, _Visible] = {}
        sees_locals = True
        for level, has_instance in self._environment.outwards():
            for local in level.locals:
                visible = _Visible(table.names.local_variable(local), sees_locals, local, level.frame)
                found.setdefault(local.name, visible)
            if not level.frame.is_lambda:
                sees_locals = sees_locals and not level.frame.symbol.is_static
                for name, field in self._members.own_fields(level.frame.symbol).items():
                    found.setdefault(name, _Visible(field, has_instance or field.is_static))
        for owner, wanted in table.unit.statically_imported():
            for name, field in (self._members.fields(owner.type) or {}).items():
                if field.is_static and wanted in (name, None):
                    found.setdefault(name, _Visible(field, True))
        return found

    @lazy
    def methods(self) -> list[Method]:
        """All that a simple name finds."""
        return [method for overloads, _ in self._overloads.values() for method in overloads]

    @lazy
    def _overloads(self) -> dict[str, tuple[list[Method], bool]]:
        found: dict[str, tuple[list[Method], bool]] = {}

        def add(methods: list[Method], has_instance: bool) -> None:
            hidden = set(found)
            for method in methods:
                if method.name not in hidden:
                    found.setdefault(method.name, ([], has_instance))[0].append(method)

        for level, has_instance in self._environment.outwards():
            if not level.frame.is_lambda:
                add(self._members.methods(level.frame.symbol.type, is_own=True) or [], has_instance)
        imported = (
            method
            for owner, name in self._table.unit.statically_imported()
            for method in self._members.methods(owner.type, name) or ()
        )
        add([each for each in dict.fromkeys(imported) if each.is_static], False)
        return found

    def is_reachable(self, symbol: Variable | Method) -> bool:
        """False for an instance member in a static context."""
        if isinstance(symbol, Method):
            return symbol.is_static or self._overloads.get(symbol.name, ([], not self.is_static))[1]
        return self._seen(symbol).is_reachable

    def _seen(self, variable: Variable) -> _Visible:
        visible = self._visible.get(variable.name)
        if visible and visible.variable.declaration == variable.declaration:
            return visible
        return _Visible(variable, variable.is_static or not self.is_static)

    @exclusive
    def is_readable(self, variable: Variable) -> bool:
        """Definitely assigned, and effectively final if a lambda or an inner class would capture it."""
        _, _, local, frame = self._seen(variable)
        if local:
            is_captured = frame is not self._environment.frame
            return local not in self._unassigned and not (
                is_captured and local in self._table.assignments.reassigned
            )
        if variable.owner != self._symbol.name:
            return True
        return variable.name not in self._unassigned and not self._comes_too_early(variable)

    def _comes_too_early(self, field: Variable) -> bool:
        """JLS 8.3.3 and 8.9.2."""
        symbol = self._symbol
        frame = next(level.frame for level, _ in self._environment.outwards() if not level.frame.is_lambda)
        kind = frame.node.type
        if kind not in _INITIALISERS | CONSTRUCTORS:
            return False
        if field.is_static != frame.is_static:
            return symbol.is_enum and field.is_static and not is_constant_field(field, symbol)
        if kind in CONSTRUCTORS:
            return kind == "compact_constructor_declaration"
        declarator = symbol.declarators.get(field.name)
        if (
            kind in FIELDS
            and field.is_final
            and declarator
            and not declarator[1].child_by_field_name("value")
        ):
            return True
        return field.name not in self._earlier_fields

    @lazy
    def _earlier_fields(self) -> set[str]:
        frame = next(level.frame for level, _ in self._environment.outwards() if not level.frame.is_lambda)
        body = frame.node.parent
        members = body.named_children if body else []
        if body and body.type == "enum_body_declarations" and body.parent:
            members = body.parent.named_children + members
        earlier = [each for each in members if each.end_byte <= frame.node.start_byte]
        declarators = [each for member in earlier for each in member.children_by_field_name("declarator")]
        return set(map(name_of, declarators + [each for each in earlier if each.type == "enum_constant"]))

    @exclusive
    def is_writable(self, variable: Variable) -> bool:
        """Not final, and not needed as effectively final. Either kind may get its first value."""
        _, _, local, frame = self._seen(variable)
        if local is None:
            is_own = (
                variable.owner == self._symbol.name and self._environment.frame.node == self._table.member
            )
            return not variable.is_final or (is_own and variable.name in self._untouched)
        if frame is not self._environment.frame:
            return False
        return local in self._untouched or not (variable.is_final or local in self._table.captured)

    def handles(self, exception: Type) -> Answer:
        """Whether it may be thrown here."""
        if exception not in self._handled:
            self._handled[exception] = exclusive(self._table.exceptions.handles)(self._environment, exception)
        return self._handled[exception]

    @exclusive
    def methods_of(self, type: Type) -> list[Method] | None:
        """Those that may be used from here. None if the type is unknown."""
        return self._members.methods(type)

    @exclusive
    def function_of(self, type: Type) -> Method | None:
        """What a lambda of this type implements."""
        return self._members.function(type)

    @lazy
    def super_methods(self) -> list[Method] | None:
        """Those after `super.`, which include the protected ones."""
        return self._members.methods(self.superclass, is_own=True)

    @exclusive
    def fields_of(self, type: Type) -> list[Variable] | None:
        fields = self._members.fields(type)
        return None if fields is None else list(fields.values())

    @exclusive
    def knows_all_of(self, type: Type) -> bool:
        """False if a supertype is missing, so that it may have more members than those listed."""
        return self._members.knows_all(type)

    @exclusive
    def constructors_of(self, type: Type) -> list[Method] | None:
        """Those that `new` may call here. A generic class without arguments is taken to have `<>`."""
        symbol = self._table.unit.lookup(type.name) if isinstance(type, ClassType) else None
        if symbol and (symbol.is_abstract or symbol.is_enum or not self._has_outer_instance(symbol)):
            return []
        return self._members.constructors(type, infers=isinstance(type, ClassType) and not type.arguments)

    def _has_outer_instance(self, symbol: ClassSymbol) -> bool:
        if symbol.outer is None or symbol.is_static:
            return True
        return any(
            has_instance
            and not level.frame.is_lambda
            and symbol.outer.name in level.frame.symbol.inherited.ancestors
            for level, has_instance in self._environment.outwards()
        )

    @exclusive
    def type_named(self, name: str) -> Type | None:
        return self._environment.find_type(name)

    @lazy
    def imported_types(self) -> list[str]:
        """The simple names of the classes that the file declares or imports one by one."""
        unit = self._table.unit
        return list(dict.fromkeys([*(each.type.simple_name for each in unit.declared), *unit.imports]))

    @exclusive
    def spell(self, type: Type) -> Spelling | None:
        """How to write it here, and the imports that this needs. None if it cannot be written."""
        return spell(type, self._environment, self._members)


class InnerScope(Scope):
    """Inside code that is yet to be written, and declares these variables."""

    def __init__(self, outer: Scope, declared: Sequence[Variable]) -> None:
        super().__init__(outer._table, outer._environment, outer._unassigned, outer._untouched)
        self._outer, self._declared = outer, declared

    @lazy
    def _visible(self) -> dict[str, _Visible]:
        own = {each.name: _Visible(each, True) for each in self._declared}
        return own | {name: each for name, each in self._outer._visible.items() if name not in own}


class LambdaScope(InnerScope):
    def __init__(self, outer: Scope, names: Sequence[str], function: Method) -> None:
        types = map(closed, function.parameters)
        super().__init__(outer, [Variable(*pair, "parameter") for pair in zip(names, types, strict=True)])
        self._function = function

    @exclusive
    def is_readable(self, variable: Variable) -> bool:
        is_reassigned = self._seen(variable).local in self._table.assignments.reassigned
        return variable in self._declared or (self._outer.is_readable(variable) and not is_reassigned)

    def is_writable(self, variable: Variable) -> bool:
        return variable.kind == "field" and not variable.is_final

    def handles(self, exception: Type) -> Answer:
        types = self._table.types
        is_declared = any(types.assignable(exception, each) for each in self._function.throws)
        return is_declared or not types.is_checked(exception)
