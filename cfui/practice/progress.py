"""How far a learner has come with each exercise. All of a browser's tabs share this record."""

from collections import Counter
from dataclasses import dataclass, field

from cfui.kit.keeping import Document
from cfui.practice import stored
from cfui.practice.topics import TOPICS

# An exercise only ever moves on through these, and stays at any of the last three.
TRIED, HINTED, SHOWN, HELPED, SOLVED = OUTCOMES = "tried", "hinted", "shown", "helped", "solved"


def furthest(*outcomes: object) -> object:
    return max(outcomes, key=lambda outcome: OUTCOMES.index(outcome) if outcome in OUTCOMES else -1)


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
        kept = {topic: stored.mapping(stored.mapping(document.get("outcomes")).get(topic)) for topic in TOPICS}
        sound = {topic: {name: each for name, each in kept[topic].items() if each in OUTCOMES} for topic in TOPICS}
        self.outcomes = {topic: outcomes for topic, outcomes in sound.items() if outcomes}
        self.left_open = {key: document[key] for key in ("topic", "source", "numbers", "attempt") if key in document}
