"""Tells a repeat in fixed memory."""

from array import array

_SLOTS = 1 << 19


class RecentKeys:
    """A key may push out an older one, which then counts as new once more. No new key counts as known."""

    def __init__(self) -> None:
        self._slots = array("Q", [0]) * _SLOTS

    def add(self, key: int) -> bool:
        """Whether this digest is new."""
        is_new = self._slots[key % _SLOTS] != key
        self._slots[key % _SLOTS] = key
        return is_new
