"""What is known of a student's work: as received, as graded, and as finally marked.

A `Log` is never rewritten, only added to. `Receipt`, `Result` and `Mark` are worked out from it.
"""

from .attempts import (
    GIVEN,
    STAFF_COPY,
    Attempt,
    Chosen,
    Delivery,
    Log,
    Origin,
    Original,
    Receipt,
    Submitted,
)
from .base import Record
from .doubts import Doubt
from .marks import Answer, Mark, MarkedAnswer, Move, Result, RubricItem, Status, Waits

__all__ = [
    "Answer",
    "Attempt",
    "Chosen",
    "Delivery",
    "Doubt",
    "GIVEN",
    "Log",
    "Mark",
    "MarkedAnswer",
    "Move",
    "Origin",
    "Original",
    "Receipt",
    "Record",
    "Result",
    "RubricItem",
    "STAFF_COPY",
    "Status",
    "Submitted",
    "Waits",
]
