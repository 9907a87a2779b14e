"""How far a learner has come with each exercise. All of a browser's tabs share this record."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Struct

from cfui.kit.keeping import Document, one_of, salvaged
from cfui.practice.topics import Topic

# An exercise only ever moves on through these, and stays at any of the last three.
TRIED, HINTED, SHOWN, HELPED, SOLVED = OUTCOMES = "tried", "hinted", "shown", "helped", "solved"


def furthest(*outcomes: object) -> object:
    return max(outcomes, key=lambda outcome: OUTCOMES.index(outcome) if outcome in OUTCOMES else -1)


class _Kept(Struct):
    outcomes: dict[Topic, dict[str, Annotated[str, one_of(OUTCOMES)]]] = {}


@dataclass
class Record:
    outcomes: dict[str, dict[str, str]] = field(default_factory=dict)  # topic → exercise id → outcome
    # Release 1.0.0 kept the open exercise in the same document. It stays there until a tab has taken it over.
    left_open: Document = field(default_factory=dict)

    def advance(self, topic: str, exercise: str, outcome: str) -> None:
        outcomes = self.outcomes.setdefault(topic, {})
        so_far = outcomes.get(exercise, TRIED)
        if so_far in (TRIED, HINTED):
            outcomes[exercise] = HELPED if (so_far, outcome) == (HINTED, SOLVED) else str(furthest(so_far, outcome))

    def tally(self, topic: str) -> Counter[str]:
        return Counter(self.outcomes.get(topic, {}).values())

    def to_document(self) -> Document:
        return self.left_open | {"outcomes": self.outcomes}

    def take_up(self, document: Document) -> None:
        self.outcomes = {topic: each for topic, each in salvaged(document, _Kept).outcomes.items() if each}
        self.left_open = {key: document[key] for key in ("topic", "source", "numbers", "attempt") if key in document}
