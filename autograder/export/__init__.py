"""Marks and feedback, as files to keep or to upload."""

from .feedback import feedback_zip
from .spreadsheet import own_csv
from .template import fill_template

__all__ = ["feedback_zip", "fill_template", "own_csv"]
