"""The entry to the search: it finds the repair of each failed answer, and the lines to show."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from ..analysis.graph import Graph
from ..declarations import Diagnosis
from ..judge.checker import Checker
from ..judge.submission import Submission
from ..judge.work import Editable
from ..suite.run import BrokenChecks
from ..verdict import Repair, Verdict
from .checked import passing_edits
from .edits.code import Setting
from .excerpt import Excerpt, definitions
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
        """The verdict on one answer, with its slips if the cache or a new search has a repair."""
        manifest, verdict, steps = self.checker.manifest, verdicts[name], work.steps
        own_steps = [step for step in steps if step.cell.source not in manifest.provided]
        if (excerpt := Excerpt.of(name, definitions(own_steps), manifest.exercises)) is None:
            return verdict
        exercise = manifest.exercises[name]
        reads = Graph(steps).names_behind(name for step in excerpt.steps for name in step.binds)
        passed = [manifest.exercises[n] for n, each in verdicts.items() if each.state == "passed"]
        setting = Setting(
            names=frozenset({n for step in steps for n in step.binds} & {*reads, "np", "numpy"}),
            functions=tuple(each.name for each in passed if len(each.parameters) == 1),
            banned=frozenset(rule.rpartition(".")[2] for rule in exercise.forbid),
        )
        prelude = "".join(
            f"{source}\n\n\n" for source in dict.fromkeys(x.source for x in helper_repairs)
        )
        context = tuple(step.statement.source for step in steps if step.binds & {*reads, "*"})
        case = Case(name, excerpt.source, prelude, setting, verdict.behaviour, context)
        # With `near_miss` a repair earns marks, so it must not come from another student's worker.
        if case not in self._found or exercise.near_miss:
            if len(self._found) > _MAX_CACHED_CASES:
                self._found.clear()
            self._found[case] = self._search(work, case, excerpt, verdict)
        if (found := self._found[case]) is None:
            return verdict
        repair = excerpt.repair(found.version)
        edits = list(
            dict.fromkeys(edit for each in [*helper_repairs, repair] for edit in each.edits)
        )
        repair = replace(repair, source=prelude + repair.source, edits=edits)
        return _with_slips(verdict, excerpt, found, repair, exercise.near_miss)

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


def _with_slips(
    verdict: Verdict, excerpt: Excerpt, found: Found, repair: Repair, near_miss: float
) -> Verdict:
    """Add the slips and the repair to a verdict. With one slip, it earns at least `near_miss`."""
    slips = [excerpt.slip(*each) for each in found.version.history]
    named = [(index, each) for index, each in found.mistakes if each not in verdict.diagnoses]
    advice = [f"Were line {slips[index].line} the only slip: {each}" for index, each in named]
    shown = sorted(set(slips), key=lambda each: (each.cell, each.line, each.question))
    return replace(
        verdict,
        fraction=max(verdict.fraction, near_miss if len(slips) == 1 else 0),
        diagnoses=list(dict.fromkeys([*verdict.diagnoses, *(each for _, each in named)])),
        messages=[*verdict.messages, *map(str, shown), *advice],
        slips=shown,
        repair=repair,
    )
