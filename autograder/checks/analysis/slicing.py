"""Which of a notebook's statements must run for some names to have their values.

Unlike `graph.py`, this goes by the order of the statements. A notebook uses one name for many
things, and only the statements behind the latest of them are needed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .statements import Statement

ALWAYS = "<always>"
"""A statement that changes this, such as one that extends `sys.path`, is always needed."""
RANDOM = "<random>"
"""Stands for the state of the global random number generators."""
FILES = "<files>"
"""Stands for the files that the notebook writes."""
_ONLY_SOMETIMES = ("if ", "for ", "while ", "try:", "match ")


@dataclass(frozen=True)
class Use:
    """What one statement does with the notebook's names."""

    statement: Statement
    changes: frozenset[str]
    """The names that it may set, and those whose objects it may change."""
    reads: frozenset[str]

    @property
    def replaces(self) -> set[str]:
        """The names whose earlier values are gone after it, whatever happens."""
        if self.statement.source.startswith(_ONLY_SOMETIMES):
            return set()
        return set(self.changes & {*self.statement.names.binds, RANDOM})


class Callees:
    """Follows a notebook in order, to know which names each function reads when it is called."""

    def __init__(self) -> None:
        self._reads: dict[str, set[str]] = {}
        self._classes: set[str] = set()

    def reached(self, names: Iterable[str]) -> set[str]:
        """These names, and all that the functions among them would read if called now."""
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._reads.get(name, ())
        return found

    def note(self, statement: Statement) -> None:
        """Take in the next statement. An object reads what the methods of its class do."""
        names, source = statement.names, statement.source
        is_code = statement.kind in ("definition", "stub") or "lambda" in source or "def " in source
        later = names.reads if is_code else names.reads & self._classes
        self._reads |= dict.fromkeys(names.binds, later)
        self._classes -= names.binds
        self._classes |= names.binds if source.startswith(("class ", "@")) else set()


def needed(uses: Sequence[Use], at_end: Iterable[str] = (), roots: Iterable[int] = ()) -> list[int]:
    """The positions of the `roots`, and of all that they and the names `at_end` depend on.

    A name that is used before anything sets it is taken from further down.
    """
    callees, reads = Callees(), []
    for use in uses:
        reads.append(callees.reached(use.reads))
        callees.note(use.statement)
    wanted = callees.reached(at_end) | {ALWAYS}
    kept = set(roots)
    while True:
        live = set(wanted)
        for position, use in reversed(list(enumerate(uses))):
            if position in kept or use.changes & live:
                kept.add(position)
                live = (live - use.replaces) | reads[position]
        later = (
            next((n for n, use in enumerate(uses) if name in use.replaces), None)
            for name in live - {RANDOM}
        )
        if not (more := {n for n in later if n is not None} - kept):
            return sorted(kept)
        kept |= more
