"""Wrong answers that are alike, commonest first."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...checks.declarations import Diagnosis
from ...records import Answer, Mark


@dataclass(frozen=True)
class AnswerGroup:
    exercise: str
    key: str
    """The mistake's id, or the repair or behaviour that the answers share."""
    marks: list[Mark]
    """The first has the answer that serves as the example."""

    @property
    def example(self) -> Answer:
        return self.marks[0].exercises[self.exercise]

    @property
    def diagnosis(self) -> Diagnosis:
        return next(each for each in self.example.diagnoses if each.id == self.key)


def mistakes(marks: list[Mark]) -> list[AnswerGroup]:
    """An answer that two mistakes fit counts for both."""
    return _groups(marks, lambda answer: dict.fromkeys(each.id for each in answer.diagnoses))


def unexplained(marks: list[Mark]) -> list[AnswerGroup]:
    """Answers that behave alike stay together, however each is spelt or repaired."""
    answers = [each for mark in marks for each in mark.exercises.values()]
    repairs = {x.behaviour: x.repair.change for x in answers if x.repair and x.behaviour}

    def keys(answer: Answer) -> list[str]:
        own = answer.repair.change if answer.repair else answer.behaviour
        return [] if answer.diagnoses else [repairs.get(answer.behaviour, own)]

    return _groups(marks, keys)


def _groups(marks: list[Mark], keys: Callable[[Answer], Iterable[str]]) -> list[AnswerGroup]:
    members = defaultdict(list)
    for mark in marks:
        for name, answer in mark.exercises.items():
            if answer.state == "failed":
                for key in keys(answer):
                    # Answers whose behaviour is unknown are not known to be alike.
                    members[name, key, "" if key else mark.student].append(mark)
    groups = [
        AnswerGroup(name, key, sorted(alike, key=lambda mark: _clutter(mark.exercises[name])))
        for (name, key, _), alike in members.items()
    ]
    return sorted(groups, key=lambda group: (-len(group.marks), group.exercise, group.key))


def _clutter(answer: Answer) -> tuple[bool, int, int]:
    """The best example is short, and has one thing wrong with it."""
    return not answer.source, len(answer.diagnoses), len(answer.source)
