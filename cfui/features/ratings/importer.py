"""Bringing in one's own ratings: a preview of what was understood, corrections, and only then the import."""

import io
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from cfcore import Ratings
from cfcore.messages import joined, say
from cfcore.names import shortened
from cfcore.reading import ENCODINGS, MAX_BYTES, MAX_RATINGS, Preview, preview
from cfcore.slicing import busy_slice
from cfui import markup
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.lesson.edits import MAX_NAME, with_matrix
from cfui.lesson.lesson import MAX_SIDE, Lesson
from cfui.locale import translated
from cfui.numbers import exact, parse_number
from cfui.runtime.memory import give_back_memory

LAYOUTS = {"users": say("A row for each user"), "items": say("A row for each item"), "long": say("One rating a line")}
ROLES = {"user": say("User column"), "item": say("Item column"), "rating": say("Rating column")}
PASTED = "the pasted table"  # what a lesson stores in place of a file's name
MAX_COLUMN_CHOICES = 300
_reading = threading.Lock()  # a large file takes some 200 MB while it is read, so read one at a time


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass
class Draft:
    """An import that has not been accepted yet. It outlives its widgets, and is in this visitor's session alone."""

    file: Upload | None = None
    pasted: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    seen: tuple[object, Preview] | None = None  # what was read, with which options, and how that went
    round: int = 0  # a new round has a new, empty uploader

    def paste(self, text: str) -> None:
        self.pasted, self.options = text, {}

    def take(self, file: Upload | None) -> None:
        self.file, self.options, self.seen, self.round = file, {}, None, self.round + 1

    def correct(self, **options: Any) -> None:
        renewed = {"layout", "sheet", "encoding"} & set(options)  # the columns are then other columns
        options = self.options | ({"columns": None} if renewed else {}) | options
        self.options = {name: value for name, value in options.items() if value is not None}

    def read(self) -> Preview:
        """A run that was overtaken may still be reading an earlier file, so each result says what it is of."""
        asked = content, options = self.file.content if self.file else self.pasted.encode(), self.options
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


def importer(session: Session) -> None:
    draft = page_state.state_of("draft", Draft)
    if arrived := st.session_state.get(f"upload_{draft.round}"):  # an uploader forgets its file when it leaves the page
        draft.take(Upload(arrived.name, arrived.getvalue()))
    label = say(
        "A file of ratings (CSV, TSV, text, xlsx, xls or ods, up to {megabytes} MB and {ratings:,} ratings)",
        megabytes=MAX_BYTES >> 20,
        ratings=MAX_RATINGS,
    )
    st.file_uploader(translated(label), key=f"upload_{draft.round}")
    if file := draft.file:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(markup.tag("strong", file.name, style="overflow-wrap: anywhere"))
            controls.action(session, say("Discard this file"), partial(draft.take, None), key="discard_file")
    else:
        shown = controls.bound(session, "import_pasted", draft.pasted, page_state.calling(draft.paste))
        st.text_area(translated(say("Or paste a table")), **shown, height=90, max_chars=2_000_000)
        if not draft.pasted.strip():
            st.button(translated(say("Preview the pasted table")))  # the click itself sends the text
            return
    seen = draft.read()
    _outcome(session, draft, seen, file.name if file else PASTED)
    with st.expander(
        translated(say("Correct what was understood")), expanded=seen.ratings is None and not seen.choices
    ):
        _corrections(session, draft, seen, is_file=bool(file))


def _outcome(session: Session, draft: Draft, seen: Preview, name: str) -> None:
    if (ratings := seen.ratings) is None:
        head = markup.table([""] * max(map(len, seen.head)), seen.head) if seen.head else ""
        st.html(markup.join(markup.notice(seen.error, " ", say("Nothing was changed."), kind="problem"), head))
        with controls.row():
            for number, (label, options) in enumerate(seen.choices):
                controls.action(
                    session, markup.plain_label(label), partial(draft.correct, **options), key=f"choice_{number}"
                )
        return
    (users, items), (low, high) = ratings.shape, ratings.scale
    summary = say(
        "Understood: {ratings:,} ratings by {users:,} users of {items:,} items, on a scale of {low} to {high}.",
        ratings=len(ratings),
        users=users,
        items=items,
        low=exact(low),
        high=exact(high),
    )
    st.html(
        markup.join(markup.notice(summary, kind="good"), _corner(ratings), *map(markup.caption, ratings.notes[:12]))
    )

    def accept() -> None:
        large = max(ratings.shape) > MAX_SIDE
        session.imported = dict.fromkeys(("compare", "recommend"), "import" if large else "lesson")
        shown = busy_slice(ratings, 20, 12) if large else ratings
        whole: dict[str, Any] = {"upload": name, "dataset": ratings} if large else {}
        session.change(lambda lesson: replace(with_matrix(lesson, shown), **whole))
        done = say("Imported the pasted table.") if name == PASTED else say("Imported {file}.", file=name)
        advice = say("Predictions and Recommend list each user's top items. Undo brings back the matrix before.")
        session.news = (joined([done, advice]),)
        draft.paste("")
        draft.take(None)

    controls.action(session, say("Use these ratings"), accept, type="primary", key="accept_import")


def _corner(ratings: Ratings, rows: int = 5, columns: int = 5) -> markup.Html:
    def text(row: int, column: int) -> str:
        return "" if (n := ratings.find(row, column)) is None else exact(ratings.values[n])

    items = ratings.items[:columns]
    body = [
        [user, *(text(row, column) for column in range(len(items)))] for row, user in enumerate(ratings.users[:rows])
    ]
    return markup.table([say("User"), *items], body)


def _corrections(session: Session, draft: Draft, seen: Preview, is_file: bool) -> None:
    def writer(option: str, read: Any = lambda value: value) -> controls.Write:
        def write(lesson: Lesson, value: Any) -> Lesson:
            draft.correct(**{option: read(value)})
            return lesson

        return write

    def select(
        name: str, label: str, choices: Mapping[Any, str], value: object, write: controls.Write | None = None
    ) -> None:
        key = f"import_{name}_{abs(hash(tuple(choices)))}"
        controls.choose(session, st.selectbox, label, key, choices, value, write or writer(name), width=200)

    with controls.row():
        select("layout", say("Layout"), LAYOUTS, draft.options.get("layout", seen.layout))
        if len(seen.sheets) > 1:
            select("sheet", say("Sheet"), {sheet: sheet for sheet in seen.sheets}, seen.sheet)
        if is_file and not seen.sheets:
            encodings = {name: name for name in (*ENCODINGS, seen.encoding) if name}
            select("encoding", say("Encoding"), encodings, seen.encoding)
        missing, scale = draft.options.get("missing", ""), draft.options.get("scale", ())
        shown = controls.bound(
            session,
            "import_missing",
            missing if isinstance(missing, str) else exact(missing),
            writer("missing", _marker),
        )
        st.text_input(
            translated(say("Missing marker")), **shown, placeholder=translated(say("blank, −1, NA…")), width=150
        )
        ends = translated(say("{low} to {high}", low=exact(scale[0]), high=exact(scale[1]))) if scale else ""
        shown = controls.bound(session, "import_scale", ends, writer("scale", _scale))
        st.text_input(translated(say("Scale")), **shown, placeholder=translated(say("such as 1 to 5")), width=150)
        if seen.layout == "long" and len(seen.labels) >= 3:
            used = list(seen.columns if len(seen.columns) == 3 else draft.options.get("columns", seen.labels[:3]))
            labels = {label: label for label in seen.labels}
            for n, (role, title) in enumerate(ROLES.items()):
                select(role, title, labels, used[n], writer("columns", partial(_with_column, used, n)))
    if seen.layout != "long" and 0 < len(seen.labels) <= MAX_COLUMN_CHOICES:
        used = [label for label in draft.options.get("columns", seen.columns) if label in seen.labels]
        shown = controls.bound(
            session,
            f"import_columns_{abs(hash(seen.labels))}",
            used,
            writer("columns", lambda kept: kept or None),
            "default",
        )
        st.multiselect(translated(say("Columns that hold ratings")), seen.labels, **shown)


def _with_column(used: list[str], role: int, label: str) -> list[str]:
    """A column that another role had is swapped with it."""
    return [label if n == role else used[role] if old == label else old for n, old in enumerate(used)]


def _marker(text: str) -> float | str | None:
    try:
        return parse_number(text)
    except ValueError:
        return text.strip() or None


def _scale(text: str) -> tuple[float, ...] | None:
    """Between the ends stands a dash, a space, or the word for "to" in any language."""
    ends = re.fullmatch(r"\s*(\S+?)\s*(?:to|[^\W\d]+\s|\.\.|[-–~\s])\s*(\S+)\s*", text)
    if text.strip() and not ends:
        raise ValueError(say("Give the scale as two numbers, such as 1 to 5."))
    return tuple(map(parse_number, ends.groups())) if ends else None


def large_import(session: Session) -> None:
    """A data set beyond the lesson pages' size: offer a slice of it, or ask for it again after a refresh."""
    name, dataset = session.lesson.upload, session.lesson.dataset
    if name is None:
        return
    with controls.row("large_import", border=True):
        if dataset is None:
            st.html(markup.tag("p", _not_stored(name)))
            controls.button(session, say("Dismiss"), partial(replace, upload=None), key="dismiss_upload")
            return
        st.html(markup.tag("p", _too_large(name, dataset)))
        for side, label, value in ("users", say("Users in the slice"), 20), ("items", say("Items in the slice"), 12):
            st.number_input(translated(label), 1, MAX_SIDE, value, key=f"slice_{side}", width=130)

        def take(lesson: Lesson) -> Lesson:
            users, items = st.session_state["slice_users"], st.session_state["slice_items"]
            return with_matrix(lesson, busy_slice(dataset, users, items))

        controls.button(session, say("Take this slice"), take, key="take_slice")


def _not_stored(name: str) -> str:
    again = (
        say("To use all of the pasted table again, paste it again.")
        if name == PASTED
        else say("To use all of {file} again, import the file again.", file=name)
    )
    return joined([say("Uploads are not stored."), again, say("The matrix here is kept.")])


def _too_large(name: str, dataset: Ratings) -> str:
    users, items = dataset.shape
    size = (
        say("The pasted table has {users:,} users and {items:,} items.", users=users, items=items)
        if name == PASTED
        else say("{file} has {users:,} users and {items:,} items.", file=name, users=users, items=items)
    )
    offer = say(
        "The lesson pages take a slice of up to {most} × {most}, with the most rated items. "
        "Compare and Recommend can use all of it.",
        most=MAX_SIDE,
    )
    return joined([size, offer])
