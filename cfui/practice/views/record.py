"""Progress by topic."""

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.locale import translated
from cfui.practice.progress import HELPED, HINTED, SHOWN, SOLVED, TRIED
from cfui.practice.topics import TOPICS
from cfui.practice.views.state import Practice

COLUMNS = {
    (SOLVED,): say("Solved alone"),
    (HELPED,): say("Solved with hints"),
    (SHOWN,): say("Solution read"),
    (TRIED, HINTED): say("Begun"),
}


def show(session: Session, practice: Practice) -> None:
    tallies = {topic: practice.record.tally(topic) for topic in TOPICS}
    solved = [bool(tally[SOLVED] + tally[HELPED]) for tally in tallies.values()]
    rows = [
        [TOPICS[topic].title, *(sum(tally[outcome] for outcome in outcomes) or "–" for outcomes in COLUMNS)]
        for topic, tally in tallies.items()
    ]
    st.html(
        markup.join(
            markup.Html("<style>.cf-table{max-height:none !important}</style>"),  # or a phone hides the last topics
            markup.heading(
                say("You have solved an exercise in {solved} of {total} topics.", solved=sum(solved), total=len(TOPICS))
            ),
            markup.table([say("Topic"), *COLUMNS.values()], rows, ["lit" * is_solved for is_solved in solved]),
            markup.caption(say("Each exercise counts once. This browser keeps your progress; links do not carry it.")),
        )
    )
    with st.popover(translated(say("Clear my progress")), disabled=not practice.record.outcomes):
        st.html(markup.caption(say("This also empties the answers that you typed in this tab.")))
        controls.action(session, say("Yes, clear all topics"), practice.clear, key="practice_clear")
