"""Grading one submission of an nbgrader assignment after another."""

from contextlib import ExitStack
from functools import cached_property

from ...checks.notebook.cells import pictures_in, read_cells
from ...checks.wire.outcome import Failure
from ...course.folder import STAMPS
from ...notebooks import as_json
from ...records import Answer, Result
from ...sandbox.workers import ConfinedWorkers, refusal
from .. import versions
from ..tasks import OUT_OF_TIME, Job, Task, tried
from . import rebuild, score
from .align import Placed, align
from .master import Source, exercise_name
from .run import Ran, Runner

_KERNEL = f"{__package__}.kernel"
_SURROUNDINGS = ("PermissionError", "OSError", "ModuleNotFoundError", "URLError")
"""Errors that may come of what the sandbox or this machine lacks."""


class NbgraderGrader:
    def __init__(self, job: Job) -> None:
        source = Source.model_validate(job.details)
        self._job, self._source = job, source
        self._files = {name: (job.root / name).read_bytes() for name in source.files}
        self._fixed = {n: data for n, data in self._files.items() if n not in source.editable}
        limits = job.manifest.limits
        self._workers = ConfinedWorkers(
            limits,
            self._fixed,
            [job.root],
            job.needs_sandbox,
            libraries=source.libraries,
            program=_KERNEL,
        )
        with ExitStack() as stack:
            stack.callback(self.close)
            self._workers.prove()
            if self._workers.uses_seatbelt:
                self._rehearse()
            stack.pop_all()

    def _rehearse(self) -> None:
        """A profile that allows too little would cost students marks, so the source goes first."""
        for name, error in self._errors_of_the_source.items():
            if name in self._job.manifest.automatic:
                raise refusal(f"the source's own solution fails `{name}` in it: {error}")

    def close(self) -> None:
        self._workers.close()

    def grade(self, task: Task) -> Result:
        return tried(self._grade, task, self._workers)

    def _grade(self, task: Task) -> Result:
        theirs = {name: data for name, data in task.files.items() if not self._is_fixed(name)}
        runner, made = self._runner(theirs), {}
        answers: dict[str, Answer] = {}
        notes, concerns, unanswered, lacked_a_library = [], [], [], False
        for name, master in self._source.notebooks.items():
            file = f"{name}.ipynb"
            if file not in theirs:
                notes.append(f"{file} was not handed in.")
                concerns.append(notes[-1])
                answers |= {exercise_name(name, c): x for c, x in score.not_handed_in(master)}
                continue
            cells = read_cells(file, theirs[file], self._job.manifest.limits["code_kb"])
            placed, restored = align(cells, master)
            ran = runner.run(placed)
            notes += [f"{file}: {note}" for note in restored + _stops(ran)]
            for cell, answer, doubt in score.answers(
                placed, ran, self._source.ignored_stderr, theirs
            ):
                answers[exercise_name(name, cell)] = answer
                concerns += [f"The test `{cell}` of {file} {doubt}"] * bool(doubt)
            unanswered += [exercise_name(name, cell) for cell in score.unanswered(placed)]
            if any(ran[each].error for each in placed if each.role == "test"):
                concerns += _not_theirs(ran) + _of_the_version(file, ran)
                lacked_a_library |= any(
                    x.error[:1] == ("ModuleNotFoundError",) for x in ran.values()
                )
            notebook = rebuild.rebuild(master, placed, ran, pictures_in(theirs[file]))
            made[file] = as_json(notebook).encode()
        concerns += self._failed_by_the_source(answers)
        if runner.seconds <= 0 and any(each.state != "passed" for each in answers.values()):
            concerns.append(OUT_OF_TIME)
        left = {name: data for name, data in (theirs | runner.written).items() if _is_inert(name)}
        return Result(
            student=task.student,
            status="graded",
            fingerprint=task.fingerprint,
            notes=notes[:20],
            attention=list(dict.fromkeys(concerns)),
            unprotected=self._workers.unprotected,
            exercises={name: answers[name] for name in self._job.manifest.exercises},
            unanswered=unanswered,
            lacked_a_library=lacked_a_library,
            files=left | made,
        )

    def _is_fixed(self, name: str) -> bool:
        """The source's file wins, also over a student's file or folder that is in its way."""
        return any(f"{name}/".startswith(f"{x}/") or x.startswith(f"{name}/") for x in self._fixed)

    def _runner(self, files: dict[str, bytes]) -> Runner:
        modules = [name for name in files if name.endswith(".py")]
        seconds = self._job.manifest.limits["submission_seconds"]
        return Runner(self._workers, self._source.cell_seconds, files, modules, seconds)

    def _failed_by_the_source(self, answers: dict[str, Answer]) -> list[str]:
        """Whatever this machine or the sandbox lacks, the lecturer's own solution lacks it too."""
        failed = [name for name, each in answers.items() if each.state == "failed"]
        return [
            f"The source's own solution fails `{name}` here too: {self._errors_of_the_source[name]}"
            for name in failed
            if name in self._errors_of_the_source
        ][:3]

    @cached_property
    def _errors_of_the_source(self) -> dict[str, str]:
        runner, errors = self._runner(self._files), {}
        for name, master in self._source.notebooks.items():
            ran = runner.run([Placed(cell.is_code, cell.model, cell) for cell in master.cells])
            for cell, each in ran.items():
                if cell.master and each.error and each.error[0] != "NotImplementedError":
                    errors[exercise_name(name, cell.master.name)] = ": ".join(each.error[:2])[:200]
        return errors


def _not_theirs(ran: dict[Placed, Ran]) -> list[str]:
    errors = dict.fromkeys(each.error[:2] for each in ran.values() if each.error)
    named = [f"{kind}: {message[:200]}" for kind, message in errors if kind in _SURROUNDINGS]
    cause = "It may have lost marks to something that is missing or not allowed here"
    return [f"{cause}: {'; '.join(named[:3])}"] if named else []


def _of_the_version(file: str, ran: dict[Placed, Ran]) -> list[str]:
    for cell, each in ran.items():
        kind, text, *_ = each.error or ("", "")
        for line in cell.source.split("\n") if kind == "SyntaxError" else [""]:
            if versions.may_be_the_version(error := Failure(kind, text[:200], line=line[:200])):
                return [versions.concern(file, error)]
    return []


def _stops(ran: dict[Placed, Ran]) -> list[str]:
    return [
        f"Code cell {number} was stopped, because {each.error[1]}."
        for number, each in enumerate(ran.values(), 1)
        if each.error[:1] in (("Stopped",), ("CellTimeoutError",))
    ]


def _is_inert(name: str) -> bool:
    """nbgrader would take a notebook for a graded one, and a timestamp for the submission's."""
    return not name.endswith(".ipynb") and name not in STAMPS
