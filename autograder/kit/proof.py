"""Building a checker from an assignment's solutions, which proves its checks on the reference."""

from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any

from ..checks.data.compare import WrongForm
from ..checks.data.manifest import Manifest
from ..checks.data.outcome import Namespace, Outcome
from ..checks.diagnose.evidence import Evidence
from ..checks.judge.checker import Checker
from ..checks.judge.suite import BrokenChecks, Suite
from ..checks.judge.typed import Key, make_key
from ..errors import UserError
from .folder import explain
from .solutions import Solutions, authors_code


def open_suite(module: ModuleType, manifest: Manifest) -> Suite:
    try:
        return Suite(module, manifest.exercises)
    except BrokenChecks as error:
        raise UserError(f"{manifest.name}: {error}") from None


def build_checker(
    manifest: Manifest, solutions: Solutions, suite: Suite, secret: str, numbers: Mapping[str, Any]
) -> Checker:
    """Fails unless the reference passes every check, so a broken check never costs a student."""
    answers = reference_answers(manifest, solutions, numbers)
    proofs = {}
    for name in manifest.automatic:
        if manifest.exercises[name].kind == "function" and not suite.covers(name):
            raise UserError(f"{manifest.name}: {name} needs public and hidden checks.")
        try:
            runs = suite.run(name, answers, secret, None)
        except BrokenChecks as error:
            raise UserError(f"{manifest.name}: {error}") from None
        for run in runs:
            if run.error:
                raise UserError(
                    f"{manifest.name}: the reference's {name} fails the check {run.label!r}: "
                    f"{explain(run.error, solutions.root)}"
                )
        proofs[name] = runs

    @cache
    def evidence(name: str) -> Evidence:
        runs = proofs[name]
        objects = sorted({label for run in runs for label in run.found})
        is_live = Evidence([], [], [], objects).is_live
        made = (call for run in runs for called, call in run.calls if called == name)
        calls = [] if is_live else list(dict.fromkeys(made))

        def outcomes(function: Any) -> list[Outcome]:
            theirs = Namespace(answers.names | {name: function})
            if is_live:
                return [run.last for run in suite.run(name, theirs, secret, objects)]
            return [theirs.call(name, call) for call in calls]

        if manifest.exercises[name].kind == "value":
            return Evidence([], [], [], objects)
        mistakes = [(x.diagnosis, outcomes(x.function)) for x in solutions.mistakes_of(name)]
        return Evidence(calls, outcomes(answers.names[name]), mistakes, objects)

    return Checker(manifest, suite, secret, evidence, build_keys(manifest, solutions, numbers))


def reference_answers(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> Namespace:
    with authors_code(solutions.root):
        typed = {name: solutions.answer(name, numbers) for name in typed_names(manifest)}
    return Namespace(solutions.reference | typed)


def build_keys(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> dict[str, Key]:
    with authors_code(solutions.root):
        return {name: _key(manifest, solutions, name, numbers) for name in typed_names(manifest)}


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
            f"solutions/{manifest.name}: {name} and its mistakes are typed answers, so each must "
            "be numbers, a word, a list of words, or a dict of these."
        ) from None


def typed_names(manifest: Manifest) -> list[str]:
    return [name for name, each in manifest.exercises.items() if each.kind == "value"]
