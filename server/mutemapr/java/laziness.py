"""Tables are filled on demand and shared between threads, under one lock.

Java's declarations refer to each other in cycles, so finer locks would deadlock, and the interpreter runs one
thread at a time anyway.
"""

import sys
from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Generic, ParamSpec, TypeVar

from mutemapr.errors import UserError

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Owner = TypeVar("_Owner")

_LOCK = RLock()

# The analyses recurse over the syntax tree, with up to 20 frames for each of the 500 levels that we accept.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 12_000))


def exclusive(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Marks an entry point into the tables."""

    @wraps(function)
    def locked(*arguments: _Parameters.args, **named: _Parameters.kwargs) -> _Result:
        with _LOCK:
            try:
                return function(*arguments, **named)
            except RecursionError:
                raise UserError("The code is nested too deeply to analyse.") from None

    return locked


class lazy(Generic[_Owner, _Result]):
    """`functools.cached_property`, computed under the lock."""

    def __init__(self, compute: Callable[[_Owner], _Result]) -> None:
        self._compute = exclusive(compute)
        self._name = compute.__name__

    def __get__(self, instance: _Owner, owner: type | None = None) -> _Result:
        values = vars(instance)
        with _LOCK:
            if self._name not in values:
                values[self._name] = self._compute(instance)
        result: _Result = values[self._name]
        return result
