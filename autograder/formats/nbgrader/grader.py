"""Grading one submission of an nbgrader assignment after another."""

from contextlib import ExitStack
from functools import cached_property
from pathlib import PurePosixPath

from ...checks.notebook.cells import pictures_in, read_cells
from ...course.folder import STAMPS
from ...notebooks import as_json
from ...records import Answer, Result
from ...sandbox.workers import ConfinedWorkers, refusal
from ..tasks import OUT_OF_TIME, Job, Task, tried
from . import rebuild, score
from .align import Placed, align
from .concerns import concerns
from .master import Source, exercise_name
from .run import Ran, Runner, program


class NbgraderGrader:
    def __init__(self, job: Job) -> None:
        source = Source.model_validate(job.details)
        self._job, self._source, self._folder = job, source, job.manifest.name
        shared = set(source.shared)
        copied = {n: job.root / n for n in source.files if source.is_fixed(n) and n not in shared}
        self._workers = workers = ConfinedWorkers(
            job.manifest.limits,
            {f"{self._folder}/{name}": path.read_bytes() for name, path in copied.items()},
            [job.root],
            job.needs_sandbox,
            libraries=source.libraries,
            program=program(self._folder, source.kernel_arguments),
        )
        with ExitStack() as stack:
            stack.callback(self.close)
            workers.prove()
            paths = {f"{self._folder}/{name}": job.root / name for name in source.shared}
            if workers.is_guarded:
                workers.shared = paths
            else:  # nothing would keep one student's code from changing what the next one reads
                workers.files |= {name: path.read_bytes() for name, path in paths.items()}
            if workers.uses_seatbelt:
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
        theirs, made = task.files, {}
        runner = self._runner(theirs)
        answers: dict[str, Answer] = {}
        notes, doubts, unanswered, lacked_a_library = [], [], [], False
        everything: dict[Placed, Ran] = {}
        for name, master in self._source.notebooks.items():
            file = f"{name}.ipynb"
            if file not in theirs:
                notes.append(f"{file} was not handed in.")
                doubts.append(notes[-1])
                answers |= {exercise_name(name, c): x for c, x in score.not_handed_in(master)}
                continue
            cells = read_cells(file, theirs[file], self._job.manifest.limits["code_kb"])
            placed, restored = align(cells, master)
            ran, lost = runner.run(placed), []
            everything |= ran
            notes += [f"{file}: {note}" for note in restored + _stops(ran)]
            for cell, answer, doubt in score.answers(
                placed, ran, self._source.ignored_stderr, theirs
            ):
                answers[exercise_name(name, cell.name)] = answer
                doubts += [f"The test `{cell.name}` of {file} {doubt}"] * bool(doubt)
                lost += [cell] * (answer.state == "failed")
            unanswered += [exercise_name(name, cell) for cell in score.unanswered(placed)]
            doubts += concerns(file, everything, lost)
            if any(ran[each].error for each in placed if each.role == "test"):
                lacked_a_library |= any(
                    x.error[:1] == ("ModuleNotFoundError",) for x in ran.values()
                )
            notebook = rebuild.rebuild(master, placed, ran, pictures_in(theirs[file]))
            made[file] = as_json(notebook).encode()
        doubts += self._failed_by_the_source(answers)
        if runner.seconds <= 0 and any(each.state != "passed" for each in answers.values()):
            doubts.append(OUT_OF_TIME)
        left = {name: data for name, data in (theirs | runner.written).items() if _is_inert(name)}
        return Result(
            student=task.student,
            status="graded",
            fingerprint=task.fingerprint,
            notes=notes[:20],
            attention=list(dict.fromkeys(doubts)),
            unprotected=self._workers.unprotected,
            exercises={name: answers[name] for name in self._job.manifest.exercises},
            unanswered=unanswered,
            lacked_a_library=lacked_a_library,
            files=left | made,
        )

    def _runner(self, files: dict[str, bytes]) -> Runner:
        source, seconds = self._source, self._job.manifest.limits["submission_seconds"]
        return Runner(
            self._workers, source.cell_seconds, files, seconds, self._folder, source.skip_tag
        )

    def _failed_by_the_source(self, answers: dict[str, Answer]) -> list[str]:
        """Whatever this machine or the sandbox lacks, the lecturer's own solution lacks it too."""
        failed = [name for name, each in answers.items() if each.state == "failed"]
        if not (both := [name for name in failed if name in self._errors_of_the_source]):
            return []
        error = self._errors_of_the_source[both[0]].rstrip(".")
        others = f" It also fails `{'`, `'.join(both[1:])}`." * (len(both) > 1)
        return [f"The source's own solution fails `{both[0]}` here too: {error}.{others}"]

    @cached_property
    def _errors_of_the_source(self) -> dict[str, str]:
        source, root, errors = self._source, self._job.root, {}
        runner = self._runner(
            {x: (root / x).read_bytes() for x in source.files if not source.is_fixed(x)}
        )
        for name, master in source.notebooks.items():
            cells = [
                Placed(x.is_code, x.text if x.role == "test" else x.model, x, tags=x.tags)
                for x in master.cells
            ]
            for cell, each in runner.run(cells).items():
                said = score.complaint(each, source.ignored_stderr)
                error = ": ".join(filter(None, each.error[:2])) or (said[1].strip() if said else "")
                if error and not error.startswith("NotImplementedError"):
                    errors[exercise_name(name, cell.name)] = error[:200]
        return errors


def _stops(ran: dict[Placed, Ran]) -> list[str]:
    return [
        f"Code cell {number} was stopped, because {each.error[1]}."
        for number, each in enumerate(ran.values(), 1)
        if each.was_stopped
    ]


def _is_inert(name: str) -> bool:
    """Return whether a file can be left in `autograded/`.

    nbgrader would take a notebook for a graded one, and a timestamp for the submission's. Git and
    editors may run what they find in hidden files.
    """
    is_hidden = any(part.startswith(".") for part in PurePosixPath(name).parts)
    return not (name.endswith(".ipynb") or name in STAMPS or is_hidden)
