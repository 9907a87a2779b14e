"""The controls of the Recommend page."""

import streamlit as st

from cfcore import Ratings
from cfcore.messages import joined, say
from cfcore.recommending.recommender import usual_support
from cfui.features.recommend.state import Visitor
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.locale import translated

MOST_LISTED_USERS = 1_000


def whom(session: Session, visitor: Visitor, ratings: Ratings) -> None:
    """Empty means the visitor, so that no user's name can be mistaken for them."""

    def choose(name: str | None) -> None:
        if name is not None and name not in ratings.user_index:
            raise ValueError(say("These data have no user named “{name}”.", name=name))
        visitor.user = name

    visitor.user = visitor.user if visitor.user in ratings.user_index else None
    too_many = len(ratings.users) > MOST_LISTED_USERS
    unlisted = say("Type the name of one who is not listed.") if too_many else ""
    st.selectbox(
        translated(say("Recommend to")),
        ratings.users[:MOST_LISTED_USERS],
        index=None,
        placeholder=translated(say("You")),
        key=controls.clearable(session, "recommend_user", visitor.user, page_state.calling(choose)),
        accept_new_options=too_many,
        help=translated(joined([say("You, or any user in the data."), unlisted])),
        width=170,
    )


def list_settings(session: Session, visitor: Visitor, ratings: Ratings) -> int:
    """Returns the minimum support."""
    st.number_input(translated(say("List length")), 1, 25, **page_state.bound(session, visitor, "top_n"), width=125)
    support = visitor.min_support.get(ratings.fingerprint) or usual_support(ratings)
    write = page_state.calling(lambda value: setattr(visitor, "min_support", {ratings.fingerprint: value}))
    shown = controls.bound(session, "recommend_support", support, write)
    st.number_input(
        translated(say("Minimum support")), 1, 100_000, **shown, help=translated(tooltip("support")), width=150
    )
    return support
