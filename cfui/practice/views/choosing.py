"""The Exercises tab: the choice of a topic, a number and the ratings, above that exercise."""

from functools import partial

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.kit import controls
from cfui.kit.page_state import calling, setting
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.locale import translated
from cfui.practice.desk import MAX_NUMBER, SOURCES, Desk
from cfui.practice.exercise import Unsuitable
from cfui.practice.progress import HELPED, SOLVED
from cfui.practice.topics import TOPICS
from cfui.practice.views import exercise
from cfui.practice.views.state import Practice


def show(session: Session, practice: Practice) -> None:
    desk, choosers = practice.desk, controls.row("practice_choosers")
    with choosers:
        _choosers(session, desk)
    ratings = session.lesson.ratings if desk.source == "current" else None
    try:
        exercise.show(
            session, practice, desk.topic, desk.number, ratings, partial(desk.go_to, desk.topic, desk.number + 1)
        )
    except Unsuitable as reason:
        st.html(markup.notice(str(reason), " ", say("Choose another topic, or “{option}”.", option=SOURCES["drawn"])))
        return
    tally = practice.record.tally(desk.topic)
    solved = say("Solved in this topic: {count}", count=tally[SOLVED] + tally[HELPED])
    choosers.html(markup.caption(solved), width="content")


def _choosers(session: Session, desk: Desk) -> None:
    controls.choose(
        session,
        st.selectbox,
        say("Topic"),
        "practice_topic",
        {topic: kind.title for topic, kind in TOPICS.items()},
        desk.topic,
        setting(desk, "topic"),
        help=tooltip(TOPICS[desk.topic].term),
        filter_mode=None,
        width=220,
    )
    # Each topic has its own box, or a browser could hand a restarted server one topic's number for another's.
    go_to = calling(partial(desk.go_to, desk.topic))
    number = controls.bound(session, f"practice_number_{desk.topic}", desk.number, go_to)
    st.number_input(translated(say("Exercise")), 1, MAX_NUMBER, **number, width=125)
    source = setting(desk, "source")
    controls.choose(session, st.radio, say("Ratings"), "practice_source", SOURCES, desk.source, source, horizontal=True)
