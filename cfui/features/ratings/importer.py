"""Bringing in one's own ratings: a preview of what was understood, corrections, and only then the import."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from cfcore import Ratings
from cfcore.messages import joined, say, say_count
from cfcore.reading import MAX_BYTES, MAX_RATINGS
from cfcore.slicing import busy_slice
from cfui import markup
from cfui.features.ratings.corrections import LABELS, Form
from cfui.features.ratings.draft import Draft, Upload
from cfui.features.ratings.sheet import sheet
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.lesson.edits import with_matrix
from cfui.lesson.lesson import MAX_SIDE, Lesson
from cfui.locale import translated
from cfui.numbers import exact

PASTED = "the pasted table"  # what a lesson stores in place of a file's name


@cache
def _style() -> str:
    return f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"


def importer(session: Session) -> None:
    draft = page_state.state_of("draft", Draft)
    if arrived := st.session_state.get(f"upload_{draft.round}"):  # an uploader forgets its file when it leaves the page
        draft.take(Upload(arrived.name, arrived.getvalue()))
    st.html(_style())
    with st.container(horizontal=True, vertical_alignment="center", key="import_source"):
        _source(session, draft)
    if not draft.file and not draft.pasted.strip():
        st.button(translated(say("Preview the pasted table")))  # the click itself sends the text
        return
    with st.container():  # for the spinner, so that the controls below keep their places and their focus
        seen = draft.read()
    form = Form(session, draft.corrections, seen, is_file=bool(draft.file))
    with st.container(key="import_preview"):
        with st.container():
            _outcome(session, draft, form)
        with st.container(key="import_sheet"):
            if seen.view.rows:
                st.html(sheet(seen))
        with st.container():
            _other_corrections(session, draft, form)
            if seen.ratings is not None:
                st.html(_result(seen.ratings))


def _source(session: Session, draft: Draft) -> None:
    if draft.file:
        st.html(markup.tag("strong", draft.file.name, style="overflow-wrap: anywhere"))
        controls.action(session, say("Discard this file"), partial(draft.take, None), key="discard_file")
    label = say(
        "A file of ratings (CSV, TSV, text, JSON, xlsx, xls, ods, gz or zip, "
        "up to {megabytes} MB and {ratings:,} ratings)",
        megabytes=MAX_BYTES >> 20,
        ratings=MAX_RATINGS,
    )
    st.file_uploader(translated(label), key=f"upload_{draft.round}")
    if not draft.file:
        shown = controls.bound(session, "import_pasted", draft.pasted, page_state.calling(draft.paste))
        st.text_area(translated(say("Or paste a table")), **shown, height=90, max_chars=2_000_000)


def _outcome(session: Session, draft: Draft, form: Form) -> None:
    """What was understood, or else the error with its answers and the control that mends it."""
    corrections, seen = draft.corrections, form.seen
    refusal = next(iter(corrections.refused.values()), None)
    error, mend = (refusal.reason, refusal.option) if refusal else (seen.error, seen.mend)
    with st.container(key="import_outcome"):
        if seen.ratings is None or refusal:
            st.html(markup.notice(error, " ", say("Nothing was changed."), kind="problem"))
            _answers(session, draft, () if refusal else seen.choices)
        else:
            st.html(markup.notice(_summary(seen.ratings), kind="good"))
            accept = partial(_accept, session, draft)
            controls.action(session, say("Use these ratings"), accept, type="primary", key="accept_import")

    # A control that has come out stays out, or it would vanish under the hand that is using it.
    needed = [option for option in (mend, *(("values", "missing") if seen.words else ())) if option in LABELS]
    corrections.in_view = list(dict.fromkeys([*needed, *corrections.in_view]))
    corrections.is_unfolded |= bool(error and not needed and not seen.choices and (seen.view.rows or seen.sheets))
    with st.container(key="import_form_in_view"):
        form.draw(corrections.in_view)


def _other_corrections(session: Session, draft: Draft, form: Form) -> None:
    corrections = draft.corrections
    others = [option for option in form.options() if option not in corrections.in_view]
    if others:
        label = translated(say("Correct what was understood"))
        fold = st.expander(label, expanded=corrections.is_unfolded, key=f"import_fold_{draft.round}")
        with fold, st.container(key="import_form"):
            form.draw(others)
    if corrections.options:
        with st.container(horizontal=True, vertical_alignment="center"):
            if changed := [label for option, label in LABELS.items() if option in corrections.options]:
                note = say("Corrected: {settings}", settings=joined(changed, " · "))
                st.html(markup.tag("p", note, css="cf-changed"), width="content")
            controls.action(session, say("Clear the corrections"), draft.start_again, key="clear_corrections")


def _answers(session: Session, draft: Draft, choices: tuple[tuple[str, dict[str, Any]], ...]) -> None:
    with controls.row():
        for number, (label, options) in enumerate(choices):
            answer = partial(draft.corrections.answer, options)
            controls.action(session, markup.plain_label(label), answer, key=f"choice_{number}")


def _summary(ratings: Ratings) -> str:
    (users, items), (low, high) = ratings.shape, ratings.scale
    return say(
        "Understood: {ratings} by {users} of {items}, on a scale of {low} to {high}.",
        ratings=say_count("{count} rating", "{count:,} ratings", len(ratings)),
        users=say_count("{count} user", "{count:,} users", users),
        items=say_count("{count} item", "{count:,} items", items),
        low=exact(low),
        high=exact(high),
    )


def _accept(session: Session, draft: Draft) -> None:
    """The click may bring a last correction with it, so the ratings are not simply those that were on the page."""
    if (ratings := draft.read().ratings) is None or draft.corrections.refused:
        return
    name, large = draft.file.name if draft.file else PASTED, max(ratings.shape) > MAX_SIDE
    session.imported = dict.fromkeys(("compare", "recommend"), "import" if large else "lesson")
    shown = busy_slice(ratings, 20, 12) if large else ratings
    whole: dict[str, Any] = {"upload": name, "dataset": ratings} if large else {}
    session.change(lambda lesson: replace(with_matrix(lesson, shown), **whole))
    done = say("Imported the pasted table.") if name == PASTED else say("Imported {file}.", file=name)
    advice = say("Predictions and Recommend list each user's top items. Undo brings back the matrix before.")
    alone = say("These are one person's ratings. Collaborative filtering needs other people's too, so add some users.")
    session.news = (joined([done, alone if len(ratings.users) == 1 else advice]),)
    draft.paste("")
    draft.take(None)


def _result(ratings: Ratings) -> markup.Html:
    title = markup.heading(say("The first users and items, as they would be imported"))
    return markup.join(*map(markup.caption, ratings.notes[:12]), title, _corner(ratings))


def _corner(ratings: Ratings, rows: int = 5, columns: int = 5) -> markup.Html:
    def text(row: int, column: int) -> str:
        return "" if (n := ratings.find(row, column)) is None else exact(ratings.values[n])

    items = ratings.items[:columns]
    body = [
        [user, *(text(row, column) for column in range(len(items)))] for row, user in enumerate(ratings.users[:rows])
    ]
    return markup.table([say("User"), *items], body)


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
