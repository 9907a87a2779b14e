"""The teacher's form for worksheets, and the three downloads."""

import streamlit as st

from cfui import controls, markup
from cfui.practice.printing import NOT_AN_EXAM
from cfui.practice.topics import TOPICS
from cfui.practice.views.state import Order
from cfui.practice.worksheets import MAX_LENGTH, MAX_STUDENTS, Worksheets, make_worksheets


def show(order: Order) -> None:
    form, result = st.columns([3, 2], gap="medium")
    with form, st.form("worksheet_order"):
        _fields(order)
        submitted = st.form_submit_button("Make the worksheets", type="primary", key="worksheet_make")
    with result:
        st.html(markup.notice(f"{NOT_AN_EXAM}: anyone who knows or guesses the seed phrase can make the answer key."))
        if submitted:
            with st.spinner("Drawing each student's numbers…"):
                _make(order)
        if order.problem:
            st.html(markup.notice(order.problem, kind="problem"))
        if order.made:
            _downloads(order.made)


def _fields(order: Order) -> None:
    """Only the visitor changes these, so each just starts from what it last held."""
    titles = {topic: kind.title for topic, kind in TOPICS.items()}
    order.topics = st.pills(
        "Topics",
        list(titles),
        default=order.topics,
        format_func=titles.__getitem__,
        selection_mode="multi",
        key="worksheet_topics",
    )
    order.names = st.text_area("Class list, one name on each line", order.names, key="worksheet_names", height=140)
    with controls.row():
        label = "Or, with no list, how many sheets"
        order.count = st.number_input(label, 1, MAX_STUDENTS, order.count, key="worksheet_count", width=230)
        order.phrase = st.text_input(
            "Seed phrase",
            order.phrase,
            key="worksheet_phrase",
            max_chars=MAX_LENGTH,
            help="The same phrase and name always give the same numbers. Change the phrase for a new set.",
            width=280,
        )


def _make(order: Order) -> None:
    order.made, order.problem = None, ""
    students = order.names.splitlines() if order.names.strip() else order.count
    try:
        order.made = make_worksheets(order.topics, students, order.phrase)
    except ValueError as error:
        order.problem = str(error)


def _downloads(made: Worksheets) -> None:
    count = f"{len(made.students)} sheet{'s' * (len(made.students) > 1)}"
    st.html(markup.notice(f"Made {count}: {markup.listing(made.students, 4)}.", kind="good"))
    for label, data, name, mime in (
        ("Download the worksheets", made.sheets, "worksheets.html", "text/html"),
        ("Download the answer key", made.key, "answer-key.html", "text/html"),
        ("Download the answers as CSV", made.answers, "answers.csv", "text/csv"),
    ):
        st.download_button(label, data, name, mime, on_click="ignore", key=f"download_{name}", width=260)
    st.html(markup.caption("Open a file in a browser and print it, with no internet. Each student starts a new page."))
