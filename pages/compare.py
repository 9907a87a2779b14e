"""Methods against each other, on ratings that they have not seen."""

from functools import partial

import streamlit as st

from cfcore.messages import say
from cfui.features.compare import setup, tabs
from cfui.features.compare.state import Comparison
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.kit.browser import storage
from cfui.kit.page_state import state_of
from cfui.lab.sources import choose_source, find_source, stop_with

session = open_page("compare", say("Which method best predicts ratings that it has not seen?"))
state = state_of("comparison", Comparison)
with st.container(key="compare_storage"):
    storage.restore(session, "compare", state, shared=False)
    find_source(session, state)  # a new import changes the choice, which is kept even where the page then ends early
    storage.keep(session, "compare")

with controls.row("controls"):
    source = choose_source(session, state)
    if len(source.ratings) < 2:
        stop_with(say("A comparison takes at least two ratings: one to learn from, and one to test on."))
    setup.split(session, state, source.ratings)
    with st.container(width=560):
        st.html(source.caption)

views = {
    "methods": (say("Methods"), tabs.methods),
    "questions": (say("Questions"), tabs.questions),
    "sweep": (say("Sweep a setting"), tabs.sweep),
    "by_count": (say("By number of ratings"), tabs.by_count),
    "protocol": (say("Protocol"), tabs.protocol),
}
controls.tabs(
    session, {tab: (label, partial(view, session, state, source.ratings)) for tab, (label, view) in views.items()}
)
