"""The one exception that users see."""


class UserError(Exception):
    """A job could not be done. The message is one line that names the cause."""


def printable(text: str) -> str:
    """Users' text, without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
