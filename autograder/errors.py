"""The one exception that users see."""


class UserError(Exception):
    """A job could not be done. The message is one line that names the cause."""
