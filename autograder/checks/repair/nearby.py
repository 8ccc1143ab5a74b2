"""The results that lie one slip away from the right one, found by editing the reference.

Two slips in arithmetic leave no input right, so putting one right seems to gain nothing. But it
does give a result that one edit of the reference gives too.
"""

import json
from contextlib import suppress

from ..data.outcome import Outcome
from .code import Setting
from .edits import small_edits
from .excerpt import Excerpt
from .probes import Exhausted, Probe, Prober

_FIGURES = 6


def results_nearby(model: Excerpt, prober: Prober, probe: Probe, setting: Setting) -> set[str]:
    """`prober` runs the model answers in a worker of their own."""
    sources, found = list(small_edits(model.source, setting)), set()
    with suppress(Exhausted):
        for batch in probe.batches(sources):
            found |= {digest(x.outcome) for x in prober.run(batch, probe, probe.steps) if x.outcome}
    return found


def digest(outcome: Outcome) -> str:
    if outcome.array is None:
        parts = outcome.value if isinstance(outcome.value, tuple | list) else []
        return (
            str([digest(Outcome(each)) for each in parts]) if parts else json.dumps(outcome.encoded)
        )
    return f"{outcome.array.shape}{[f'{x:.{_FIGURES}g}' for x in outcome.array.flat[:50] + 0.0]}"
