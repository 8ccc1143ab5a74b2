"""Practice problems for a handout, worked out ahead so that no solution code goes with them."""

from typing import Any

from ..solutions import Solutions


def practice_bank(solutions: Solutions) -> dict[str, Any]:
    return {}
