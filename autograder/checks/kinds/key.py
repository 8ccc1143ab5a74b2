"""The key to an answer that is a value. It holds digests, so that a handout spells nothing out."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..declarations import Diagnosis

Digests = list[str]
WrongAnswers = list[tuple[Diagnosis, Digests]]


@dataclass(frozen=True)
class Key:
    kind: str
    salt: str
    """Goes into each digest, so that equal answers to two questions do not look equal."""
    decimals: int
    form: str
    """What the student is told to give, such as "a vector of length 3"."""
    form_without_size: str
    right: Digests = field(default_factory=list)
    """A kind that cannot compare digests stores other texts here, one for each right answer."""
    mistakes: WrongAnswers = field(default_factory=list)
    """The wrong answers in the author's catalogue."""
    relations: WrongAnswers = field(default_factory=list)
    """Those that any question has, such as the wrong sign. A catalogued mistake comes first."""
    entries: dict[str, "Key"] = field(default_factory=dict)
    """If the answer is a dict, the key to each entry by its label."""
    details: dict[str, Any] = field(default_factory=dict)
    """What the kind needs to read an answer, such as a question's options. Students may see it."""
    is_form_only: bool = False
    """Whether any answer of the right form passes."""

    @property
    def kinds(self) -> set[str]:
        """Its own, and those of its entries."""
        return {self.kind, *(each.kind for each in self.entries.values())}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Key":
        def wrong_answers(pairs: list[Any]) -> WrongAnswers:
            return [(Diagnosis(**diagnosis), digests) for diagnosis, digests in pairs]

        return replace(
            cls(**data),
            mistakes=wrong_answers(data["mistakes"]),
            relations=wrong_answers(data["relations"]),
            entries={label: cls.from_json(each) for label, each in data["entries"].items()},
        )

    def forms_only(self) -> "Key":
        """A key that accepts any well-formed answer, and so confirms none, nor even its size."""
        form = self.form_without_size
        entries = {label: each.forms_only() for label, each in self.entries.items()}
        nothing: dict[str, Any] = {"right": [], "mistakes": [], "relations": []}
        return replace(self, form=form, entries=entries, is_form_only=True, **nothing)

    def also(self, other: "Key") -> "Key":
        """A key that accepts, and diagnoses, what either of these does."""
        return replace(
            self,
            right=self.right + other.right,
            mistakes=self.mistakes + other.mistakes,
            relations=self.relations + other.relations,
            entries={
                label: each.also(other.entries[label]) if label in other.entries else each
                for label, each in self.entries.items()
            },
        )
