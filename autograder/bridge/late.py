"""A course's own late plugin, asked as nbgrader asks it."""

import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader.preprocessors import AssignLatePenalties

from ..errors import UserError

Plugin = Callable[[str, float, float], float]
"""From a student, a notebook's score and the seconds late, to that notebook's penalty."""


def late_plugin(config: Any, folder: Path) -> Plugin:
    sys.path.append(str(folder))  # where nbgrader's manual says to keep the plugin
    try:
        step = AssignLatePenalties(config=config, log=logging.Logger(__name__, logging.CRITICAL))
        step.init_plugin()
    except Exception as error:
        raise UserError(f"The course's late plugin cannot be loaded: {error}") from None
    finally:
        sys.path.remove(str(folder))

    def penalty(student: str, score: float, seconds: float) -> float:
        try:
            asked = step.plugin_inst.late_submission_penalty(student, score, seconds)
            return max(0.0, min(float(asked or 0), score))
        except Exception as error:
            raise UserError(f"The course's late plugin failed on {student}: {error!r}") from None

    return penalty
