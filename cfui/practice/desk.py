"""What one tab has open: an exercise, and everything typed so far."""

import hashlib
from dataclasses import asdict, dataclass, field

from cfui.kit.keeping import Document
from cfui.practice import stored
from cfui.practice.attempt import Attempt, read_attempt
from cfui.practice.exercise import Exercise
from cfui.practice.topics import TOPICS

SOURCES = {"drawn": "New numbers", "current": "The current matrix"}
MAX_NUMBER = 1_000_000


@dataclass
class Desk:
    topic: str = next(iter(TOPICS))
    source: str = "drawn"
    numbers: dict[str, int] = field(default_factory=dict)  # topic → its open exercise
    attempts: dict[str, Attempt] = field(default_factory=dict)  # by exercise id

    @property
    def number(self) -> int:
        return self.numbers.get(self.topic, 1)

    def go_to(self, topic: str, number: int) -> None:
        self.numbers[topic] = (number - 1) % MAX_NUMBER + 1

    def identify(self, exercise: Exercise) -> str:
        """The id of the open exercise. One that comes round again keeps its id."""
        number = self.number if self.source == "drawn" else 0
        text = f"{self.topic} {exercise.ratings.fingerprint} {exercise.cell} {number}"
        return hashlib.sha256(text.encode()).hexdigest()[:10]

    def attempt(self, exercise_id: str) -> Attempt:
        return self.attempts.setdefault(exercise_id, Attempt())

    def to_document(self) -> Document:
        begun = {name: asdict(attempt) for name, attempt in self.attempts.items() if attempt != Attempt()}
        place = {"topic": self.topic, "source": self.source, "numbers": self.numbers}
        return place | {"attempts": begun}

    def take_up(self, document: Document) -> None:
        if document.get("topic") in list(TOPICS) and document.get("source") in list(SOURCES):
            self.topic, self.source = document["topic"], document["source"]
        numbers, attempts = (stored.mapping(document.get(key)) for key in ("numbers", "attempts"))
        self.numbers = {topic: stored.count(numbers[topic], MAX_NUMBER, 1) for topic in TOPICS if topic in numbers}
        self.attempts = {name: read_attempt(attempt) for name, attempt in attempts.items()}
        if name := stored.text(stored.mapping(document.get("attempt")).get("exercise")):  # the only one, in 1.0.0
            self.attempts[name] = read_attempt(document["attempt"])
