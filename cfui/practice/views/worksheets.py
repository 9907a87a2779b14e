"""The teacher's form for worksheets, and the three downloads."""

import streamlit as st

from cfui import controls, markup
from cfui.practice.printing import NOT_AN_EXAM
from cfui.practice.topics import TOPICS
from cfui.practice.views.state import Order, field_of
from cfui.practice.worksheets import MAX_LENGTH, MAX_STUDENTS, Worksheets, make_worksheets
from cfui.state.session import Session


def show(session: Session, order: Order) -> None:
    form, result = st.columns([3, 2], gap="medium")
    with form, st.form("worksheet_order"):
        _fields(session, order)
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


def _fields(session: Session, order: Order) -> None:
    def bound(name: str) -> str:
        return controls.bind(session, f"worksheet_{name}", getattr(order, name), field_of(order, name))

    titles = {topic: kind.title for topic, kind in TOPICS.items()}
    st.pills("Topics", list(titles), format_func=titles.__getitem__, selection_mode="multi", key=bound("topics"))
    st.text_area("Class list, one name on each line", key=bound("names"), height=140)
    with controls.row():
        st.number_input("Or, with no list, how many sheets", 1, MAX_STUDENTS, key=bound("count"), width=230)
        st.text_input(
            "Seed phrase",
            key=bound("phrase"),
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
