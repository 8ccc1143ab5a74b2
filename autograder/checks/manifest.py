"""All that is public about an assignment, for the grader and the self-check alike."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Literal


@dataclass(frozen=True)
class Tolerance:
    rtol: float = 1e-6
    atol: float = 1e-8


@dataclass(frozen=True)
class ExerciseSpec:
    """One exercise: its stub, its points and the rules of its task."""

    name: str
    kind: Literal["function", "value", "written"]
    """As far as the stub shows it. Which kind of value it is depends on the right answer, which
    may differ between personal papers, so that is recorded in the answer's `Key`."""
    points: float
    tolerance: Tolerance
    decimals: int
    slides: str
    stub: str
    """For a written answer in prose, its question."""
    parameters: list[str]
    hints: list[str]
    may_change_arguments: bool = False
    forbid: list[str] = field(default_factory=list)
    near_miss: float = 0.0
    is_code: bool = False
    """Whether a written answer is code, which a person marks with its output."""
    is_secret: bool = False
    """Whether the self-check tells only if the answer is well-formed."""
    has_extras: bool = False
    """Whether the reference returns a tuple, of which the task asks only for the first part."""
    must_use: dict[str, float] = field(default_factory=dict)
    """The exercises that the answer must call, each with the share of the marks that is for it."""
    title: str = ""
    """This names the exercise to students, if its `name` means nothing to them."""

    @property
    def is_function(self) -> bool:
        """Whether the student writes a `def` or a `class`, which the checks call."""
        return self.kind == "function"

    @property
    def is_value(self) -> bool:
        """Whether the student writes `name = ...`."""
        return self.kind == "value"

    @property
    def is_written(self) -> bool:
        """Whether a person reads the answer and marks it."""
        return self.kind == "written"


@dataclass(frozen=True)
class ScriptLine:
    """One statement of a lesson that was made from a solved notebook."""

    source: str
    changes: list[str]
    """The names that it set or whose objects it changed. For a stub, those that the answer did."""
    reads: list[str] = field(default_factory=list)
    """What it used that its text does not show. See `analysis/slicing.py`."""
    stub_of: str = ""
    """The exercise, if it stands where the answer should."""
    shows: str = ""
    """The exercise that is marked by hand, if this is the call that shows what it does."""


@dataclass(frozen=True)
class Manifest:
    """An assignment, without its solutions. A handout holds a copy."""

    name: str
    title: str
    exercises: dict[str, ExerciseSpec]
    provided: list[str]
    """The source of the code cells that are not answers."""
    prose: list[str]
    datasets: list[str]
    limits: dict[str, Any]
    personal: bool
    beside: list[str] = field(default_factory=list)
    """The modules and data in the lesson's own folder."""
    left_out: list[str] = field(default_factory=list)
    """Exercises that have no points, and so no cell. Their checks are passed over."""
    slides: bool | str = True
    """Whether advice cites slides, or their address with `{slide}` for the number."""
    script: list[ScriptLine] = field(default_factory=list)
    """Only a lesson that was made from a solved notebook has one."""
    too_slow_to_run: list[str] = field(default_factory=list)
    """Code that is marked by hand with the output that the student saved."""

    def without(self, names: Collection[str]) -> "Manifest":
        kept = {name: each for name, each in self.exercises.items() if name not in names}
        return replace(self, exercises=kept, left_out=[*self.left_out, *sorted(names)])

    @property
    def automatic(self) -> list[str]:
        return [name for name, each in self.exercises.items() if not each.is_written]

    @property
    def functions(self) -> list[str]:
        return [name for name, each in self.exercises.items() if each.is_function]

    @property
    def values(self) -> list[str]:
        return [name for name, each in self.exercises.items() if each.is_value]

    @property
    def written(self) -> list[str]:
        return [name for name, each in self.exercises.items() if each.is_written]

    @property
    def files(self) -> list[str]:
        """What lies beside the notebook, in the handout and in a worker."""
        return [f"data/{name}" for name in self.datasets] + self.beside

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Manifest":
        exercises = {
            name: ExerciseSpec(**{**each, "tolerance": Tolerance(**each["tolerance"])})
            for name, each in data["exercises"].items()
        }
        script = [ScriptLine(**each) for each in data["script"]]
        return cls(**{**data, "exercises": exercises, "script": script})
