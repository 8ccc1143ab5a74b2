"""The check-writing API, and all that a self-check needs.

Each handout carries a copy of this package as `selfcheck_<name>`. So it imports nothing else from
`autograder`, needs only numpy, pandas, matplotlib, pytest and IPython, and runs on Python 3.10.
The names below are public; the modules are not.
"""

from .algebra.formula import Formula
from .declarations import (
    Choice,
    Matrix,
    Problem,
    Vector,
    Written,
    dataset,
    mistake,
    mistakes,
    personal,
    practice_topic,
    right_answer,
)
from .suite.forms import agrees, part_marks
from .wire.compare import assert_close
from .wire.convert import as_matrix, as_number, as_plot, as_vector, as_word

__all__ = [
    "Choice",
    "Formula",
    "Matrix",
    "Problem",
    "Vector",
    "Written",
    "agrees",
    "as_matrix",
    "as_number",
    "as_plot",
    "as_vector",
    "as_word",
    "assert_close",
    "dataset",
    "mistake",
    "mistakes",
    "part_marks",
    "personal",
    "practice_topic",
    "right_answer",
]
