"""The Baseline page's charts."""

import streamlit as st

from cfcore.messages import say
from cfcore.methods.baseline import BaselineModel
from cfui import markup, palette
from cfui.kit.charts.terms import bars
from cfui.kit.session import Session
from cfui.lab import reveal
from cfui.numbers import fixed


def biases(session: Session, model: BaselineModel) -> None:
    """Each bar begins at μ, and its length is the bias."""
    ratings = model.ratings
    if reveal.shown(session, "mean"):
        mean = markup.tag("b", f"μ = {fixed(ratings.mean, 3)}", style=f"color:{palette.MEAN};font-size:1.3rem")
        meaning = (
            say("{mean} is the mean of the ratings that are not hidden ({count:,}).", mean=mean, count=len(ratings))
            if session.lesson.hide_cell
            else say("{mean} is the mean of all {count:,} ratings.", mean=mean, count=len(ratings))
        )
        st.html(markup.tag("p", meaning, " ", say("Each bar starts there; its length is the bias.")))
    users, items = st.columns(2)
    with users:
        if reveal.shown(session, "user_bias"):
            bars(
                say("βᵤ: how generous each user is"),
                "μ + βᵤ",
                ratings.users,
                model.user_bias,
                palette.USER,
                ratings.mean,
            )
    with items:
        if reveal.shown(session, "item_bias"):
            bars(
                say("βᵢ: how well each item is liked"),
                "μ + βᵢ",
                ratings.items,
                model.item_bias,
                palette.ITEM,
                ratings.mean,
            )
