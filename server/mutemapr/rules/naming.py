"""Names for the variables that an edit declares."""

from collections.abc import Container, Iterable, Iterator
from itertools import chain, count

from mutemapr.java.resolution.binding import lambda_parameters
from mutemapr.java.types.generics import closed
from mutemapr.java.types.kinds import ClassType, Type
from mutemapr.java.types.symbols import Method
from mutemapr.rules.ingredients import Ingredients
from mutemapr.rules.nearby import sub_words

# Those that a class or a method may be named after.
_KEYWORDS = (
    " abstract assert boolean break byte case catch char class continue default double enum false final"
    " float for import int interface long native new null package private protected public return short"
    " static super switch this throw throws transient true try void volatile "
)


def parameter_names(ingredients: Ingredients, function: Method) -> list[tuple[str, ...]]:
    """The ways to name the parameters of a new lambda. There is one, unless a real fix has others."""
    taken = {each.name for each in ingredients.scope.variables if each.kind != "field"}
    arity = len(function.parameters)
    given = [
        each for each in ingredients.around.extras.names if len(each) == arity and taken.isdisjoint(each)
    ]
    if given:
        return given
    taken |= {each.name for each in ingredients.scope.variables}
    if arity == 1:
        return [(fresh_name(_names_for(ingredients, closed(function.parameters[0])), taken),)]
    return [tuple(fresh_name([chr(ord("a") + at)], taken) for at in range(arity))]


def local_names(ingredients: Ingredients, wish: str) -> list[str]:
    """The ways to name a new local variable. There is one, unless a real fix has others."""
    around = ingredients.around
    given = [each[0] for each in around.extras.names if len(each) == 1]
    return given or [
        fresh_name([wish], {*around.own_words, *(each.name for each in ingredients.scope.variables)})
    ]


def name_after(code: str) -> str:
    """`getTotalPrice` and `UnitPrice` give `price`."""
    return next((word for word in reversed(sub_words(code)) if word.isalpha()), "value")


def fresh_name(wishes: Iterable[str], taken: Container[str]) -> str:
    *_, last = wishes = list(wishes)
    numbered = (f"{last}{number}" for number in count(2))
    return next(
        each for each in chain(wishes, numbered) if each not in taken and f" {each} " not in _KEYWORDS
    )


def _names_for(ingredients: Ingredients, type: Type) -> Iterator[str]:
    """First as the lambdas close by have it, so that their code can be copied."""
    for each in ingredients.around.lambdas:
        variables = [ingredients.snapshot.variable_of(name) for name in lambda_parameters(each)]
        if len(variables) == 1 and variables[0] and variables[0].type is type:
            yield variables[0].name
    if isinstance(type, ClassType) and not type.name.startswith("java.lang."):
        yield name_after(type.simple_name)
    yield "each"
