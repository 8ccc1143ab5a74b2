"""Building a checker from an assignment's solutions, which proves its checks on the reference."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from types import ModuleType
from typing import Any

from ..checks.explain.evidence import Evidence, Mistakes, are_live
from ..checks.judge.checker import Checker
from ..checks.kinds.key import Key
from ..checks.kinds.registry import describe_kinds
from ..checks.kinds.typed import as_given, make_key
from ..checks.manifest import Manifest
from ..checks.suite.forms import BrokenChecks
from ..checks.suite.run import CheckRun, Suite
from ..checks.wire.compare import WrongForm
from ..checks.wire.outcome import Namespace, Outcome
from ..checks.wire.view import StudentFailed
from ..errors import UserError, object_to
from .folder import explain, place_in
from .solutions import Solutions, authors_code


def open_suite(
    solutions: Solutions,
    manifest: Manifest,
    is_public: bool = False,
    objections: list[str] | None = None,
) -> Suite:
    """The public checks, or those that give marks."""
    problems: list[str] = []
    modules: list[ModuleType] = []
    loaders: list[Callable[[], ModuleType | None]] = [solutions.public_checks]
    if solutions.has("test_hidden") and not is_public:
        loaders.append(partial(solutions.module, "test_hidden"))
    for load in loaders:
        try:
            modules += filter(None, [load()])
        except UserError as error:
            problems.append(str(error))
    reference = None if is_public and manifest.personal else Namespace(solutions.reference)
    suite = Suite(modules, manifest, reference, is_whole=not problems)
    problems += [_at(solutions, place, problem) for place, problem in suite.problems]
    if problems and objections is None:
        suite.close()
    object_to(problems, objections)
    for name, items in list(suite.checks.items()) if not is_public else []:
        # Public checks give the marks of a function that has no hidden one. `agrees` always does.
        hidden = [each for each in items if each.path.name != "test_public.py"]
        if hidden or manifest.personal or name in manifest.values:
            both = [each for each in items if "from_the_reference" in each.fixturenames]
            suite.checks[name] = [each for each in items if each in hidden + both]
    return suite


def _at(solutions: Solutions, place: tuple[str, int], problem: str) -> str:
    where = place_in(solutions.root, *place) if place[0] else solutions.assignment
    return f"{where}: {problem}"


def build_checker(
    manifest: Manifest,
    solutions: Solutions,
    suite: Suite,
    secret: str,
    numbers: Mapping[str, Any],
    objections: list[str] | None = None,
) -> Checker:
    """Refuses unless the reference passes every check, so a broken check never costs a student.

    With `objections`, it adds to them instead, and leaves the exercises at fault out.
    """
    answers, proofs, keys, problems = Namespace(dict(solutions.reference)), {}, {}, []
    for name in manifest.values:
        try:
            with authors_code(solutions.root):
                answers.names[name] = as_given(solutions.answer(name, numbers))
                keys[name] = _key(manifest, solutions, name, numbers)
        except UserError as error:
            problems.append(str(error))
    for name in manifest.automatic:
        if name in keys or manifest.exercises[name].is_function:
            runs, faults = _prove(manifest, solutions, suite, name, answers, secret)
            problems += faults
            if not faults and (runs or name in keys):
                proofs[name] = runs
    object_to(list(dict.fromkeys(problems)), objections)
    manifest = manifest.without(set(manifest.automatic) - proofs.keys())

    @cache
    def evidence(name: str) -> Evidence:
        objects = sorted({label for run in proofs[name] for label in run.found})
        if name in keys:
            return Evidence(objects)
        made = (call for run in proofs[name] for called, call in run.calls if called == name)
        calls = [] if are_live(objects) else list(dict.fromkeys(made))

        def outcomes(function: Any) -> list[Outcome]:
            theirs = Namespace(answers.names | {name: function})
            if are_live(objects):
                return [run.last for run in suite.run(name, theirs, secret, objects)]
            return [theirs.call(name, call) for call in calls]

        def mistakes() -> Mistakes:
            return [(x.diagnosis, outcomes(x.function)) for x in solutions.mistakes_of(name)]

        return Evidence(objects, calls, outcomes(answers.names[name]), mistakes)

    return Checker(manifest, suite, secret, evidence, {n: keys[n] for n in keys if n in proofs})


def _prove(
    manifest: Manifest,
    solutions: Solutions,
    suite: Suite,
    name: str,
    answers: Namespace,
    secret: str,
) -> tuple[list[CheckRun], list[str]]:
    if manifest.exercises[name].is_function and not suite.covers(name):
        return [], [
            f"{solutions.place('reference', name)}: {name} needs a check in exercises/"
            f'{manifest.name}/test_public.py, such as: test_{name} = agrees("{name}", ...)'
        ] * suite.is_whole
    try:
        runs = suite.run(name, answers, secret, None)
    except BrokenChecks as error:
        return [], [_at(solutions, error.args[1], error.args[0])]
    first = {run.place: run for run in reversed(runs) if run.error}
    return runs, [
        _at(solutions, place, f"the reference's {name} fails the check {run.label!r}: ")
        + (
            run.message
            if isinstance(run.error, StudentFailed)
            else explain(run.error, solutions.root)
        )
        for place, run in sorted(first.items())
        if run.error
    ]


def build_keys(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> dict[str, Key]:
    with authors_code(solutions.root):
        return {name: _key(manifest, solutions, name, numbers) for name in manifest.values}


def _key(manifest: Manifest, solutions: Solutions, name: str, known: Mapping[str, Any]) -> Key:
    mistakes = [
        (each.diagnosis, solutions.evaluate(each.function, known))
        for each in solutions.mistakes_of(name)
    ]
    right, decimals = solutions.answer(name, known), manifest.exercises[name].decimals
    try:
        return make_key(name, right, decimals, mistakes)
    except WrongForm:
        raise UserError(
            f"{solutions.place('reference', name)}: {name} and its mistakes are typed answers, so "
            f"each must be {describe_kinds()}."
        ) from None
