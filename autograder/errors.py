"""The one exception that users see."""


class UserError(Exception):
    """A job could not be done. The message is one line that names the cause."""


def printable(text: str) -> str:
    """Users' text, without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def object_to(problems: list[str], objections: list[str] | None) -> None:
    """Refuse at the first problem, unless the caller is collecting them all."""
    if objections is not None:
        objections += problems
    elif problems:
        more = f" `autograder verify` lists {len(problems) - 1} more." * (len(problems) > 1)
        raise UserError(problems[0] + more)
