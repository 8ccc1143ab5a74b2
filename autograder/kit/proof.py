"""Building a checker from an assignment's solutions, which proves its checks on the reference."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks.algebra.tree import BadFormula
from ..checks.declarations import Function
from ..checks.explain.evidence import Evidence, Examples, Mistakes, are_live
from ..checks.judge.checker import Checker
from ..checks.kinds.key import Key
from ..checks.kinds.registry import describe_kinds
from ..checks.kinds.typed import as_given, is_guessable, make_key, needs_checks
from ..checks.manifest import Manifest
from ..checks.notebook.cells import read_text
from ..checks.suite.forms import BrokenChecks
from ..checks.suite.run import CheckRun, Suite
from ..checks.wire.convert import WrongForm
from ..checks.wire.outcome import Namespace, Outcome
from ..checks.wire.view import StudentFailed
from ..errors import UserError, object_to
from ..files import digest
from .examples import ExampleMaker
from .folder import explain, place_in
from .solutions import Solutions, authors_code

_RERUNS = 8
"""Even a tossed coin seldom comes down the same way so many times."""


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
        # Public checks mark a function or an object that has no hidden one. `agrees` always does.
        hidden = [each for each in items if each.path.name != "test_public.py"]
        if (
            hidden
            or manifest.personal
            or (name in manifest.values and not solutions.is_object(name))
        ):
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
                key = _key(manifest, solutions, name, secret, numbers)
            is_unchecked = needs_checks(key) and not suite.covers(name)
            if is_unchecked and secret and suite.is_whole:
                raise _of_no_kind(solutions, name)
            is_secret = manifest.personal or manifest.exercises[name].is_secret
            is_hidden = is_secret or is_guessable(key) or is_unchecked
            keys[name] = key.forms_only() if is_hidden and not secret else key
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
    source = read_text(Path(answers.names["__file__"]).read_bytes())

    @cache
    def evidence(name: str) -> Evidence:
        objects = sorted({label for run in proofs[name] for label in run.found})

        def examples() -> Examples:
            details = suite, answers, evidence(name), proofs[name], not secret, source
            return ExampleMaker(manifest.exercises[name], *details).examples()

        if name in keys and not needs_checks(keys[name]):
            return Evidence(objects, make_examples=examples)
        objects += ["an object's checks"] * (name in keys)  # which cannot be replayed as calls
        made = (call for run in proofs[name] for called, call in run.calls if called == name)
        calls = [] if are_live(objects) else list(dict.fromkeys(made))

        def outcomes(function: Any) -> list[Outcome]:
            theirs = Namespace(answers.names | {name: function})
            if are_live(objects):
                found = [run.last for run in suite.run(name, theirs, secret, objects)]
            else:
                found = [theirs.call(name, call) for call in calls]
            return [x.without_extras() if manifest.exercises[name].has_extras else x for x in found]

        def wrong(function: Function) -> Any:
            return solutions.catalogued(name, function, numbers) if name in keys else function

        def mistakes() -> Mistakes:
            return [(x.diagnosis, outcomes(wrong(x.function))) for x in solutions.mistakes_of(name)]

        return Evidence(objects, calls, outcomes(answers.names[name]), mistakes, examples)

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
    failed = next((position for position, run in enumerate(runs) if run.error), None)
    if failed is not None and _is_random(suite, name, failed, answers, secret):
        return runs, [
            _at(solutions, runs[failed].place, f"the reference's {name} draws random numbers, ")
            + "so it gives other results each time. Check it with agrees(..., random=True)."
        ]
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


def _is_random(suite: Suite, name: str, position: int, answers: Namespace, secret: str) -> bool:
    """Whether a check that the reference has failed sees other results when it is run again."""
    runs = [suite.run_one(name, position, answers, secret, None) for _ in range(_RERUNS)]
    calls = {str([(x, call) for x, call in run.calls if '"ref":' not in call][:1]) for run in runs}
    return len(calls) == 1 and len({str(run.last.encoded) for run in runs}) > 1


def build_keys(
    manifest: Manifest, solutions: Solutions, secret: str, numbers: Mapping[str, Any]
) -> dict[str, Key]:
    with authors_code(solutions.root):
        return {name: _key(manifest, solutions, name, secret, numbers) for name in manifest.values}


def _key(
    manifest: Manifest, solutions: Solutions, name: str, secret: str, known: Mapping[str, Any]
) -> Key:
    """The secret picks the points at which a formula is tried."""
    mistakes = [
        (each.diagnosis, solutions.evaluate(each.function, known))
        for each in solutions.mistakes_of(name)
        if not solutions.is_object(name)
    ]
    right, decimals = solutions.answer(name, known), manifest.exercises[name].decimals
    try:
        key = make_key(digest(secret, name) if secret else name, right, decimals, mistakes)
    except WrongForm:
        raise _of_no_kind(solutions, name) from None
    except BadFormula as error:
        raise UserError(f"{solutions.place('reference', name)}: {name}: {error}.") from None
    if needs_checks(key) and not solutions.is_object(name):
        raise _of_no_kind(solutions, name)
    return key


def _of_no_kind(solutions: Solutions, name: str) -> UserError:
    return UserError(
        f"{solutions.place('reference', name)}: {name} and its mistakes are typed answers, so "
        f"each must be {describe_kinds()}. Any other object must be written as `{name} = ...`, "
        "and needs checks of its own."
    )
