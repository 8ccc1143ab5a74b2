"""The entry to both searches: it finds each failed answer's lines at fault, and its repair."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from ..analysis.graph import Graph
from ..declarations import Diagnosis
from ..judge.checker import Checker
from ..judge.submission import Submission
from ..judge.work import Editable
from ..suite.run import BrokenChecks
from ..verdict import Repair, Slip, Verdict
from .by_values import Rewritten, Suspect, wrong_signature
from .checked import passing_edits
from .edits.code import Setting
from .excerpt import Excerpt, definitions
from .guesses import picks_a_guess
from .probes import Exhausted
from .search import MAX_EDITS, Search, Version
from .target import Target

_MAX_CANDIDATES_CHECKED = 3
"""The search for one answer gives up once this many candidates have failed the full checks."""
_MAX_CACHED_CASES = 5000
"""The cache of finished searches is emptied above this size, to limit its memory."""


@dataclass(frozen=True)
class Case:
    """Everything that a search depends on. Two answers with equal cases can share one search."""

    name: str
    source: str
    prelude: str
    """The repaired source of the wrong answers that this one uses, which is run first."""
    setting: Setting
    behaviour: str
    """A digest of the results that the unedited answer gives."""
    context: tuple[str, ...]
    """The source of the notebook's statements that set the names which the answer depends on."""
    modules: tuple[tuple[str, bytes], ...]


@dataclass(frozen=True)
class Found:
    """A version of an answer that passes the checks, and the known mistakes that it undoes."""

    version: Version
    mistakes: list[tuple[int, Diagnosis]]
    """Each known mistake comes with the index of the edit that undoes it."""


@dataclass
class Finder:
    """Finds slips. One finder serves all the students, so that equal code is searched only once."""

    checker: Checker
    model: Callable[[], Submission] | None = None
    """Opens the model answers. It is None in a handout, which does not have them."""
    _found: dict[Case, Found | None] = field(default_factory=dict)
    _faults: dict[Any, list[tuple[int, str, bool]]] = field(default_factory=dict)
    _targets: dict[str, Target] = field(default_factory=dict)

    def explain(self, work: Editable, verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
        """Return the verdicts, with slips and a repair added to each failed function that has one.

        An answer that uses wrong answers is searched after them, and only if each of them has a
        repair.
        """
        explained: dict[str, Verdict] = {}

        def visit(name: str) -> Verdict:
            if name not in explained:
                verdict = explained[name] = verdicts[name]
                is_function = self.checker.manifest.exercises[name].is_function
                has_failed = is_function and verdict.state == "failed" and verdict.checks
                if has_failed and not self.checker.evidence(name).is_random:
                    helpers = sorted(
                        Graph(work.steps).names_behind([name]) & verdicts.keys() - {name}
                    )
                    helper_repairs = [x.repair for x in map(visit, helpers) if x.state != "passed"]
                    if all(helper_repairs):
                        explained[name] = self._explain(
                            work, name, verdicts, [*filter(None, helper_repairs)]
                        )
            return explained[name]

        return {name: visit(name) for name in verdicts}

    def _explain(
        self, work: Editable, name: str, verdicts: dict[str, Verdict], helper_repairs: list[Repair]
    ) -> Verdict:
        """The verdict on one answer, with the lines at fault, and a repair if there is one."""
        manifest, verdict = self.checker.manifest, verdicts[name]
        prelude = "".join(
            f"{source}\n\n\n" for source in dict.fromkeys(x.source for x in helper_repairs)
        )
        if signature := wrong_signature(
            definitions(work.steps).get(name), manifest.exercises[name]
        ):
            return _with_slips(verdict, [signature])
        suspects = self._suspects(work, name, verdict, prelude)
        if verdict.crashed == 1 and any(each.is_sure for each in suspects):
            verdict = self._without_known_mistakes(name, verdict)
        own_steps = [step for step in work.steps if step.cell.source not in manifest.provided]
        excerpt = Excerpt.of(name, definitions(own_steps), manifest.exercises)
        found = excerpt and self._repaired(work, name, verdicts, excerpt, prelude, suspects)
        if not (excerpt and found):
            return _with_slips(verdict, [each.slip for each in suspects])
        repair = excerpt.repair(found.version)
        edits = list(
            dict.fromkeys(edit for each in [*helper_repairs, repair] for edit in each.edits)
        )
        repair = replace(repair, source=prelude + repair.source, edits=edits)
        slips = [excerpt.slip(*each) for each in found.version.history]
        share = manifest.exercises[name].near_miss
        if share and (
            slips[1:]
            or picks_a_guess(
                work, self.checker, name, excerpt.source, found.version.source, prelude
            )
        ):
            share = 0
        verdict = replace(verdict, fraction=max(verdict.fraction, share), repair=repair)
        shown = _agreed(slips, suspects)
        named = [(slips[n], x) for n, x in found.mistakes if x not in verdict.diagnoses]
        return _with_slips(verdict, shown, [each for each in named if each[0] in shown])

    def _without_known_mistakes(self, name: str, verdict: Verdict) -> Verdict:
        """For an answer whose crash comes from a call of a helper.

        A known mistake was named for raising the same error, but it does so for another reason.
        """
        known = {each for each, _ in self.checker.evidence(name).mistakes}
        advice = set(map(str, known))
        return replace(
            verdict,
            diagnoses=[each for each in verdict.diagnoses if each not in known],
            messages=[each for each in verdict.messages if each not in advice],
        )

    def _suspects(self, work: Editable, name: str, verdict: Verdict, prelude: str) -> list[Suspect]:
        """The statements that the search by values finds at fault."""
        manifest, inputs = self.checker.manifest, self.checker.evidence(name).examples.known
        if not inputs:
            return []
        code = Rewritten(work, name, manifest.provided, manifest.exercises.keys() - {name})
        sources = (step.statement.source for step in code.steps)
        key = name, prelude, verdict.behaviour, *sources, *code.modules.items()
        if key not in self._faults:
            if len(self._faults) > _MAX_CACHED_CASES // 10:
                self._faults.clear()
            exercise = manifest.exercises[name]
            self._faults[key] = code.faults(exercise, inputs, prelude, verdict.crashed > 0)
        return [code.suspect(*each) for each in self._faults[key]]

    def _repaired(
        self,
        work: Editable,
        name: str,
        verdicts: dict[str, Verdict],
        excerpt: Excerpt,
        prelude: str,
        suspects: list[Suspect],
    ) -> Found | None:
        """What the search by edits finds, or has found for the same code."""
        manifest, verdict, steps = self.checker.manifest, verdicts[name], work.steps
        exercise = manifest.exercises[name]
        reads = Graph(steps).names_behind(name for step in excerpt.steps for name in step.binds)
        passed = [manifest.exercises[n] for n, each in verdicts.items() if each.state == "passed"]
        lines = excerpt.lines_at(lambda slip: any(x.is_sure and x.covers(slip) for x in suspects))
        if any(x.kind != "crash" and not excerpt.lines_at(x.covers) for x in suspects):
            return None  # the fault is in a module, so an edit here could only cancel it
        setting = Setting(
            names=frozenset({n for step in steps for n in step.binds} & {*reads, "np", "numpy"}),
            functions=tuple(each.name for each in passed if len(each.parameters) == 1),
            banned=frozenset(rule.rpartition(".")[2] for rule in exercise.forbid),
            suspects=lines,
        )
        context = tuple(step.statement.source for step in steps if step.binds & {*reads, "*"})
        modules = tuple(work.modules.items())
        case = Case(name, excerpt.source, prelude, setting, verdict.behaviour, context, modules)
        # With `near_miss` a repair earns marks, so it must not come from another student's worker.
        if case not in self._found or exercise.near_miss:
            if len(self._found) > _MAX_CACHED_CASES:
                self._found.clear()
            self._found[case] = self._search(work, case, excerpt, verdict)
        return self._found[case]

    def _search(
        self, work: Editable, case: Case, excerpt: Excerpt, verdict: Verdict
    ) -> Found | None:
        """Search for a repair in the way that suits the checks, and confirm that it passes them."""
        checker, exercise = self.checker, self.checker.manifest.exercises[case.name]
        target = self._targets.setdefault(case.name, Target(checker, exercise, self.model))
        setting = replace(case.setting, is_numerical=target.is_numerical(case.source))
        # A second secret draws other random inputs, which an edit that passed by luck may fail.
        checkers = [checker, replace(checker, secret=f"{checker.secret} again")]

        def confirmed(versions: Iterator[Version]) -> Version | None:
            for version in islice(versions, _MAX_CANDIDATES_CHECKED):
                source = case.prelude + excerpt.repair(version).source
                with work.edited(source, is_trial=False) as answers:
                    if all(each.judge(case.name, answers).state == "passed" for each in checkers):
                        return version
            return None

        with suppress(Exhausted, RecursionError, BrokenChecks):
            if target.evidence.is_live:
                # The checks that failed run first, since they reject most edits soonest.
                order = sorted(
                    range(len(target.evidence.expected)), key=lambda n: verdict.checks[n][1]
                )
                args = (case.name, order, case.prelude, case.source, setting)
                version = confirmed(passing_edits(work, checker, *args))
                return Found(version, []) if version else None
            is_known_mistake = bool(
                {each for each, _ in target.evidence.mistakes} & {*verdict.diagnoses}
            )
            if is_known_mistake and target.draws:
                return None  # each trial of a plot costs as much as grading a whole notebook
            prober = target.prober(work, case.prelude)
            search = Search(prober, target.probes, target.tiebreakers, setting, target.nearness)
            # A known mistake that accounts for every result leaves no room for a second slip.
            has_one_slip = is_known_mistake and len(verdict.diagnoses) == 1 and not verdict.crashed
            max_edits = 1 if has_one_slip else MAX_EDITS
            if version := confirmed(search.candidates(case.source, max_edits)):
                return Found(
                    version, [] if is_known_mistake else [*target.mistakes(search, version)]
                )
        return None


def _agreed(edited: list[Slip], suspects: list[Suspect]) -> list[Slip]:
    """The lines to show, given those that a repair edits and those that the values point to.

    A repair that leaves a sure suspect alone only cancels its fault, so its other lines are right.
    An edit has the more precise question, unless the values have shown what is wrong.
    """
    missed = [x.slip for x in suspects if x.is_sure and not any(map(x.covers, edited))]
    shown = []
    for slip in edited:
        suspect = next((each for each in suspects if each.covers(slip)), None)
        if suspect and suspect.kind in ("sign", "whole_numbers"):
            shown.append(replace(slip, question=suspect.slip.question))
        elif suspect or not missed:
            shown.append(slip)
    return shown + missed


def _with_slips(
    verdict: Verdict, slips: list[Slip], named: Sequence[tuple[Slip, Diagnosis]] = ()
) -> Verdict:
    """`named` has each known mistake that one of several slips would be by itself."""
    advice = [f"Were line {slip.line} the only slip: {each}" for slip, each in named]
    shown = sorted(set(slips), key=lambda each: (each.file, each.cell, each.line, each.question))
    return replace(
        verdict,
        diagnoses=list(dict.fromkeys([*verdict.diagnoses, *(each for _, each in named)])),
        messages=[*verdict.messages, *map(str, shown), *advice],
        slips=shown,
    )
