"""Makes exercises of a notebook's answers: how each is marked, its name, and its points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from ...errors import UserError
from .authors import Authors
from .functions import Checks, FunctionChecks
from .headings import sections_with_points
from .pieces import Piece
from .reference import ByHand
from .running import Ran
from .tests import can_be_carried_over, required_call, subject_of, tests_of
from .trace import Trace
from .values import checks_of_value, require_gradable, values_asked_for


@dataclass(eq=False)
class Exercise:
    name: str
    piece: Piece
    is_by_hand: bool = False
    checks: Checks = field(default_factory=Checks)
    tests: list[Piece] = field(default_factory=list)
    """The notebook's own, if they are its checks."""
    decimals: int = 6
    is_secret: bool = False
    points: float = 0
    must_use: dict[str, float] = field(default_factory=dict)


@dataclass
class Exercises:
    trace: Trace
    authors: Authors
    listed: list[str]
    limits: dict[str, Any]

    def found(self) -> list[Exercise]:
        self._reference = self.trace.afresh(self.trace.behind(self.trace.functions))
        made = {x: self._of(x) for x in self.trace.pieces if x.is_answer}
        while changes := dict(self._built_on_hand_work(made)):
            made |= changes
        exercises = [each for some in made.values() for each in some]
        self._name(exercises)
        self._give_points(exercises)
        return exercises

    def _of(self, piece: Piece) -> list[Exercise]:
        is_asked_so = piece.question and piece.question.is_by_hand
        if piece.role == "written" or is_asked_so or piece.name in self.authors.written:
            return [_by_hand(piece)]
        for ran in (
            x for x in self.trace.ran if x.piece is piece and x.error and x.role == "solution"
        ):
            if not ran.error.startswith("it was stopped"):
                cause = self._first_cause(ran)
                where = f" because of cell {cause.piece.cell}" * (cause.piece.cell != piece.cell)
                error = cause.error + _advice(cause.error)
                raise UserError(f"cell {piece.cell}: its solution fails{where}: {error}")
        try:
            return [self._function(piece)] if piece.role == "function" else self._values(piece)
        except ByHand as reason:
            return [_by_hand(piece, str(reason))]

    def _first_cause(self, failed: Ran) -> Ran:
        """A name may be undefined only because the statement that sets it has failed."""
        missing = re.match(r"NameError: name '(\w+)'", failed.error)
        above = self.trace.ran[: self.trace.ran.index(failed)]
        causes = [x for x in above if missing and x.error and missing[1] in x.changes]
        return self._first_cause(causes[0]) if causes else failed

    def _function(self, piece: Piece) -> Exercise:
        name, trace = piece.name, self.trace
        if trace.functions[name] is not piece:
            raise ByHand(f"cell {trace.functions[name].cell} defines `{name}` again")
        if name in self.authors.checked:
            return self._with_own_checks(name, piece)
        require_gradable(trace.behind([name]), self.limits["statement_seconds"])
        tests = [x for x in tests_of(piece, trace) if x.points != 0 and x not in trace.failed_tests]
        try:
            checks = FunctionChecks(
                piece, trace, self._reference, self.limits["call_seconds"] / 5
            ).checks
        except ByHand as reason:
            if not tests or not all(can_be_carried_over(x, trace, name) for x in tests):
                raise
            checks = Checks(
                what="checked by the notebook's tests", notes=[f"It has no new inputs: {reason}."]
            )
            return Exercise(name, piece, checks=checks, tests=tests, is_secret=True)
        exercise = Exercise(name, piece, checks=checks, is_secret=not checks.public)
        for test in tests:
            if other := required_call(test, trace, name):
                exercise.must_use[other] = (test.points or 1) / sum(x.points or 1 for x in tests)
                checks.notes.append(
                    f"It must call `{other}`, as the test in cell {test.cell} asks."
                )
            elif not any(call.piece is test for call in trace.recorder.calls[piece]):
                checks.notes.append(
                    f"The test in cell {test.cell} does not call it, and is not used."
                )
        return exercise

    def _with_own_checks(self, name: str, piece: Piece) -> Exercise:
        what = f"checked as cell {self.authors.checked[name]} says"
        return Exercise(name, piece, checks=Checks(what=what))

    def _values(self, piece: Piece) -> list[Exercise]:
        made, reasons = [], []
        for name in values_asked_for(piece, self.trace, self.listed):
            if name in self.authors.written:
                return [Exercise(name, piece, is_by_hand=True)]
            if name in self.authors.checked:
                made.append(self._with_own_checks(name, piece))
                continue
            try:
                found = checks_of_value(name, piece, self.trace, self.limits["statement_seconds"])
                if not all(can_be_carried_over(x, self.trace, name) for x in found.tests):
                    raise ByHand(f"the tests of `{name}` cannot run outside the notebook")
            except ByHand as reason:
                reasons.append((name, str(reason)))
                continue
            checks = Checks(hidden=found.hidden, what=found.what)
            made.append(
                Exercise(name, piece, False, checks, found.tests, found.decimals, found.is_secret)
            )
        if not made:
            name, why = (
                reasons[0] if reasons else ("", "it gives no variable a value that we can compare")
            )
            return [_by_hand(piece, why, next((x for x, _ in reasons if x in self.listed), ""))]
        made[0].checks.notes += [
            f"`{name}`, in the same cell, is not checked: {why}." for name, why in reasons
        ]
        if re.search(r"\b(plt|ax\w*|sns)\.|\.plot\b", piece.secret):
            made[0].checks.notes.append(
                "The plot in this cell is not marked. Give it a cell of its own."
            )
        return made

    def _built_on_hand_work(
        self, made: dict[Piece, list[Exercise]]
    ) -> Iterator[tuple[Piece, list[Exercise]]]:
        """An answer cannot be compared with ours if it builds on one that may rightly differ."""
        for piece, exercises in made.items():
            names = [
                x.name
                for x in exercises
                if not (x.is_by_hand or x.tests or x.name in self.authors.checked)
            ]
            for ran in self.trace.behind(names) if names else []:
                if ran.role == "solution" and made[ran.piece][0].is_by_hand:
                    why = f"it builds on cell {ran.piece.cell}, which is marked by hand"
                    yield (
                        piece,
                        [_by_hand(piece, why, next((x for x in names if x in self.listed), ""))],
                    )
                    break

    def _name(self, exercises: list[Exercise]) -> None:
        """What has no name takes its heading's, so that a new question renames few others."""
        taken = {each.name for each in exercises if not each.is_by_hand}
        for each in (x for x in exercises if x.is_by_hand):
            piece, own = each.piece, each.piece.question.name if each.piece.question else ""
            above = "\n".join(
                x.shown
                for x in self.trace.pieces[: self.trace.pieces.index(piece)]
                if x.role == "prose"
            )
            heading = (re.findall(r"(?m)^#+ +(.+)", above) or [""])[-1]
            words = re.findall(
                r"[a-z0-9]+", re.sub(r"^[\d. ]+|\(.*?\)|\$.*?\$", "", heading.lower())
            )
            own = (
                "" if re.fullmatch(r"cell-[0-9a-f]+", own) else re.sub(r"\W", "_", own, flags=re.A)
            )
            stem = (each.name or piece.name or own or "_".join(words[:3]) or "question")[:40]
            stem = (
                stem
                if stem[0].isalpha() and stem.isascii()
                else f"q_{re.sub(r'[^A-Za-z0-9_]', '', stem)}"
            )
            each.name = next(x for n in count(1) if (x := stem + f"_{n}" * (n > 1)) not in taken)
            taken.add(each.name)

    def _give_points(self, exercises: list[Exercise]) -> None:
        """A test's points go to what it tests, and a question's are shared among its answers.

        A heading's points count only where nbgrader's and Otter's settings give none.
        """
        pieces = self.trace.pieces
        has_points = any(x.points or (x.question and x.question.points) for x in pieces)
        for section in [] if has_points else sections_with_points(pieces):
            _share(section.points, [each for each in exercises if each.piece in section.answers])
        for test in (each for each in pieces if each.role == "test" and each.points):
            subjects = [x for x in exercises if x.piece in subject_of(test, self.trace)]
            named = [x for x in subjects if re.search(rf"\b{x.name}\b", test.test)]
            _share(test.points or 0, named or subjects)
        for key in dict.fromkeys(each.piece.question or each.piece for each in exercises):
            own = [x for x in exercises if key in (x.piece.question, x.piece)]
            question, given = own[0].piece.question, sum(each.points for each in own)
            if question and question.points is not None:
                _share(max(question.points - given, 0), own)
            elif not given and question and question.is_otters:
                _share(1, own)
            elif not given and not (question and has_points):
                for piece in dict.fromkeys(each.piece for each in own):
                    _share(1, [each for each in own if each.piece is piece])


def _by_hand(piece: Piece, reason: str = "", name: str = "") -> Exercise:
    notes = [f"No checks, since {reason}."] * bool(reason)
    return Exercise(name, piece, is_by_hand=True, checks=Checks(notes=notes))


def _share(points: float, exercises: list[Exercise]) -> None:
    """In hundredths that add up."""
    for number, each in enumerate(exercises):
        before, after = (round(points * n / len(exercises), 2) for n in (number, number + 1))
        each.points = round(each.points + after - before, 2)


def _advice(error: str) -> str:
    if error.startswith("ModuleNotFoundError"):
        return ". Install it here, or put it beside the notebook."
    return ". Put that file beside the notebook." * error.startswith("FileNotFoundError")
