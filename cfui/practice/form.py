"""The worksheet form. It holds students' names, so it is kept apart from all that outlives a tab."""

from dataclasses import asdict, dataclass

from cfui.kit.keeping import Document
from cfui.practice import stored
from cfui.practice.topics import TOPICS
from cfui.practice.worksheets import MAX_STUDENTS


@dataclass(frozen=True)
class Order:
    topics: tuple[str, ...] = ("biases", "pearson", "user")
    names: str = ""
    count: int = 30
    phrase: str = "Week 1"


@dataclass
class Form:
    order: Order = Order()

    def to_document(self) -> Document:
        return asdict(self.order)

    def take_up(self, document: Document) -> None:
        topics = stored.texts(document.get("topics", list(Order.topics)))
        self.order = Order(
            tuple(topic for topic in dict.fromkeys(topics) if topic in TOPICS),
            stored.text(document.get("names")),
            stored.count(document.get("count"), MAX_STUDENTS, Order.count),
            stored.text(document.get("phrase"), Order.phrase),
        )
