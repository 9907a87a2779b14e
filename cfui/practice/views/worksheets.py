"""The teacher's form for worksheets, and the three downloads."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cfcore.messages import listing, say, say_count
from cfui import markup
from cfui.kit import controls
from cfui.kit.page_state import calling
from cfui.kit.session import Session
from cfui.locale import LANGUAGE, translated
from cfui.practice.form import Form, Order
from cfui.practice.topics import TOPICS
from cfui.practice.views.state import Practice
from cfui.practice.worksheets import MAX_LENGTH, MAX_STUDENTS, Worksheets, make_worksheets


def show(session: Session, practice: Practice) -> None:
    def place_order() -> None:
        practice.ordered = practice.form.order

    fields, result = st.columns([3, 2], gap="medium")
    with fields, st.container(key="worksheet_order", border=True):
        _fields(session, practice.form)
        controls.action(session, say("Make the worksheets"), place_order, type="primary", key="worksheet_make")
    with result:
        st.html(
            markup.notice(
                say(
                    "This is for practice, not a secure exam: "
                    "anyone who knows or guesses the seed phrase can make the answer key."
                )
            )
        )
        order = practice.form.order
        if order != practice.ordered:  # whatever was made is not what the form says
            return
        if practice.made is None or practice.made[:2] != (order, LANGUAGE.get()):
            with st.spinner(translated(say("Drawing each student's numbers…"))):
                practice.made = order, LANGUAGE.get(), _make(order)
        if isinstance(made := practice.made[2], str):
            st.html(markup.notice(made, kind="problem"))
        else:
            _downloads(made)


def _fields(session: Session, form: Form) -> None:
    def change(**fields: Any) -> None:
        form.order = replace(form.order, **fields)

    def bound(name: str) -> dict[str, Any]:
        write = calling(lambda value: change(**{name: value}))
        return controls.bound(session, f"worksheet_{name}", getattr(form.order, name), write)

    titles = {topic: translated(kind.title) for topic, kind in TOPICS.items()}
    write = calling(lambda topics: change(topics=tuple(topics)))
    topics = controls.bound(session, "worksheet_topics", list(form.order.topics), write, "default")
    st.pills(translated(say("Topics")), list(titles), **topics, format_func=titles.__getitem__, selection_mode="multi")
    st.text_area(translated(say("Class list, one name on each line")), **bound("names"), height=140)
    st.html(markup.caption(say("This browser tab keeps the list until you close it. Links do not carry it.")))
    with controls.row():
        st.number_input(
            translated(say("Or, with no list, how many sheets")), 1, MAX_STUDENTS, **bound("count"), width=230
        )
        st.text_input(
            translated(say("Seed phrase")),
            **bound("phrase"),
            live=True,
            max_chars=MAX_LENGTH,
            help=translated(
                say("The same phrase and name always give the same numbers. Change the phrase for a new set.")
            ),
            width=280,
        )


def _make(order: Order) -> Worksheets | str:
    students = order.names.splitlines() if order.names.strip() else order.count
    try:
        return make_worksheets(order.topics, students, order.phrase)
    except ValueError as error:
        return str(error)


def _downloads(made: Worksheets) -> None:
    count, names = len(made.students), listing(made.students, 4)
    done = say_count("Made {count} sheet: {names}.", "Made {count} sheets: {names}.", count, names=names)
    st.html(markup.notice(done, kind="good"))
    for label, data, name, mime in (
        (say("Download the worksheets"), made.sheets, "worksheets.html", "text/html"),
        (say("Download the answer key"), made.key, "answer-key.html", "text/html"),
        (say("Download the answers as CSV"), made.answers, "answers.csv", "text/csv"),
    ):
        st.download_button(translated(label), data, name, mime, on_click="ignore", key=f"download_{name}", width=260)
    st.html(
        markup.caption(say("Open a file in a browser and print it, with no internet. Each student starts a new page."))
    )
