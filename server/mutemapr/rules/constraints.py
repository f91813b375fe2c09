"""What the code in a hole has to be."""

from collections.abc import Callable
from enum import Enum, auto

from mutemapr.java.types.kinds import VOID, Answer, Primitive, Type
from mutemapr.rules.rule import Rule

_FITS = {True: "fit:yes", False: "fit:no", None: "fit:unknown"}


class Standing(Enum):
    """What the code so far can be, beside a value."""

    VALUE = auto()
    CALL = auto()  # a whole statement
    TARGET = auto()  # assigned to
    BLANK = auto()  # assigned to, and not read before that
    UNDER_CONSTRUCTION = auto()  # `this`, while a final field of it is blank


class TypeConstraint:
    """A test on the type of a finished expression, and the rule that a failure breaks."""

    def __init__(
        self, label: str, type: Type, accepts: Callable[[Type], Answer], rule: Rule, *, varies: bool = False
    ) -> None:
        self.label = label
        self.type = type  # the typical answer
        self.overloaded: tuple[Type, ...] = ()  # the parameters, where it is for any of several
        self._accepts = accepts
        self._answers: dict[Type, Answer] = {}  # `functools.cache` is slow to make, and these are many
        self.rule = rule
        self.varies = varies  # a loop's condition or a guard: a constant would make code unreachable

    @property
    def is_statement(self) -> bool:
        return self.type is VOID

    def accepts(self, type: Type) -> Answer:
        if type not in self._answers:
            self._answers[type] = self._accepts(type)
        return self._answers[type]

    def veto(self, type: Type) -> Rule | None:
        return self.rule.unless(self.accepts(type))

    def dead_end(self, type: Type, standing: Standing) -> Rule | None:
        """The veto on code that can neither end here nor go on."""
        if self.is_statement:
            return Rule.IS_A_STATEMENT.unless(
                standing is not Standing.VALUE or not isinstance(type, Primitive)
            )
        return self.rule.unless(type is not VOID)

    def fit(self, type: Type) -> str:
        """The trait that tells the model whether an expression of this type could end here."""
        if type is self.type:
            return "fit:exact"
        return _FITS[self.accepts(type)]
