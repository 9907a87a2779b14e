"""Progress by topic."""

import streamlit as st

from cfui import markup
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.practice.progress import HELPED, HINTED, SHOWN, SOLVED, TRIED
from cfui.practice.topics import TOPICS
from cfui.practice.views.state import Practice

COLUMNS = {"Solved alone": [SOLVED], "Solved with hints": [HELPED], "Solution read": [SHOWN], "Begun": [TRIED, HINTED]}


def show(session: Session, practice: Practice) -> None:
    tallies = {kind.title: practice.record.tally(topic) for topic, kind in TOPICS.items()}
    solved = [bool(tally[SOLVED] + tally[HELPED]) for tally in tallies.values()]
    rows = [
        [title, *(sum(tally[outcome] for outcome in outcomes) or "–" for outcomes in COLUMNS.values())]
        for title, tally in tallies.items()
    ]
    st.html(
        markup.join(
            markup.Html("<style>.cf-table{max-height:none !important}</style>"),  # or a phone hides the last topics
            markup.heading(f"You have solved an exercise in {sum(solved)} of {len(TOPICS)} topics."),
            markup.table(["Topic", *COLUMNS], rows, ["lit" * is_solved for is_solved in solved]),
            markup.caption("Each exercise counts once. This browser keeps your progress; links do not carry it."),
        )
    )
    with st.popover("Clear my progress", disabled=not practice.record.outcomes):
        st.html(markup.caption("This also empties the answers that you typed in this tab."))
        controls.action(session, "Yes, clear all topics", practice.clear, key="practice_clear")
