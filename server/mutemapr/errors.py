"""The one kind of error that users are shown."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause and the remedy."""
