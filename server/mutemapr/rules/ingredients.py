"""What an edit at one point has to build with, whatever type is wanted."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from heapq import nsmallest
from typing import NamedTuple, TypeVar

from tree_sitter import Node

from mutemapr.java.scope import Scope
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import arguments_of, member_of, name_of, part, text, walk
from mutemapr.java.types.kinds import ArrayType, ClassType, Type
from mutemapr.java.types.symbols import Method, Variable
from mutemapr.rules.flow import assigned_in
from mutemapr.rules.literals import usual_literals
from mutemapr.rules.mismatches import Mismatch, missing_literals
from mutemapr.rules.nearby import calls_around, nodes_around, sub_words, words_around, words_of
from mutemapr.rules.rule import Rule

_COPIED = frozenset(
    {"method_invocation", "field_access", "array_access", "class_literal"}
    | {f"{kind}_expression" for kind in ("binary", "unary", "ternary", "cast", "instanceof")}
    | {f"{kind}_expression" for kind in ("object_creation", "array_creation", "assignment", "update")}
)
_COPY_LIMIT = 60
_COPY_BYTES = 300
_TYPE_LIMIT = 40
_CALL_LIMIT = 60
_NAME_LIMIT = 150
_EVERYDAY_CALLS = [
    *((name, 0) for name in ("toString", "isEmpty", "size", "length", "close", "clear", "flush", "getName")),
    *((name, 1) for name in ("equals", "get", "add", "remove", "contains")),
]
_EVERYDAY_TYPES = [
    ClassType(f"java.{package}.{name}")
    for package, names in {
        "lang": "Math String Integer Long Double Boolean Character System Thread Object StringBuilder "
        "Exception RuntimeException IllegalArgumentException IllegalStateException NullPointerException "
        "UnsupportedOperationException IndexOutOfBoundsException NumberFormatException",
        "util": "Objects Arrays Collections Locale ArrayList LinkedList HashMap HashSet LinkedHashMap "
        "LinkedHashSet TreeMap TreeSet List Optional",
        "util.concurrent": "ConcurrentHashMap CopyOnWriteArrayList",
        "nio.charset": "StandardCharsets",
    }.items()
    for name in names.split()
]

_Member = TypeVar("_Member", Method, Variable)


class Extras(NamedTuple):
    """What is known from outside the file."""

    exception: str | None = None  # the simple name of a class that a failing test expects
    mismatches: tuple[Mismatch, ...] = ()
    donors: tuple[str, ...] = ()  # methods of other files that are named like this one
    names: tuple[tuple[str, ...], ...] = ()  # that a real fix gives to its new locals and lambda parameters
    has_sequel: bool = False  # the fix goes on at another place


NO_EXTRAS = Extras()


class Neighbourhood:
    """The ingredients around a statement. They are the same for every scope in it."""

    def __init__(self, snapshot: Snapshot, statement: Node, extras: Extras = NO_EXTRAS) -> None:
        self.snapshot = snapshot
        self.statement = statement
        self.extras = extras

    @cached_property
    def statement_words(self) -> Counter[str]:
        return words_of(text(self.statement))

    @cached_property
    def own_words(self) -> Counter[str]:
        return words_of(text(member_of(self.statement)))

    @cached_property
    def words(self) -> Counter[str]:
        return words_around(self.statement)

    def shortlist(self, members: Sequence[_Member]) -> Sequence[_Member]:
        """Of very many, those with a name that is written nearby or resembles the statement's words."""
        if len(members) <= _NAME_LIMIT:
            return members
        own = {each for word in self.statement_words for each in sub_words(word)}

        def remoteness(name: str) -> tuple[bool, int]:
            return name not in self.words, -len(own.intersection(sub_words(name)))

        kept = set(nsmallest(_NAME_LIMIT, dict.fromkeys(each.name for each in members), remoteness))
        return [each for each in members if each.name in kept]

    @cached_property
    def literals(self) -> list[str]:
        usual = usual_literals(self.statement_words | self.own_words, self.words)
        return list(dict.fromkeys([*usual, *self.missing_literals]))

    @cached_property
    def missing_literals(self) -> list[str]:
        return [literal for each in self.extras.mismatches for literal in missing_literals(each)]

    @cached_property
    def _nodes(self) -> list[Node]:
        return nodes_around(self.statement)

    @cached_property
    def subtrees(self) -> list[Node]:
        """Compound expressions worth copying, the closest of each text."""
        found: dict[str, Node] = {}
        for node in self._nodes:
            if node.type in _COPIED and is_copyable(node) and self.snapshot.type_named_by(node) is None:
                found.setdefault(one_line(text(node)), node)
        return list(found.values())[:_COPY_LIMIT]

    @cached_property
    def lambdas(self) -> list[Node]:
        return [node for node in self._nodes if node.type == "lambda_expression"]

    @cached_property
    def calls(self) -> list[tuple[str, int]]:
        """Names and arities in use: all that can be offered on a receiver of unknown type."""
        own = (node for node in self._nodes if node.type == "method_invocation")
        used = ((name_of(node), len(arguments_of(node))) for node in (*own, *calls_around(self.statement)))
        return list(dict.fromkeys([*list(dict.fromkeys(used))[:_CALL_LIMIT], *_EVERYDAY_CALLS]))

    @cached_property
    def type_names(self) -> list[str]:
        hinted = filter(None, [self.extras.exception])
        ranked = dict.fromkeys([*hinted, *self.own_words, *dict(self.words.most_common())])
        return [word for word in ranked if word[0].isupper() and not word.isupper()][:_TYPE_LIMIT]


def is_field_of_this(node: Node) -> bool:
    return node.type == "field_access" and part(node, "object").type == "this"


def is_copyable(node: Node) -> bool:
    code = text(node)
    return (
        len(one_line(code)) <= _COPY_BYTES and "//" not in code and '"""' not in code and not node.has_error
    )


def one_line(code: str) -> str:
    lines = [line.strip() for line in re.split(r"\r\n?|\n", code)]
    return "".join(line if line.startswith((".", ")")) else f" {line}" for line in lines).strip()


class Ingredients:
    """The neighbourhood seen from one scope: which ingredients may be used there, and their spelling."""

    def __init__(self, around: Neighbourhood, scope: Scope) -> None:
        self.around = around
        self.snapshot = around.snapshot
        self.scope = scope
        self._by_name = {variable.name: variable for variable in scope.variables}
        self._creatable: dict[Type, bool] = {}
        self._copy_vetoes: dict[int, Rule | None] = {}

    @cached_property
    def variables(self) -> Sequence[Variable]:
        return self.around.shortlist(self.scope.variables)

    @cached_property
    def methods(self) -> Sequence[Method]:
        return self.around.shortlist(self.scope.methods)

    def reading_veto(self, variable: Variable) -> Rule | None:
        if not self.scope.is_reachable(variable):
            return Rule.INSTANCE_AT_HAND
        return Rule.ASSIGNED_BEFORE_USE.unless(self.scope.is_readable(variable))

    def writing_veto(self, variable: Variable) -> Rule | None:
        if not self.scope.is_reachable(variable):
            return Rule.INSTANCE_AT_HAND
        return Rule.TARGET_IS_WRITABLE.unless(self.scope.is_writable(variable))

    def throwing_veto(self, method: Method) -> Rule | None:
        return Rule.EXCEPTION_IS_HANDLED.unless(
            all(self.scope.handles(each) is not False for each in method.throws)
        )

    def can_create(self, type: Type) -> bool:
        if type not in self._creatable:
            known = self.scope.constructors_of(type)
            self._creatable[type] = known is None or not all(map(self.throwing_veto, known))
        return self._creatable[type]

    @cached_property
    def has_blank_fields(self) -> bool:
        """Whether a constructor has yet to assign a final field, and so may not return."""
        fields = self.scope.fields_of(self.scope.this) or ()
        return any(self.blank_field_veto(each) for each in fields if not each.is_static)

    def blank_field_veto(self, field: Variable) -> Rule | None:
        """For reading it after `this.`"""
        return Rule.ASSIGNED_BEFORE_USE.unless(not field.is_final or self.scope.is_readable(field))

    def copying_veto(self, expression: Node) -> Rule | None:
        """Whether it would mean the same here as where it stands."""
        if expression.id not in self._copy_vetoes:
            self._copy_vetoes[expression.id] = self._find_copying_veto(expression)
        return self._copy_vetoes[expression.id]

    def _find_copying_veto(self, expression: Node) -> Rule | None:
        inside = range(expression.start_byte, expression.end_byte)
        for node in walk(expression):
            if node.type == "instanceof_expression" and node.child_by_field_name("name"):
                return Rule.NAME_IN_SCOPE
            field = self.snapshot.variable_of(node) if is_field_of_this(node) else None
            if field and (veto := self.blank_field_veto(field)):
                return veto
            if node.type == "identifier" and (variable := self.snapshot.variable_of(node)):
                here = self._by_name.get(variable.name)
                if variable.declaration is None:
                    veto = self.reading_veto(here) if here == variable else None
                elif variable.declaration in inside:
                    veto = Rule.NAME_IN_SCOPE.unless(here is None or here.kind == "field")
                else:
                    is_same = here is not None and here.type is variable.type
                    veto = self.reading_veto(here) if here and is_same else Rule.NAME_IN_SCOPE
                if veto:
                    return veto
        for target in filter(None, map(self.snapshot.variable_of, assigned_in(expression))):
            if target.is_final or (target.kind != "field" and not self.scope.is_writable(target)):
                return Rule.TARGET_IS_WRITABLE
        thrown = self.snapshot.thrown_by(expression)
        return Rule.EXCEPTION_IS_HANDLED.unless(all(self.scope.handles(each) is not False for each in thrown))

    @cached_property
    def types(self) -> dict[Type, tuple[str, tuple[str, ...]]]:
        """Classes that an edit may name, each with its spelling and the imports that this needs."""
        names = dict.fromkeys([*self.around.type_names, *self.scope.imported_types[:_TYPE_LIMIT]])
        found: dict[Type, tuple[str, tuple[str, ...]]] = {}
        for name in names:
            if isinstance(type := self.scope.type_named(name), ClassType):
                found[raw(type)] = (name, ())
        for type in _EVERYDAY_TYPES:
            if type not in found and (spelling := self.scope.spell(type)):
                found[type] = spelling
        return found

    def types_with(self, *extra: Type) -> dict[Type, tuple[str, tuple[str, ...]]]:
        spelled = {type: self.scope.spell(type) for type in extra if type not in self.types}
        return {type: spelling for type, spelling in spelled.items() if spelling} | self.types


def raw(type: Type) -> Type:
    if isinstance(type, ArrayType):
        return ArrayType(raw(type.element))
    return ClassType(type.name) if isinstance(type, ClassType) else type
