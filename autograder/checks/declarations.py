"""What an author declares in `solutions/`."""

import inspect
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from numpy import ndarray
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[Any]
Vector: TypeAlias = NDArray[Any]
Function: TypeAlias = Callable[..., Any]


@dataclass(frozen=True)
class Diagnosis:
    """A named cause of a wrong answer."""

    id: str
    advice: str
    slide: int | None = None

    def __str__(self) -> str:
        return self.advice + (f" (slide {self.slide})" if self.slide else "")


@dataclass(frozen=True)
class Mistake:
    exercise: str
    diagnosis: Diagnosis
    function: Function


@dataclass(frozen=True)
class Mistakes:
    exercise: str
    slide: int | None
    members: type


@dataclass(frozen=True)
class RightAnswer:
    exercise: str
    function: Function


@dataclass(frozen=True)
class Personal:
    function: Callable[[random.Random], dict[str, Any]]


@dataclass(frozen=True)
class Written:
    """The model answer to a written question, and how to mark it."""

    answer: str
    guide: str = ""
    """For markers alone."""
    rubric: Sequence[tuple[float, str]] = ()
    """Each item's points, and the comment that a student who gets it will read."""


class Choice:
    """The right option of a multiple-choice question, or a list of all that apply.

    `among` lists the options. If each is one character, it may be a text such as "abcd".
    """

    def __init__(self, right: Any, among: Sequence[Any]) -> None:
        self.among = [str(each) for each in among]
        self.is_all_that_apply = isinstance(right, list | tuple | set | ndarray)
        given = [str(each) for each in (right if self.is_all_that_apply else [right])]
        self.picks = [option for option in self.among if option in given]
        """The right options, in the order of `among`."""
        if len({each.casefold().strip() for each in self.among} - {""}) < max(len(self.among), 2):
            raise ValueError(f"among={among!r} needs two or more options, all different")
        if not given or set(given) - set(self.among):
            raise ValueError(f"{right!r} must be one of among={among!r}, or a list of some")

    def __repr__(self) -> str:
        right = self.picks if self.is_all_that_apply else self.picks[0]
        return f"Choice({right!r}, among={self.among!r})"


@dataclass(frozen=True)
class Problem:
    """A practice problem. The question and the working are Markdown."""

    question: str
    answer: Any
    working: str
    mistakes: dict[str, Any] = field(default_factory=dict)
    """Each piece of advice, with the wrong answer that calls for it."""
    decimals: int = 2


@dataclass(frozen=True)
class Topic:
    function: Callable[[random.Random], Problem]


def mistake(exercise: str, slide: int | None = None) -> Callable[[Function], Mistake]:
    """Declare a wrong answer. Its docstring is the advice."""

    def declare(function: Function) -> Mistake:
        advice = " ".join((inspect.getdoc(function) or "").split())
        name = function.__name__.removeprefix(f"{exercise}_")
        return Mistake(exercise, Diagnosis(name, advice, slide), function)

    return declare


def mistakes(exercise: str, slide: int | None = None) -> Callable[[type], Any]:
    """Declare each member of a class a wrong answer. The text that follows it is the advice."""
    return lambda members: Mistakes(exercise, slide, members)


def right_answer(exercise: str) -> Callable[[Function], RightAnswer]:
    """Declare another way to be right, which the checks must accept."""
    return lambda function: RightAnswer(exercise, function)


def personal(function: Callable[[random.Random], dict[str, Any]]) -> Personal:
    """Declare a generator of each student's own numbers."""
    return Personal(function)


def practice_topic(function: Callable[[random.Random], Problem]) -> Topic:
    """Declare a generator of practice problems. Its docstring describes the topic."""
    return Topic(function)


DATASET_EVENT = "autograder.dataset"
"""Tells `release` of a data set, which a library may open in a way that Python does not see."""


def dataset(module_file: str, name: str) -> Path:
    """The path of a data set, from a module in `solutions/<assignment>/`."""
    if Path(module_file).name == "test_public.py":
        raise ValueError("a handout has no datasets/, so a public check must hold its own data")
    folder = Path(module_file).parent
    beside_the_lesson = folder.parents[1] / "exercises" / folder.name / name
    path = (
        beside_the_lesson if beside_the_lesson.is_file() else folder.parents[1] / "datasets" / name
    )
    sys.audit(DATASET_EVENT, path)
    return path
