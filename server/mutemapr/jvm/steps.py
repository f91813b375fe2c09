"""The calls that a test makes, as the worker carves them out and makes them again."""

from collections.abc import Sequence
from typing import NamedTuple

from mutemapr.jvm.process import Message

CONSTRUCTOR = "<init>"


class Operand(NamedTuple):
    """The result of an earlier step, or a value. Without any field it is null."""

    step: int | None = None
    # As `Class.getName()` has it.
    type: str | None = None
    # Of a string, a primitive, an enum constant or a class.
    text: str | None = None
    elements: tuple["Operand", ...] | None = None

    @staticmethod
    def read(message: Message) -> "Operand":
        elements = tuple(map(Operand.read, message["elements"])) if "elements" in message else None
        return Operand(message.get("step"), message.get("type"), message.get("text"), elements)

    def written(self) -> Message:
        elements = None if self.elements is None else [each.written() for each in self.elements]
        return self._asdict() | {"elements": elements}

    @property
    def steps(self) -> list[int]:
        inside = (step for each in self.elements or () for step in each.steps)
        return list(inside) if self.step is None else [self.step]


class Step(NamedTuple):
    """A call, or the reading of a static field."""

    owner: str
    name: str
    # None for a field.
    parameters: tuple[str, ...] | None
    returns: str
    # Then it has no receiver, which otherwise is the first operand.
    is_static: bool
    operands: tuple[Operand, ...]
    is_overloaded: bool = False
    # The class of its result, if the signature has only Object.
    cast: str | None = None

    @property
    def inputs(self) -> list[int]:
        """The earlier steps whose results it takes."""
        return [each for operand in self.operands for each in operand.steps]

    def written(self) -> Message:
        operands = [each.written() for each in self.operands]
        return self._asdict() | {"isStatic": self.is_static, "operands": operands}


# Its answer is that of the last step.
Call = tuple[Step, ...]


class CarvedStep(NamedTuple):
    step: Step
    changes_operands: bool
    # Whether it ran any of the probes that were asked about.
    reaches: bool

    @staticmethod
    def read(message: Message) -> "CarvedStep":
        step = Step(
            message["owner"],
            message["name"],
            tuple(message["parameters"]) if "parameters" in message else None,
            message["returns"],
            message["isStatic"],
            tuple(map(Operand.read, message["operands"])),
            message["isOverloaded"],
            message.get("cast"),
        )
        return CarvedStep(step, message["changesOperands"], message["reaches"])


class Answer(NamedTuple):
    # What a call returned. For a void one, its first operand that is an object.
    value: str | None
    # The simple name of a class.
    thrown: str | None = None
    # The JVM would throw that by itself.
    is_crash: bool = False
    ran_away: bool = False
    # A digest of the last step's operands afterwards.
    state: int = 0
    # It is a call of `equals` that is not reflexive or symmetric, or that `hashCode` contradicts.
    breaks_equality: bool = False

    @staticmethod
    def read(message: Message) -> "Answer":
        keys = ("value", "thrown", "isCrash", "ranAway", "state", "breaksEquality")
        return Answer(*map(message.get, keys))  # type: ignore[arg-type]

    @property
    def text(self) -> str:
        if self.ran_away:
            return "runs on and on"
        return f"throws {self.thrown}" if self.thrown else str(self.value)


class Carving(NamedTuple):
    reach: Sequence[range]


class Replay(NamedTuple):
    """The calls are made in place of the tests."""

    calls: Sequence[Call]
