"""An import that has not been accepted yet: what to read, the corrections so far, and how the reading went."""

import io
import threading
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import streamlit as st

from cfcore.messages import say
from cfcore.names import shortened
from cfcore.reading import Preview, preview
from cfui.lesson.edits import MAX_NAME
from cfui.locale import translated
from cfui.runtime.memory import give_back_memory

OUTDATES = {  # after a change to one option, these would point at other rows and columns
    "sheet": ("columns", "header", "names", "cells", "drop_rows", "keep_rows"),
    **dict.fromkeys(("layout", "encoding", "header", "names", "cells"), ("columns",)),
}
_reading = threading.Lock()  # a large file takes some 200 MB while it is read, so read one at a time


class Upload(NamedTuple):
    name: str
    content: bytes


class Refusal(NamedTuple):
    option: str
    text: str  # as it was typed
    reason: str


@dataclass
class Corrections:
    """All that belongs to one file, and goes with it."""

    options: dict[str, Any] = field(default_factory=dict)  # the reader's arguments
    refused: dict[str, Refusal] = field(default_factory=dict)  # by the box that it was typed in
    words: list[str] = field(default_factory=list)  # in the order met, so that their boxes keep their places
    in_view: list[str] = field(default_factory=list)  # options that an error brought out of the fold, latest first
    is_unfolded: bool = False

    def change(self, option: str, value: Any) -> None:
        gone = (option, *OUTDATES.get(option, ()))
        kept = {name: old for name, old in self.options.items() if name not in gone}
        self.options = kept if value is None else kept | {option: value}

    def answer(self, options: dict[str, Any]) -> None:
        self.options = self.options | options


@dataclass
class Draft:
    """It outlives its widgets, and is in this visitor's session alone."""

    file: Upload | None = None
    pasted: str = ""
    corrections: Corrections = field(default_factory=Corrections)
    seen: tuple[object, Preview] | None = None  # what was read, with which options, and how that went
    round: int = 0  # a new round has a new, empty uploader

    def paste(self, text: str) -> None:
        self.pasted = text
        self.start_again()

    def take(self, file: Upload | None) -> None:
        self.file, self.seen, self.round = file, None, self.round + 1
        self.start_again()

    def start_again(self) -> None:
        self.corrections = Corrections()

    def read(self) -> Preview:
        """A run that was overtaken may still be reading an earlier file, so each result says what it is of."""
        asked = content, options = self.file.content if self.file else self.pasted.encode(), self.corrections.options
        if (seen := self.seen) is None or seen[0] != asked:
            with st.spinner(translated(say("Reading…"))), _reading:
                if (seen := self.seen) is None or seen[0] != asked:
                    seen = self.seen = asked, _with_short_names(preview(io.BytesIO(content), **options))
                    give_back_memory()
        return seen[1]


def _with_short_names(seen: Preview) -> Preview:
    """Names of any length would make a lesson too large to open again."""
    ratings = seen.ratings
    if ratings is None or not (count := sum(len(name) > MAX_NAME for name in (*ratings.users, *ratings.items))):
        return seen
    note = say(
        "Shortened {count:,} name(s) that had more than the limit of {limit} characters.", count=count, limit=MAX_NAME
    )
    users, items = shortened(ratings.users, MAX_NAME), shortened(ratings.items, MAX_NAME)
    return replace(seen, ratings=replace(ratings, users=users, items=items, notes=(note, *ratings.notes)))
