"""Methods against each other, on ratings that they have not seen."""

from functools import partial

import streamlit as st

from cfui import controls
from cfui.browser import storage
from cfui.compare import setup, tabs
from cfui.compare.state import Comparison
from cfui.heavy.sources import choose_source, find_source, stop_with
from cfui.page import open_page
from cfui.page_state import state_of

session = open_page("Compare", "Which method best predicts ratings that it has not seen?")
state = state_of("comparison", Comparison)
with st.container(key="compare_storage"):
    storage.restore(session, "compare", state, shared=False)
    find_source(session, state)  # a new import changes the choice, which is kept even where the page then ends early
    storage.keep(session, "compare")

with controls.row("controls"):
    source = choose_source(session, state)
    if len(source.ratings) < 2:
        stop_with("A comparison takes at least two ratings: one to learn from, and one to test on.")
    setup.split(session, state, source.ratings)
    with st.container(width=560):
        st.html(source.caption)

views = {
    "Methods": tabs.methods,
    "Questions": tabs.questions,
    "Sweep a setting": tabs.sweep,
    "By number of ratings": tabs.by_count,
    "Protocol": tabs.protocol,
}
controls.tabs(session, {label: partial(view, session, state, source.ratings) for label, view in views.items()})
