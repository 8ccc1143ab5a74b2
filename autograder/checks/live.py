"""`check`, `hint` and `ready`, which work on the names of the notebook that calls them."""

import difflib
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType, ModuleType
from typing import Any

from .analysis.steps import Step
from .assess import Assessment
from .judge.work import Live
from .kinds.typed import as_asked, remark
from .manifest import ExerciseSpec
from .notebook.script import Script
from .notebook.setup import is_self_check
from .selfcheck import card, handout
from .selfcheck.deadline import Timed
from .selfcheck.history import steps_run, unparsed
from .selfcheck.output import say, show_card, show_markdown, wrapped
from .selfcheck.practice import practice
from .selfcheck.waiting import hold_back_in_this_kernel
from .verdict import NOT_ATTEMPTED, Verdict, listing
from .wire.outcome import Namespace
from .worker.processes import WorkerFault

__all__ = ["check", "hint", "practice", "ready"]

_hints_given: Counter[str] = Counter()
if is_self_check(__name__.partition(".")[0]):
    hold_back_in_this_kernel(handout.manifest())


def check(name: str | None = None) -> None:
    """Run an exercise's public checks on the answer as it now stands. With no name, run all."""
    if other := _other_handout(name):
        return other.check(name)
    state = "not_attempted"
    with _own_faults():
        work = _work_of_the_caller()
        if name is None:
            return _show_progress(work)
        if (exercise := _exercise(name)) is None:
            return None
        if exercise.is_written:
            what = "code" if exercise.is_code else "a written answer"
            status = f"{what}, {handout.status('written')}."
            return show_card(card.card("written", name, status), [f"{name}: {status}"])
        verdict = _assessed(name, work)
        _show_verdict(name, verdict, _caller().f_globals, work.steps)
        state = verdict.state
    # nbgrader counts a cell that does not raise as a pass.
    if name and state != "passed" and "NBGRADER_EXECUTION" in os.environ:
        raise AssertionError(f"{name}: {handout.status(state, name)}")
    return None


def hint(name: str | None = None) -> None:
    """Show an exercise's next hint."""
    if name is None:
        hinted = [each.name for each in handout.manifest().exercises.values() if each.hints]
        calls = ", ".join(f'hint("{each}")' for each in hinted)
        return say(f"Name the exercise: {calls}." if hinted else "No exercise here has hints.")
    if other := _other_handout(name):
        return other.hint(name)
    if (exercise := _exercise(name)) is None:
        return None
    if not exercise.hints:
        return say(f"{name} has no hints.")
    _hints_given[name] += 1
    given = enumerate(exercise.hints[: _hints_given[name]], 1)
    hints = {f"Hint {number} of {len(exercise.hints)}:": text for number, text in given}
    return show_markdown(
        "\n\n".join(f"**{label}** {_literal(text)}" for label, text in hints.items()),
        "\n".join(wrapped(f"{label} {text}") for label, text in hints.items()),
    )


def ready(*exercises: str) -> bool:
    """Whether these answers pass their public checks. If not, says what to finish.

    The cell that asks is about to use them, so typed answers get the keys that it expects.
    """
    if other := _other_handout(*exercises[:1]):
        return other.ready(*exercises)
    if not all(map(_exercise, exercises)):
        return False
    with _own_faults():
        names, keys = _caller().f_globals, handout.checker().keys
        answers = Timed(names, handout.manifest().limits["call_seconds"])
        verdicts = {name: handout.checker().judge(name, answers) for name in exercises}
        if waiting := [name for name, each in verdicts.items() if each.state != "passed"]:
            verb = "pass" if waiting[1:] else "passes"
            text = f"Run this cell again when {listing(waiting)} {verb}."
            show_card(card.paragraph(text), [wrapped(text)])
            return False
        for name in keys.keys() & exercises:
            with suppress(AssertionError):  # its own checks accept another form than the key's
                names[name] = as_asked(keys[name], names[name])
        return True
    return False


def _work_of_the_caller() -> Live:
    manifest, names = handout.manifest(), _caller().f_globals
    given = {*manifest.files, "conftest.py", "test_public.py"}
    modules = {x.name: x.read_bytes() for x in handout.FOLDER.glob("*.py") if x.name not in given}
    answers = Timed(names, manifest.limits["call_seconds"])
    return Live(answers, steps_run(_caller()), manifest, modules)


def _assessed(name: str, work: Live) -> Verdict:
    if broken := _unparsed(name):
        return broken
    assessment = Assessment(work, handout.checker())
    verdict = assessment.verdict(name)
    if verdict.state == "failed" and handout.manifest().exercises[name].is_function:
        # Where no worker can be started, the student still gets everything but the line.
        with suppress(WorkerFault, OSError), work.searching(name, handout.workers()):
            verdict = assessment.with_slips([name])[name]
    return work.with_example(handout.checker(), name, verdict)


def _unparsed(name: str) -> Verdict | None:
    if not (error := unparsed(_caller(), name)):
        return None
    return Verdict("failed", messages=[f"Its cell did not run, because of a SyntaxError: {error}"])


def _show_verdict(name: str, verdict: Verdict, names: dict[str, Any], steps: list[Step]) -> None:
    manifest, status = handout.manifest(), handout.status(verdict.state, name)
    parts: list[str] = []
    awaited = Script(manifest).awaited_by
    lines, notes = [f"{name}: {status}"], handout.version_warnings(name, steps)
    if verdict.state == "failed":
        for label, passed in verdict.checks if len(verdict.checks) > 1 else []:
            lines.append(wrapped(f"{'ok' if passed else 'no'}  {label}", 2))
        lines += [f"\n{wrapped(message, 2)}" for message in verdict.messages]
        parts += card.feedback(verdict, [step.cell.source for step in steps], manifest.slides)
    elif name not in names and not any(name in awaited(step.statement) for step in steps):
        notes.append("It is not defined. Have you run its cell?")
    elif verdict.state == "not_attempted" and verdict.messages != NOT_ATTEMPTED.messages:
        notes += verdict.messages * (name in names)
    elif verdict.state == "passed" and (key := handout.checker().keys.get(name)):
        notes += filter(None, [remark(key, Namespace(names).value(name).value)])
    lines += [wrapped(note, 2) for note in notes]
    parts += [card.paragraph(note, has_formulas=False) for note in notes]
    show_card(card.card(verdict.state, name, status, parts), lines)


def _show_progress(work: Live) -> None:
    manifest, steps = handout.manifest(), work.steps
    states = {
        name: (_unparsed(name) or work.judge(handout.checker(), name)).state
        for name in manifest.exercises
    }
    words = {name: handout.status(state, name) for name, state in states.items()}
    for name in (name for name in manifest.automatic if words[name] == "failed"):
        if helpers := [each for each in work.uses(name) if states[each] != "passed"]:
            words[name] += f", and uses {', '.join(helpers)}"
    left = [name for name in manifest.automatic if states[name] != "passed"]
    whole = len(manifest.automatic)
    done = dict.fromkeys(handout.status("passed", name) for name in manifest.automatic)
    status = f"{whole - len(left)} of {whole} {' or '.join(sorted(done)) or 'passed'}"
    notes = [x for name in manifest.automatic for x in handout.version_warnings(name, steps)]
    awaited = {name for step in steps for name in Script(manifest).awaited_by(step.statement)}
    unrun = {name for name in manifest.automatic if not _unparsed(name)} - awaited
    if unrun - _caller().f_globals.keys():
        notes.append("Some are not defined. Have you run their cells since the kernel started?")
    notes += [f'Next: `check("{name}")`' for name in left[:1]]
    lines = [f"  {name:<{max(map(len, words))}}  {word}" for name, word in words.items()]
    parts = [card.progress(whole - len(left), whole)]
    parts += [card.row(states[name], name, word) for name, word in words.items()]
    parts += [card.paragraph(note, has_formulas=False) for note in notes]
    html = card.card("not_attempted" if left else "passed", manifest.title, status, parts)
    show_card(html, [f"{manifest.title}: {status}", *lines, *map(wrapped, notes)])


@contextmanager
def _own_faults() -> Iterator[None]:
    """An error in an answer becomes a verdict, so any that gets here is the self-check's."""
    try:
        yield
    except BaseException as error:
        handout.checker.cache_clear()  # pytest may have been left in the middle of a check
        if not isinstance(error, Exception):
            raise
        say(
            "The self-check itself failed, and your answers are not to blame. Show your "
            f"instructor this: {type(error).__name__}: {error}"
        )


def _caller() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").endswith(".live"):
        frame = frame.f_back
    return frame


def _other_handout(name: Any = None) -> ModuleType | None:
    """In a session that has set up several, the last one's tools serve for them all."""
    if isinstance(name, str) and name not in handout.manifest().exercises:
        for path, module in list(sys.modules.items())[::-1]:
            is_tools = is_self_check(path.partition(".")[0]) and path.endswith("live")
            theirs = vars(module).get("handout") if is_tools else None
            if theirs and name in theirs.manifest().exercises:
                return module
    return None


def _literal(text: str) -> str:
    """Markdown in which only code and formulas are special, so that `2*x*y` keeps its stars."""
    pieces = re.split(r"(`[^`]+`|\$\$?[^$]+\$\$?)", text)
    pieces[::2] = [re.sub(r"[*_<\[]", lambda x: f"&#{ord(x[0])};", each) for each in pieces[::2]]
    return "".join(pieces)


def _exercise(name: Any) -> ExerciseSpec | None:
    exercises = handout.manifest().exercises
    if isinstance(name, str) and name in exercises:
        return exercises[name]
    spellings = {each.lower(): each for each in exercises}
    near = difflib.get_close_matches(str(getattr(name, "__name__", name)).lower(), spellings, n=1)
    guess = [spellings[each] for each in near]
    advice = f'Did you mean "{guess[0]}", in quotes?' if guess else f"Try: {', '.join(exercises)}."
    say(f"There is no exercise of that name. {advice}")
    return None
