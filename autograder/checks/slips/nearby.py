"""The results that are one slip away from the right one, found by editing the reference.

If a formula has two slips, undoing one of them still leaves every result wrong, so the edit seems
to gain nothing. But the answer then gives the same result as the reference with one edit, or as a
known mistake. That tells the search that the edit is worth following up.
"""

import json
from collections import Counter
from contextlib import suppress

from ..explain.evidence import Evidence
from ..wire.outcome import Outcome
from .edits.code import Setting
from .edits.small import small_edits
from .excerpt import Excerpt
from .probes import Exhausted, Probe, Prober

# The nearness of a result, from 0 to 1, is how likely it is to be one slip from the right one.
_MISTAKE_NEARNESS = 1
"""A result of a known mistake is the surest sign, since the author expects that very slip."""
_MAX_EDIT_NEARNESS = 0.8
"""A result of an edited reference ranks below a known mistake. The size was found by trial."""
_COMMON_RESULT_SCALE = 4
"""A result that `n` edits give has a nearness of at most this over `n`. It was found by trial.

A result that very many edits give, such as zero or an argument, shows only a broken formula.
"""

_SIGNIFICANT_FIGURES = 6
"""A digest rounds each number, so that two ways to compute one formula usually agree."""
_MAX_NUMBERS_IN_DIGEST = 50
"""A digest reads only the start of an array, which keeps it cheap for a large one."""


def results_of_mistakes(evidence: Evidence, probe: Probe) -> dict[str, float]:
    """The digest of each result that a known mistake gives on this probe, with its nearness."""
    index = evidence.calls.index(probe.call)
    return {
        digest(outcomes[index]): _MISTAKE_NEARNESS
        for _, outcomes in evidence.mistakes
        if not outcomes[index].error
    }


def results_of_edits(
    model: Excerpt, prober: Prober, probe: Probe, setting: Setting
) -> dict[str, float]:
    """The digest of each result that an edit of `model` gives on this probe, with its nearness.

    `model` is the reference's code. `prober` must run it in a worker that holds no student's code.
    """
    sources, found = list(small_edits(model.source, setting)), Counter[str]()
    with suppress(Exhausted):
        for batch in probe.batches(sources):
            runs = prober.run(batch, probe, probe.steps)
            found.update(digest(run.outcome) for run in runs if run.outcome)
    return {
        result: min(_MAX_EDIT_NEARNESS, _COMMON_RESULT_SCALE / count)
        for result, count in found.items()
    }


def digest(outcome: Outcome) -> str:
    """Short text that stands for a result, with its numbers rounded, to look the result up by."""
    if outcome.array is None:
        parts = outcome.value if isinstance(outcome.value, tuple | list) else []
        return (
            str([digest(Outcome(each)) for each in parts]) if parts else json.dumps(outcome.encoded)
        )
    numbers = outcome.array.flat[:_MAX_NUMBERS_IN_DIGEST] + 0.0  # adding 0.0 turns -0.0 into 0.0
    return f"{outcome.array.shape}{[f'{x:.{_SIGNIFICANT_FIGURES}g}' for x in numbers]}"
