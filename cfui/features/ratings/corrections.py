"""A control for each of the reader's arguments. One that does not apply to the file draws nothing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from cfcore.messages import say
from cfcore.reading import ENCODINGS, Preview
from cfcore.reading.corrections import letters_of
from cfcore.reading.values import markers_in
from cfui import markup
from cfui.features.ratings import typed
from cfui.features.ratings.draft import Corrections, Refusal
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.locale import translated
from cfui.numbers import exact, parse_number

LABELS = {  # in the order shown
    "values": say("Values of words"),
    "sheet": say("Sheet"),
    "layout": say("Layout"),
    "header": say("Header row (0 for none)"),
    "names": say("Name column"),
    "cells": say("Range"),
    "drop_rows": say("Rows to drop"),
    "keep_rows": say("Rows to keep"),
    "scale": say("Scale"),
    "encoding": say("Encoding"),
    "missing": say("Missing markers"),
    "columns": say("Columns that hold ratings"),
}
LAYOUTS = {"users": say("A row for each user"), "items": say("A row for each item"), "long": say("One rating a line")}
ROLES = {"user": say("User column"), "item": say("Item column"), "rating": say("Rating column")}
WITHOUT = {"user": say("None: one person"), "rating": say("None: clicks")}
MAX_COLUMN_CHOICES = 300


@dataclass
class Form:
    session: Session
    corrections: Corrections
    seen: Preview
    is_file: bool

    def options(self) -> list[str]:
        """Until there is a sheet, only the way to one can be corrected."""
        applies = {
            "sheet": len(self.seen.sheets) > 1,
            "encoding": self.is_file and bool(self.seen.encoding or not self.seen.sheets),
            "names": bool(self.seen.view.rows) and self.seen.layout != "long",
        }
        return [option for option in LABELS if applies.get(option, bool(self.seen.view.rows))]

    def draw(self, options: Iterable[str]) -> None:
        control_of: dict[str, Callable[[], None]] = {
            "values": self._values,
            "sheet": self._sheet,
            "layout": self._layout,
            "header": self._header,
            "names": self._names,
            "cells": self._cells,
            "drop_rows": partial(self._rows, "drop_rows"),
            "keep_rows": partial(self._rows, "keep_rows"),
            "scale": self._scale,
            "encoding": self._encoding,
            "missing": self._missing,
            "columns": self._columns,
        }
        for option in options:
            if option in self.options():
                control_of[option]()

    def _values(self) -> None:
        words, values = self.corrections.words, self._given("values", {})
        current = [*values, *self.seen.words]
        words += [word for word in current if word not in words]

        def with_value(word: str, text: str) -> dict[str, float] | None:
            others = {other: value for other, value in self._given("values", {}).items() if other != word}
            return others | {word: parse_number(text)} if text else others or None

        for n, word in enumerate(words):
            if word in current or f"value_{n}" in self.corrections.refused:
                label = markup.plain_label(say("Value of “{word}”", word=word[:60]))
                shown = exact(values[word]) if word in values else ""
                self._text("values", shown, partial(with_value, word), say("a number"), f"value_{n}", label)

    def _sheet(self) -> None:
        self._select("sheet", {sheet: sheet for sheet in self.seen.sheets}, self._given("sheet", self.seen.sheet))

    def _layout(self) -> None:
        self._select("layout", LAYOUTS, self._given("layout", self.seen.layout))

    def _header(self) -> None:
        shown = self._bound("header", self._given("header", self.seen.header), lambda row: row)
        st.number_input(translated(LABELS["header"]), min_value=0, step=1, **shown)

    def _names(self) -> None:
        view, chosen = self.seen.view, self._given("names", self.seen.names)
        letters = (*map(letters_of, range(min(self.seen.size[1], MAX_COLUMN_CHOICES))), *filter(None, [chosen]))
        titles: dict[str, str] = {}
        if self.seen.header in view.rows:
            titles = dict(zip(view.columns, view.texts[view.rows.index(self.seen.header)], strict=True))
        named = {letter: f"{letter}: {titles[letter][:60]}" if titles.get(letter) else letter for letter in letters}
        self._select("names", {"": say("No names"), **named}, chosen)

    def _cells(self) -> None:
        self._text("cells", self._given("cells", ""), lambda text: text or None, say("such as B3:H40"))

    def _rows(self, option: str) -> None:
        shown, last = typed.rows_text(self._given(option, ())), self.seen.size[0]
        self._text(option, shown, lambda text: typed.rows_in(text, last) or None, say("such as 7, 9-12"))

    def _scale(self) -> None:
        scale = self._given("scale", ())
        shown = translated(say("{low} to {high}", low=exact(scale[0]), high=exact(scale[1]))) if scale else ""
        self._text("scale", shown, lambda text: typed.scale_in(text) if text else None, say("such as 1 to 5"))

    def _encoding(self) -> None:
        chosen = self._given("encoding", self.seen.encoding)
        self._select("encoding", {name: name for name in (*ENCODINGS, chosen) if name}, chosen)

    def _missing(self) -> None:
        markers = list(dict.fromkeys(map(typed.marker_text, markers_in(self._given("missing", None)))))

        def read(texts: list[str]) -> list[float | str] | None:
            return list(dict.fromkeys(map(typed.marker_in, texts))) or None

        st.multiselect(
            translated(LABELS["missing"]),
            list(dict.fromkeys([*markers, *self.seen.words, "0", "−1"])),
            **self._bound("missing", markers, read, keyword="default"),
            placeholder=translated(say("Choose or type what means “not rated”")),
            accept_new_options=True,
            select_all=False,
        )

    def _columns(self) -> None:
        labels, given = self.seen.labels, self._given("columns", self.seen.columns)
        if self.seen.layout == "long" and len(labels) >= 2:
            used = [*(given or labels[:3]), "", ""][:3]
            choices = {label: label for label in (*labels[:MAX_COLUMN_CHOICES], *used) if label in labels}
            for n, (role, title) in enumerate(ROLES.items()):
                offered = choices | ({"": WITHOUT[role]} if role in WITHOUT else {})
                self._select("columns", offered, used[n], partial(_with_column, used, n), role, title)
        elif 0 < len(labels) <= MAX_COLUMN_CHOICES:
            used = [label for label in given if label in labels]
            shown = self._bound("columns", used, lambda kept: kept or None, f"columns_{abs(hash(labels))}", "default")
            st.multiselect(
                translated(LABELS["columns"]), labels, **shown, placeholder=translated(say("Choose columns"))
            )

    def _given(self, option: str, otherwise: Any) -> Any:
        return self.corrections.options.get(option, otherwise)

    def _writer(self, option: str, read: Callable[[Any], Any]) -> controls.Write:
        return page_state.calling(lambda value: self.corrections.change(option, read(value)))

    def _bound(
        self, option: str, value: Any, read: Callable[[Any], Any], box: str = "", keyword: str = "value"
    ) -> dict[str, Any]:
        return controls.bound(self.session, f"import_{box or option}", value, self._writer(option, read), keyword)

    def _select(
        self,
        option: str,
        choices: Mapping[str, str],
        value: object,
        read: Callable[[str], Any] = str,
        box: str = "",
        label: str = "",
    ) -> None:
        key, write = f"import_{box or option}_{abs(hash(tuple(choices.items())))}", self._writer(option, read)
        controls.choose(self.session, st.selectbox, label or LABELS[option], key, choices, value, write)

    def _text(
        self, option: str, shown: str, read: Callable[[str], Any], hint: str, box: str = "", label: str = ""
    ) -> None:
        """What cannot be read stays in its box, and is the import's error until it is mended."""
        refused, box = self.corrections.refused, box or option

        def enter(text: str) -> None:
            refused.pop(box, None)
            try:
                self.corrections.change(option, read(text.strip()))
            except ValueError as error:
                refused[box] = Refusal(option, text, str(error))

        shown = refused[box].text if box in refused else shown
        bound = controls.bound(self.session, f"import_{box}", shown, page_state.calling(enter))
        st.text_input(translated(label or LABELS[option]), **bound, placeholder=translated(hint))


def _with_column(used: list[str], role: int, label: str) -> list[str]:
    """A column that another role had is swapped with it. Clicks have no third column."""
    swapped = [label if n == role else used[role] if label and old == label else old for n, old in enumerate(used)]
    return swapped if swapped[2] else swapped[:2]
