"""The one kind of error that users are shown."""

from collections.abc import Sequence


class UserError(Exception):
    """Something that the user can fix. The message names the cause and the remedy."""


class CompileError(UserError):
    def __init__(self, message: str, errors: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.errors = tuple(errors)
