"""Features are short strings, "namespace:value". A node, a hole or an action is a bag of them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mutemapr.java.types.kinds import ArrayType, ClassType, Type
from mutemapr.rules.nearby import sub_words

Bag = tuple[str, ...]
Ids = NDArray[np.int64]

PADDING = 0
MAX_WORDS = 4


def encode(bags: Sequence[Bag], ids: Mapping[str, int]) -> Ids:
    """One row of ids a bag, padded to the longest bag."""
    sizes = np.fromiter(map(len, bags), np.int64)
    rows = np.full((len(bags), sizes.max(initial=1)), PADDING, np.int64)
    rows[np.arange(rows.shape[1]) < sizes[:, None]] = np.fromiter(
        map(ids.__getitem__, chain(*bags)), np.int64
    )
    return rows


def bucket(count: int) -> int:
    """Exact up to 2, then ever coarser. Keeps the sign."""
    size = abs(count)
    level = size if size < 3 else min((size - 1).bit_length() + 1, 8)
    return level if count > 0 else -level


@lru_cache(maxsize=1 << 15)
def name_features(name: str) -> Bag:
    if not name:
        return ()
    if '"' in name:  # What a string says is nobody's business, so it can never reach a vocabulary.
        return (f"string:{bucket(len(name) - 2)}",)
    shape = "constant" if name.isupper() else "capital" if name[0].isupper() else "plain"
    parts = sub_words(name)
    kept = parts if len(parts) <= MAX_WORDS else parts[:1] + parts[1 - MAX_WORDS :]
    return (f"name:{name}", f"shape:{shape}", *(f"word:{word}" for word in kept))


@lru_cache(maxsize=1 << 13)
def type_features(type_: Type) -> Bag:
    if isinstance(type_, ArrayType):
        return ("sort:array", *type_features(type_.element)[-1:])
    if isinstance(type_, ClassType):
        return ("sort:class", "type:" + "".join(sub_words(type_.name.rpartition(".")[2])[-1:]))
    return (f"sort:{type(type_).__name__}", f"type:{type_}")


@lru_cache(maxsize=1 << 16)
def likeness(name: str, other: str) -> str:
    """How two names relate, as one of a few dozen values. A wrong name is often much like the right one."""
    if name == other:
        return "same"
    mine, theirs = sub_words(name), sub_words(other)
    shared = len(set(mine) & set(theirs))
    if not shared:
        return "short" if len(name) < 3 and len(other) < 3 else "none"
    ends = "first" * (mine[0] == theirs[0]) + "last" * (mine[-1] == theirs[-1])
    return f"{min(len(set(mine)) - shared, 2)}{min(len(set(theirs)) - shared, 2)}{ends}"
