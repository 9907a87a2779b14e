"""The worksheet form. It holds students' names, so it is kept apart from all that outlives a tab."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated

from msgspec import Meta

from cfui.kit.keeping import Document, salvaged
from cfui.practice.topics import Topic
from cfui.practice.worksheets import MAX_STUDENTS


@dataclass(frozen=True)
class Order:
    topics: tuple[Topic, ...] = ("biases", "pearson", "user")
    names: str = ""
    count: Annotated[int, Meta(ge=1, le=MAX_STUDENTS)] = 30
    phrase: str = "Week 1"  # a seed, so the same in every language


@dataclass
class Form:
    order: Order = Order()

    def to_document(self) -> Document:
        return asdict(self.order)

    def take_up(self, document: Document) -> None:
        order = salvaged(document, Order)
        self.order = replace(order, topics=tuple(dict.fromkeys(order.topics)))
