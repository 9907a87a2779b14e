"""The numbers that a reader can set in a chapter, and the controls that set them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from cfui.markup import Html, tag

Point = tuple[float, float]
Value = float | Point


@dataclass(frozen=True)
class Dial:
    """A number or a point. A switch is 0 or 1, and a choice is its position."""

    start: Value
    least: float
    most: float
    step: float = 1

    def fitted(self, value: Value) -> Value:
        """The nearest value that its control could have set."""
        if isinstance(value, tuple) != isinstance(self.start, tuple):
            return self.start
        if isinstance(value, tuple):
            return self._snapped(value[0]), self._snapped(value[1])
        return self._snapped(value)

    def _snapped(self, number: float) -> float:
        return round(round(min(max(number, self.least), self.most) / self.step) * self.step, 6)


@dataclass(frozen=True)
class Board:
    """One chapter's view of the reader's values."""

    chapter: str
    dials: Mapping[str, Dial]
    values: Mapping[str, Value]  # of the whole course, by full name

    def name(self, dial: str) -> str:
        return f"{self.chapter}.{dial}"

    def is_set(self, dial: str) -> bool:
        return self.name(dial) in self.values

    def _value(self, dial: str) -> Value:
        return self.dials[dial].fitted(self.values[self.name(dial)]) if self.is_set(dial) else self.dials[dial].start

    def number(self, dial: str) -> float:
        return cast(float, self._value(dial))

    def whole(self, dial: str) -> int:
        return round(self.number(dial))

    def point(self, dial: str) -> Point:
        return cast(Point, self._value(dial))

    def of(self, chapter: str, dials: Mapping[str, Dial]) -> "Board":
        """What the reader did in another chapter."""
        return Board(chapter, dials, self.values)

    def change(self, to: Mapping[str, Value | None] = {}, by: Mapping[str, float] = {}) -> dict[str, str]:
        """Attributes that make a click on any element set dials. None sets one back to its start."""
        change: dict[str, Any] = {"set": {self.name(dial): value for dial, value in to.items()}}
        change["add"] = {self.name(dial): amount for dial, amount in by.items()}
        return {"data-change": json.dumps(change)}

    def button(
        self,
        label: object,
        to: Mapping[str, Value | None] = {},
        by: Mapping[str, float] = {},
        main: bool = False,
        pressed: bool | None = None,
    ) -> Html:
        state = {} if pressed is None else {"aria-pressed": json.dumps(pressed)}
        return tag("button", label, css="main" * main, **self.change(to, by), **state)

    def reset(self, label: str, *dials: str) -> Html:
        """A quiet button, which shows once one of the dials has been moved."""
        css = "quiet" if any(map(self.is_set, dials)) else "quiet idle"
        return tag("button", label, css=css, **self.change(dict.fromkeys(dials)))

    def choice(self, dial: str, label: str, options: Sequence[object]) -> Html:
        first = round(self.dials[dial].least)
        buttons = (self.button(text, {dial: n}, pressed=n == self.whole(dial)) for n, text in enumerate(options, first))
        return tag("div", tag("span", label), *buttons, css="choice", role="group")

    def switch(self, dial: str, label: str) -> Html:
        is_on = bool(self.whole(dial))
        state = {"aria-checked": json.dumps(is_on), "role": "switch"}
        return tag("button", label, **self.change({dial: int(not is_on)}), **state)

    def slider(self, dial: str, label: object) -> Html:
        """`label` also says the value."""
        bounds = self.dials[dial]
        numbers = {"min": bounds.least, "max": bounds.most, "step": bounds.step, "value": self.number(dial)}
        attributes = {name: f"{number:g}" for name, number in numbers.items()} | {"data-name": self.name(dial)}
        return tag("label", tag("span", label), tag("input", type="range", **attributes), css="slider")


def controls(*parts: object) -> Html:
    return tag("div", *parts, css="controls")


def side_by_side(*parts: object) -> Html:
    """On a phone they stack."""
    return tag("div", *parts, css="panels")


def readout(*parts: object) -> Html:
    """The sentence under a figure, which says what it shows now."""
    return tag("p", *parts, css="readout", role="status")


def strong(text: object, color: str = "") -> Html:
    return tag("b", text, style=color and f"color:{color}")
