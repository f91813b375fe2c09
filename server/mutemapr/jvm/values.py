"""What the worker sees of a test's run: the values of expressions, and what its failure rests on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mutemapr.jvm.process import Message

EVERY_TIME = 0


class Observation(NamedTuple):
    """For code whose expressions go through Values.java. Each such *site* has a number."""

    # For each site, those directly inside it.
    operands: Sequence[Sequence[int]]
    # Whether values are kept, beside their traits.
    is_detailed: bool


class Intervention(NamedTuple):
    site: int
    # From 1.
    evaluation: int = EVERY_TIME
    # If None, a boolean is negated, and a number gets the shift added.
    value: str | None = None
    shift: int = 0


class Evaluation(NamedTuple):
    # From 1.
    number: int
    # Among those of all sites.
    order: int
    # Cut short. Only a string or a character begins with a quote.
    value: str
    traits: Sequence[str]
    # By site, those that are known to belong to it.
    operands: Mapping[int, str]


class Values(NamedTuple):
    """Those of one site in one test. Static initialisers do not count."""

    total: int
    # Whether it never threw, and ran in no initialiser.
    is_complete: bool
    # Whether its last evaluation threw.
    has_thrown: bool
    # As "int", if an intervention can change it.
    type: str | None
    # As "null", "negative" or "empty". A condition with two operands adds "less", "equal" or "greater".
    traits: frozenset[str]
    # The first and the last ones, and the first with each trait.
    evaluations: Sequence[Evaluation]

    @staticmethod
    def read(message: Message) -> "Values":
        evaluations = (
            Evaluation(
                each["number"],
                each["order"],
                each["value"],
                each["traits"],
                {int(site): value for site, value in each["operands"].items()},
            )
            for each in message["evaluations"]
        )
        return Values(
            message["count"],
            message["begun"] == message["count"],
            message["isOpen"],
            message.get("type"),
            frozenset(message["traits"]),
            sorted(evaluations, key=lambda each: each.number),
        )


class Slice(NamedTuple):
    """For each line that a failure rests on, as shop/Cart.java:21, how many lines lie between them."""

    over_all: Mapping[str, int]
    # Through values alone, and not through decisions.
    through_values: Mapping[str, int]

    @staticmethod
    def read(message: Message) -> "Slice":
        return Slice(message["overAll"], message["throughValues"])
