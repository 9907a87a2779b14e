"""Top-N lists for the visitor, or for any user of the data."""

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.features.recommend import item_map, lists, rating, setup
from cfui.features.recommend.catalog import catalog_of
from cfui.features.recommend.state import Visitor, keep_in_browser, person_of
from cfui.features.recommend.style import STYLE
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.kit.page_state import state_of
from cfui.lab.sources import choose_source

session = open_page("recommend", say("Rate a few films: what would each method show you next, and why?"))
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
            invitation = {
                "film": say("Rate any film to make this yours. Until then, it is for “{user}”.", user=person.name),
                "item": say("Rate any item to make this yours. Until then, it is for “{user}”.", user=person.name),
            }
            st.html(markup.notice(invitation[source.noun]))
    controls.tabs(
        session,
        {
            "lists": (
                say("Recommendations"),
                lambda: lists.show(source, catalog, person, visitor.top_n, min_support),
            ),
            "map": (say("Map"), lambda: item_map.show(session, visitor, source, catalog, person, min_support)),
        },
    )
