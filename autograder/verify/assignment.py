"""Every objection to an assignment. A fault in one exercise does not hide those in another."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count

from ..checks.declarations import Mistake, RightAnswer
from ..checks.manifest import Manifest
from ..errors import UserError
from ..formats.kit.rehearsal import faulty_cells
from ..kit.folder import Kit
from ..kit.lesson import read_lesson
from ..kit.numbers import draw_numbers
from ..kit.practice import practice_bank
from ..kit.proof import build_checker, open_suite
from ..kit.solutions import Solutions, authors_code, load_solutions
from ..kit.solved.current import current_lab
from ..kit.solved.report import report
from .answers import misjudged
from .causes import each_cause_once
from .chains import costly_slips
from .chance import seeded_functions, unrepeatable_values
from .edits import let_through


@dataclass(frozen=True)
class Verification:
    problems: list[str]
    exercises: int = 0
    mistakes: int = 0
    right_answers: int = 0
    left_out: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """Worth a look, and no failure."""
    findings: tuple[str, ...] = ()
    """What was found in a solved notebook."""


def verify(
    kit: Kit,
    assignment: str,
    secrets: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Verification:
    """`progress` is told how many steps are done, and of how many."""
    problems: list[str] = []

    @contextmanager
    def step() -> Iterator[None]:
        try:
            with authors_code(kit.root):
                yield
        except UserError as error:
            problems.append(str(error))

    lesson, right_answers = None, 0
    with step():
        lab = current_lab(kit, assignment)
        solutions = load_solutions(kit.root, assignment, problems)
        lesson = read_lesson(kit, solutions, problems)
    if lesson is None:
        return Verification(problems)
    sound = manifest = lesson.manifest
    # One for each secret, the public checks, the notebooks, and the edits of each function.
    done, steps = count(1), secrets + 2 + len(manifest.functions)

    def step_done() -> None:
        progress(next(done), steps)

    progress(0, steps)
    with step():
        problems += _declarations(manifest, solutions)
        right_answers = len(solutions.right_answers())
        problems += unrepeatable_values(manifest, solutions)
    for is_public in (False, True):
        with step():
            tries = 1 if is_public else secrets
            proved = _checks(manifest, solutions, is_public, tries, problems, step_done)
            sound = sound.without(set(proved.left_out) - set(sound.left_out))
    with step():
        problems += faulty_cells(lesson, solutions, sound)
    step_done()
    with step():
        practice_bank(solutions)
    doubts = [*lab.warnings] if lab else []
    with step():
        doubts += [] if problems else let_through(sound, solutions, step_done)
        doubts += [] if problems else seeded_functions(sound, solutions)
    counts = len(manifest.exercises), len(solutions.mistakes), right_answers
    findings = tuple(report(lab, manifest)) if lab else ()
    problems = each_cause_once(problems, list(manifest.exercises))
    return Verification(problems, *counts, lesson.left_out, tuple(doubts), findings)


def _declarations(manifest: Manifest, solutions: Solutions) -> Iterator[str]:
    known = {*manifest.automatic, *manifest.left_out}
    for name in solutions.hints.keys() - known:
        where = solutions.place("mistakes" if solutions.has("mistakes") else "reference", name)
        yield f"{where}: HINTS has {name}, which is no automatic exercise."
    answers: list[Mistake | RightAnswer] = [*solutions.mistakes, *solutions.right_answers()]
    for each in answers:
        if each.exercise not in known:
            yield f"{solutions.place_of(each.function)}: {each.exercise} is no automatic exercise."
    for mistake in solutions.mistakes:
        if not mistake.diagnosis.advice:
            yield f"{solutions.place_of(mistake.function)}: a mistake needs a docstring of advice."


def _checks(
    manifest: Manifest,
    solutions: Solutions,
    is_public: bool,
    secrets: int,
    problems: list[str],
    step_done: Callable[[], None],
) -> Manifest:
    """Gives the exercises whose checks the reference passes."""
    seen: Counter[str] = Counter()
    sound = manifest
    with closing(open_suite(solutions, manifest, is_public, problems)) as suite:
        for number in range(secrets):
            found: list[str] = []
            secret = "" if is_public else f"verify {number}"
            numbers = draw_numbers(manifest, solutions, secret, "a student")
            checker = build_checker(manifest, solutions, suite, secret, numbers, found)
            sound = sound.without(set(checker.manifest.left_out) - set(sound.left_out))
            found += misjudged(checker, solutions, numbers)
            if manifest.personal and not is_public:
                found += costly_slips(checker, solutions, numbers)
            seen.update(set(found))
            step_done()
    which = "public" if is_public else "hidden"
    for problem, times in sorted(seen.items()):
        how_often = f", under {times} of {secrets} secrets" if secrets > 1 else ""
        if not any(each.startswith(problem) for each in problems):
            problems.append(f"{problem} [{which} checks{how_often}]")
    return sound
