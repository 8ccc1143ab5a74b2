"""What keeps a mark from being final."""

from ..files import digest
from .base import Record


class Doubt(Record):
    """Something that could change a mark, which is not final until a person has settled it."""

    text: str
    reason: str = ""
    """The part that other students' doubts may share, if the text has more than that."""
    command: str = ""
    """One that shows more."""
    key: str = ""
    """Names this doubt about this work, so that accepting it accepts nothing that comes later.
    A doubt with no key cannot be accepted: the work must be marked, or mended."""
    exercise: str = ""
    """If it is about a hand mark."""

    def __str__(self) -> str:
        return f"{self.text} See: {self.command}" if self.command else self.text

    def about(self, *work: str) -> "Doubt":
        return self.model_copy(update={"key": digest(self.text, *work)[:16]})
