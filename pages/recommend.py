"""Top-N lists for the visitor, or for any user of the data."""

import streamlit as st

from cfui import controls, markup
from cfui.heavy.sources import choose_source
from cfui.page import open_page
from cfui.page_state import state_of
from cfui.recommend import item_map, lists, rating, setup
from cfui.recommend.catalog import catalog_of
from cfui.recommend.state import Visitor, keep_in_browser, person_of
from cfui.recommend.style import STYLE

session = open_page("Recommend", "Rate a few films: what would each method show you next, and why?")
visitor = state_of("visitor", Visitor)
st.html(STYLE)
with st.container(key="recommend_storage", gap=None):
    keep_in_browser(session, visitor)

with controls.row("controls"):
    source = choose_source(session, visitor)
    setup.whom(session, visitor, source.ratings)
    min_support = setup.list_settings(session, visitor, source.ratings)
    with st.container(width=560):
        st.html(source.caption)
catalog, person = catalog_of(source.ratings), person_of(visitor, source)

left, right = st.columns([4, 11], gap="small")
with left:
    if visitor.user is None:
        rating.panel(session, visitor, source, catalog)
    else:
        rating.ratings_of(session, visitor, source, person)
with right:
    with st.container(key="example_notice"):
        if person.is_example:
            st.html(markup.notice(f"Rate any {source.noun} to make this yours. Until then, it is for “{person.name}”."))
    controls.tabs(
        session,
        {
            "Recommendations": lambda: lists.show(source, catalog.recommender, person, visitor.top_n, min_support),
            "Map": lambda: item_map.show(session, visitor, source, catalog, person, min_support),
        },
    )
