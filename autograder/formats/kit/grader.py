"""Grading one submission after another, with the checks collected once."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from ...checks.analysis.graph import NOTEBOOK
from ...checks.analysis.steps import Cell, steps_of
from ...checks.assess import Assessment, point_to_helpers
from ...checks.explain.errors import MISSING_LIBRARY
from ...checks.judge.leftover import LEFTOVER
from ...checks.judge.submission import Submission
from ...checks.judge.work import Saved
from ...checks.kinds.written import find_written
from ...checks.manifest import ExerciseSpec
from ...checks.notebook.modules import graph_of
from ...checks.notebook.script import Script
from ...checks.slips.finder import Finder
from ...checks.suite.forms import BrokenChecks
from ...checks.verdict import Verdict
from ...files import digest
from ...kit.beside import given_files, libraries_of
from ...kit.built import solved_modules
from ...kit.model import model_answers
from ...kit.proof import build_checker, build_keys, open_suite
from ...kit.solutions import load_solutions
from ...records import Answer, Result
from ...release.placeholders import fill_manifest
from ...sandbox.workers import GUARD, ConfinedWorkers, refusal
from .. import versions
from ..behind import code_behind
from ..nbgrader.run import program
from ..tasks import OUT_OF_TIME, Job, Task, failure, tried
from .by_hand import OUTPUTS, find_code, outputs_of, text_of
from .carry import Carrier


class KitGrader:
    def __init__(
        self,
        job: Job,
        public: bool = False,
        guard: str = GUARD,
        objections: list[str] | None = None,
    ) -> None:
        """With `public`, it judges as the self-check does, so a student may see the result."""
        if public:
            job = replace(job, secret="", costs_once=False)
        manifest = job.manifest
        data, libraries = given_files(job.root, manifest), libraries_of(job.root, manifest)
        with ExitStack() as stack:
            workers = ConfinedWorkers(
                manifest.limits, data, [job.root], job.needs_sandbox, guard, libraries
            )
            self._workers = stack.enter_context(closing(workers))
            self._solutions = load_solutions(job.root, manifest.name, objections).citing(manifest)
            suite = open_suite(self._solutions, manifest, public, objections)
            stack.callback(suite.close)
            self._checker = build_checker(
                manifest, self._solutions, suite, job.secret, job.specimen, objections
            )
            manifest = self._checker.manifest
            self._job = replace(job, manifest=manifest)
            cells = [Cell(True, source, n) for n, source in enumerate(job.model_functions, 1)]
            self._modules = solved_modules(job.root, manifest.name)
            self._model = partial(Submission, cells, manifest, workers, self._modules)
            self._new_kernels = partial(
                ConfinedWorkers,
                manifest.limits,
                data,
                [job.root],
                job.needs_sandbox,
                guard,
                libraries,
                program(),
            )
            self._is_public = public
            self._finder = Finder(self._checker, self._model)
            workers.prove()
            if workers.uses_seatbelt:
                self._rehearse()
            self._stack = stack.pop_all()

    @property
    def unprotected(self) -> list[str]:
        return self._workers.unprotected

    @cached_property
    def _kernels(self) -> ConfinedWorkers:
        """Workers that run whole cells and keep their outputs. Few assignments need them."""
        kernels = self._stack.enter_context(closing(self._new_kernels()))
        kernels.prove()
        return kernels

    def _rehearse(self) -> None:
        """A profile that allows too little would cost students marks, so the model goes first."""
        job = self._job
        sources = model_answers(job.manifest, self._solutions, job.specimen).values()
        cells = [Cell(True, source, number) for number, source in enumerate(sources, 1)]
        result = self.grade(Task("model", cells, job.specimen, files=self._modules))
        if result.status != "graded":
            raise refusal(f"the model answers cannot be graded in it: {' '.join(result.attention)}")
        for name in job.manifest.automatic:
            if (answer := result.exercises[name]).state != "passed":
                raise refusal(
                    f"the model answer to {name} fails in it: {' '.join(answer.messages)}"
                )

    def close(self) -> None:
        self._stack.close()

    def grade(self, task: Task) -> Result:
        return tried(self._grade_unless_broken, task, self._workers)

    def _grade_unless_broken(self, task: Task) -> Result:
        """A check may go wrong only on a result that the reference never gives."""
        try:
            return self._grade(task)
        except BrokenChecks as error:
            problem, (file, line) = error.args
            return failure(task, f"{Path(file).name}, line {line}: {problem}. Mend that check.")

    def _grade(self, task: Task) -> Result:
        job, checker, manifest = self._job, self._checker, self._job.manifest
        if manifest.personal:
            manifest = fill_manifest(manifest, task.numbers)
            keys = build_keys(manifest, self._solutions, job.secret, task.numbers)
            checker = replace(checker, keys=keys)
        with ExitStack() as stack:
            submission = Submission(task.cells, manifest, self._workers, task.files)
            stack.enter_context(submission)
            carrier = Carrier(
                submission, checker, self._solutions, task.numbers, self._model, stack
            )
            blame = carrier.blame if job.costs_once else point_to_helpers
            assessment = Assessment(Saved(submission), checker, self._finder, blame)
            written = find_written(task.cells, manifest)
            verdicts = {name: assessment.verdict(name) for name in manifest.automatic}
            notes, is_out_of_time = submission.notes(), submission.seconds_left <= 0
            doubts = list(_doubts(submission, verdicts))
            lacked_a_library = _lacked_a_library(submission, verdicts)
            if not self._workers.faults:
                verdicts = assessment.with_slips(manifest.automatic)
            code = steps_of(*(cell for cell in task.cells if cell.is_code))
            graph = graph_of(code, {p: x for p, x in task.files.items() if p.endswith(".py")})
            script = Script(manifest)
            given = {step for step in graph.steps[NOTEBOOK] if script.line_of(step.statement)}
            behind = partial(code_behind, graph=graph, files=task.files, not_theirs=given)
            by_hand = find_code(task.cells, manifest)
            written |= {name: None if x is None else text_of(x) for name, x in by_hand.items()}
            answers = {
                name: _written(exercise, written[name], task.cells, behind)
                if exercise.is_written
                else _automatic(exercise, verdicts[name], submission.source(name), behind)
                for name, exercise in manifest.exercises.items()
            }
            concerns = _concerns(submission, answers, job.earlier_names)
            notes = concerns + notes
            concerns += carrier.concerns() + doubts
        outputs = self._outputs(task, by_hand)
        for name, answer in answers.items():
            if any(each.id == MISSING_LIBRARY for each in answer.diagnoses):
                concerns.append(f"`{name}` needs a library that is not installed here.")
        if is_out_of_time and any(each.state != "passed" for each in verdicts.values()):
            concerns.append(OUT_OF_TIME)
        return Result(
            student=task.student,
            status="graded",
            fingerprint=task.fingerprint,
            notes=notes,
            attention=concerns,
            unprotected=self._workers.unprotected,
            exercises=answers,
            lacked_a_library=lacked_a_library,
            files={OUTPUTS: json.dumps(outputs).encode()} if outputs else {},
        )

    def _outputs(self, task: Task, by_hand: dict[str, list[Cell] | None]) -> dict[str, Any]:
        """Of the code that a person marks. No mark waits on them: the student saved their own."""
        manifest = self._job.manifest
        quick = {
            x: cells for x, cells in by_hand.items() if cells and x not in manifest.too_slow_to_run
        }
        if not quick or self._is_public:
            return {}
        self._kernels.recover()
        return outputs_of(quick, task.cells, manifest, self._kernels, task.files)


def _doubts(submission: Submission, verdicts: dict[str, Verdict]) -> Iterator[str]:
    """Lost marks that may not be the student's fault."""
    for name in (name for name, verdict in verdicts.items() if verdict.state != "passed"):
        if name in submission.doubts:
            yield submission.doubts[name]
        if what := submission.denied(name):
            yield f"`{name}` may have lost marks to what is not allowed here: {what}"
        for error in islice(filter(versions.may_be_the_version, submission.errors(name)), 1):
            yield versions.concern(name, error)


def _lacked_a_library(submission: Submission, verdicts: dict[str, Verdict]) -> bool:
    """Whether an answer that lost marks met a module that is not installed."""
    return any(
        any(error.family == "ModuleNotFoundError" for error in submission.errors(name))
        or any(each.id == MISSING_LIBRARY for each in verdict.diagnoses)
        for name, verdict in verdicts.items()
        if verdict.state != "passed"
    )


def _automatic(
    exercise: ExerciseSpec, verdict: Verdict, source: str, behind: Callable[[str], str]
) -> Answer:
    partial = round(exercise.points * verdict.fraction, 2)
    return Answer(
        state=verdict.state,
        score=exercise.points if verdict.state == "passed" else partial,
        max_score=exercise.points,
        diagnoses=verdict.diagnoses,
        messages=verdict.messages,
        checks=verdict.checks,
        source=source,
        uses=behind(source),
        behaviour=verdict.behaviour,
        value=verdict.value,
        slips=verdict.slips,
        example=verdict.example.code if verdict.example else "",
        repair=verdict.repair,
    )


def _written(
    exercise: ExerciseSpec, text: str | None, cells: list[Cell], behind: Callable[[str], str]
) -> Answer:
    lost = ["No answer was found in its place. The marker can read the whole file."]
    return Answer(
        state="written",
        score=None,
        max_score=exercise.points,
        source=text or "",
        messages=lost if text is None else [],
        behaviour=digest(*(each.source for each in cells)) if text is None else "",
        is_code=exercise.is_code,
        uses=behind(text) if text and exercise.is_code else "",
    )


def _concerns(
    submission: Submission, answers: dict[str, Answer], earlier_names: list[str]
) -> list[str]:
    if (other := submission.other_assignment()) and other not in earlier_names:
        return [f"This is the notebook of another assignment, {other}."]
    if any(x.state in ("passed", "failed") or LEFTOVER in x.messages for x in answers.values()):
        return []
    steps = steps_of(*(cell for cell in submission.cells if cell.is_code))
    is_recognised = any(step.binds & answers.keys() for step in [*steps, *submission.program.steps])
    if submission.manifest.script or not submission.manifest.automatic:
        is_recognised |= any(x.state == "written" and not x.messages for x in answers.values())
    if not is_recognised:
        return ["It defines none of this assignment's names. Is it another assignment's file?"]
    if any(each.source for each in answers.values() if each.state == "written"):
        return []
    return ["This is the untouched handout: nothing is attempted. Was the notebook saved?"]
