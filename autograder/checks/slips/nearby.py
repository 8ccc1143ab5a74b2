"""The results that lie one slip away from the right one, found by editing the reference.

Two slips in arithmetic leave no input right, so putting one right seems to gain nothing. But it
does give a result that one edit of the reference gives too.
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

_FIGURES = 6


def results_of_mistakes(evidence: Evidence, probe: Probe) -> dict[str, float]:
    """Each result's digest, with how much it tells, from 0 to 1."""
    index = evidence.calls.index(probe.call)
    return {digest(theirs[index]): 1 for _, theirs in evidence.mistakes if not theirs[index].error}


def results_of_edits(
    model: Excerpt, prober: Prober, probe: Probe, setting: Setting
) -> dict[str, float]:
    """`prober` runs the model answers in a worker of their own."""
    sources, found = list(small_edits(model.source, setting)), Counter[str]()
    with suppress(Exhausted):
        for batch in probe.batches(sources):
            runs = prober.run(batch, probe, probe.steps)
            found.update(digest(run.outcome) for run in runs if run.outcome)
    # What very many edits give is what is left when the sum is spoilt, such as zero or an input.
    return {result: min(0.8, 4 / count) for result, count in found.items()}


def digest(outcome: Outcome) -> str:
    if outcome.array is None:
        parts = outcome.value if isinstance(outcome.value, tuple | list) else []
        return (
            str([digest(Outcome(each)) for each in parts]) if parts else json.dumps(outcome.encoded)
        )
    return f"{outcome.array.shape}{[f'{x:.{_FIGURES}g}' for x in outcome.array.flat[:50] + 0.0]}"
