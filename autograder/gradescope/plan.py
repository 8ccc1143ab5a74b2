"""What the zip tells the container, in place of a course folder."""

from ..config import Config
from ..formats.tasks import Job
from ..records import Record

PLAN, KIT, MODEL = "plan.json", "kit", "model.ipynb"
PUBLIC_SECONDS = 60
"""The public checks carry no marks, so they may not use much of Gradescope's time limit."""


class Plan(Record):
    job: Job
    """Its root is relative to the zip's."""
    config: Config
    """Of one assignment, whose extensions are listed under each `handle` of their students."""


def handle(id_or_email: str) -> str:
    return id_or_email.strip().casefold()
