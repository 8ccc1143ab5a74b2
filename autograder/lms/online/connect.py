"""Opens the LMS that the settings name."""

from ...config import Canvas, Moodle
from .base import Site
from .canvas import CanvasSite
from .moodle import MoodleSite


def connect(settings: Canvas | Moodle) -> Site:
    return CanvasSite(settings) if isinstance(settings, Canvas) else MoodleSite(settings)
