"""From a failed answer to the lines that its student is shown, and the repair behind them."""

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

_CONFIRMATIONS = 3
_REMEMBERED = 5000


@dataclass(frozen=True)
class Case:
    """All that a search depends on, so equal cases have equal results."""

    name: str
    source: str
    prelude: str
    """The repairs of the wrong answers that this one is built on."""
    setting: Setting
    behaviour: str
    context: tuple[str, ...]
    """The other statements that it reaches."""


@dataclass(frozen=True)
class Found:
    version: Version
    mistakes: list[tuple[int, Diagnosis]]
    """Each is what the answer shows when every change is made but the one at that position."""


@dataclass
class Finder:
    """Lasts for a class, so that equal code is searched once."""

    checker: Checker
    model: Callable[[], Submission] | None = None
    _found: dict[Case, Found | None] = field(default_factory=dict)
    _targets: dict[str, Target] = field(default_factory=dict)

    def explain(self, work: Editable, verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
        """The verdicts, with the slip in each failed function that a small edit puts right."""
        explained: dict[str, Verdict] = {}

        def visit(name: str) -> Verdict:
            if name not in explained:
                verdict = explained[name] = verdicts[name]
                is_function = self.checker.manifest.exercises[name].is_function
                if is_function and verdict.state == "failed" and verdict.checks:
                    used = sorted(Graph(work.steps).names_behind([name]) & verdicts.keys() - {name})
                    before = [x.repair for x in map(visit, used) if x.state != "passed"]
                    if all(before):
                        explained[name] = self._explain(
                            work, name, verdicts, [*filter(None, before)]
                        )
            return explained[name]

        return {name: visit(name) for name in verdicts}

    def _explain(
        self, work: Editable, name: str, verdicts: dict[str, Verdict], before: list[Repair]
    ) -> Verdict:
        manifest, verdict, steps = self.checker.manifest, verdicts[name], work.steps
        own = [step for step in steps if step.cell.source not in manifest.provided]
        if (excerpt := Excerpt.of(name, definitions(own), manifest.exercises)) is None:
            return verdict
        exercise = manifest.exercises[name]
        reads = Graph(steps).names_behind(name for step in excerpt.steps for name in step.binds)
        passed = [manifest.exercises[n] for n, each in verdicts.items() if each.state == "passed"]
        setting = Setting(
            names=frozenset({n for step in steps for n in step.binds} & {*reads, "np", "numpy"}),
            functions=tuple(each.name for each in passed if len(each.parameters) == 1),
            banned=frozenset(rule.rpartition(".")[2] for rule in exercise.forbid),
        )
        prelude = "".join(f"{source}\n\n\n" for source in dict.fromkeys(x.source for x in before))
        context = tuple(step.statement.source for step in steps if step.binds & {*reads, "*"})
        case = Case(name, excerpt.source, prelude, setting, verdict.behaviour, context)
        # Where a mark depends on it, no student's result is taken from another's worker.
        if case not in self._found or exercise.near_miss:
            if len(self._found) > _REMEMBERED:
                self._found.clear()
            self._found[case] = self._search(work, case, excerpt, verdict)
        if (found := self._found[case]) is None:
            return verdict
        repair = excerpt.repair(found.version)
        edits = list(dict.fromkeys(edit for each in [*before, repair] for edit in each.edits))
        repair = replace(repair, source=prelude + repair.source, edits=edits)
        return _with_slips(verdict, excerpt, found, repair, exercise.near_miss)

    def _search(
        self, work: Editable, case: Case, excerpt: Excerpt, verdict: Verdict
    ) -> Found | None:
        checker, exercise = self.checker, self.checker.manifest.exercises[case.name]
        target = self._targets.setdefault(case.name, Target(checker, exercise, self.model))
        setting = replace(case.setting, is_numerical=target.is_numerical(case.source))
        checkers = [checker, replace(checker, secret=f"{checker.secret} again")]

        def confirmed(versions: Iterator[Version]) -> Version | None:
            for version in islice(versions, _CONFIRMATIONS):
                source = case.prelude + excerpt.repair(version).source
                with work.edited(source, is_trial=False) as answers:
                    if all(each.judge(case.name, answers).state == "passed" for each in checkers):
                        return version
            return None

        with suppress(Exhausted, RecursionError, BrokenChecks):
            if target.evidence.is_live:
                order = sorted(
                    range(len(target.evidence.expected)), key=lambda n: verdict.checks[n][1]
                )
                args = (case.name, order, case.prelude, case.source, setting)
                version = confirmed(passing_edits(work, checker, *args))
                return Found(version, []) if version else None
            is_known = bool({each for each, _ in target.evidence.mistakes} & {*verdict.diagnoses})
            if is_known and target.draws:
                return None  # each trial of a plot costs as much as grading a whole notebook
            prober = target.prober(work, case.prelude)
            search = Search(prober, target.probes, target.tiebreakers, setting, target.nearness)
            # A known mistake that accounts for every result leaves no room for a second slip.
            is_whole = is_known and len(verdict.diagnoses) == 1 and not verdict.crashed
            if version := confirmed(search.repairs(case.source, 1 if is_whole else MAX_EDITS)):
                return Found(version, [] if is_known else [*target.mistakes(search, version)])
        return None


def _with_slips(
    verdict: Verdict, excerpt: Excerpt, found: Found, repair: Repair, near_miss: float
) -> Verdict:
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
