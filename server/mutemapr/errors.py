"""The one kind of error that users are shown."""


class UserError(Exception):
    """Something that the user can fix. The message names the cause and the remedy."""
