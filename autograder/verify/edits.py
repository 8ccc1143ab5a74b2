"""The wrong answers that the hidden checks let through, among small edits of the reference."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice

from ..checks.analysis.steps import Cell, steps_of
from ..checks.judge.checker import Checker
from ..checks.judge.submission import Submission
from ..checks.judge.work import Saved
from ..checks.manifest import Manifest
from ..checks.slips.checked import passing_edits
from ..checks.slips.edits.code import Setting
from ..checks.slips.excerpt import Excerpt, definitions
from ..checks.slips.target import Target
from ..checks.wire.compare import alike
from ..checks.wire.outcome import Answers, Namespace
from ..checks.worker.channel import weight
from ..kit.beside import given_files, libraries_of
from ..kit.built import solved_modules
from ..kit.model import model_answers
from ..kit.numbers import draw_numbers
from ..kit.proof import build_checker, open_suite
from ..kit.solutions import Solutions
from ..release.placeholders import fill_manifest
from ..sandbox.workers import GUARD, ConfinedWorkers

_EDITS, _COSTLY_EDITS, _SECRETS, _SHOWN = 200, 30, 3, 3


def let_through(
    manifest: Manifest, solutions: Solutions, step_done: Callable[[], None]
) -> Iterator[str]:
    """Each edit that gets full marks with other results. `step_done` is called for each function.

    Other results may be right too, if the checks ask only for some property of them. An edit may
    loop or fill the memory, so the edits run in workers, under the limits.
    """
    root, numbers = solutions.root, draw_numbers(manifest, solutions, "verify", "a student")
    model, plain = model_answers(manifest, solutions, numbers), replace(solutions, mistakes=[])
    sources = solutions.lab.reference if solutions.lab else model.values()
    cells = [Cell(True, source, number) for number, source in enumerate(sources, 1)]
    modules = solved_modules(root, manifest.name)
    given, libraries = given_files(root, manifest), libraries_of(root, manifest)
    with (
        closing(
            ConfinedWorkers(manifest.limits, given, [root], False, GUARD, libraries)
        ) as workers,
        closing(open_suite(solutions, manifest)) as suite,
        closing(open_suite(solutions, manifest, is_public=True)) as public_suite,
    ):
        secrets = [f"verify {number}" for number in range(_SECRETS)]
        hidden = [build_checker(manifest, plain, suite, each, numbers) for each in secrets]
        public = build_checker(manifest, plain, public_suite, "", numbers)
        for name in manifest.functions:
            with Submission(
                cells, fill_manifest(manifest, numbers), workers, modules
            ) as submission:
                submission.answers.room[name] = 4 * weight(hidden[0].evidence(name).results)
                yield from _survivors(
                    name, model[name], Saved(submission), solutions, hidden, public
                )
            step_done()


def _survivors(
    name: str, model: str, work: Saved, solutions: Solutions, hidden: list[Checker], public: Checker
) -> Iterator[str]:
    checker = hidden[0]
    steps = steps_of(Cell(True, model, 0))
    excerpt = Excerpt.of(name, definitions(steps), checker.manifest.exercises)
    if excerpt is None or checker.evidence(name).is_random:
        return
    target = Target(checker, checker.manifest.exercises[name])
    setting = Setting(
        frozenset(name for step in work.steps for name in step.binds),
        is_numerical=target.is_numerical(model),
    )
    order = list(range(len(checker.run(name, Namespace(solutions.reference)))))

    is_made = bool(solutions.lab and solutions.lab.findings[name].sample)

    def differs(source: str) -> bool:
        for other in [*hidden, public]:
            with work.edited(source) as answers:
                if _differs(name, answers, other, is_made):
                    return True
        return False

    most = _COSTLY_EDITS if any(probe.is_costly for probe in target.probes) else _EDITS
    survivors = passing_edits(work, checker, name, order, "", excerpt.source, setting, most)
    for version in islice((each for each in survivors if differs(each.source)), _SHOWN):
        edits = excerpt.repair(version).edits
        was, now = (
            "; ".join(filter(None, (getattr(x, side).strip() for x in edits)))
            for side in ("was", "now")
        )
        with work.edited(version.source) as answers:
            is_wrong = any(run.error for run in public.run(name, answers))
        change = (
            f"`{now}` for `{was}`" if was and now else f"`{now}` added" if now else f"no `{was}`"
        )
        why = "fails the public checks" if is_wrong else "gives other results"
        text = f"{solutions.place('reference', name)}: {name} with {change} {why}"
        advice = "Add a test that calls it on an input" if is_made else "Add a hidden check"
        yield f"{text}, and gets full marks. {advice} that tells them apart."


def _differs(name: str, answers: Answers, checker: Checker, is_made: bool) -> bool:
    """Checks that were made from a notebook allow other signs and draws, so only they can say."""
    evidence, tolerance = checker.evidence(name), checker.manifest.exercises[name].tolerance
    if evidence.is_live or is_made:
        return any(run.error for run in checker.run(name, answers))
    for call, right in zip(evidence.calls, evidence.expected):
        outcome = answers.call(name, call)
        outcome = (
            outcome.without_extras() if checker.manifest.exercises[name].has_extras else outcome
        )
        ours, theirs = (each.error and each.error.kind for each in (outcome, right))
        if ours == "Spent":  # the limit on its lines says nothing of its results
            return False
        if ours != theirs or not (ours or alike(outcome.value, right.value, tolerance)):
            return True
    return False
