"""The Baseline page's controls and charts."""

import streamlit as st

from cfcore.baseline import BaselineModel
from cfui import controls, markup, palette
from cfui.charts.terms import bars
from cfui.numbers import fixed
from cfui.state.session import Session
from cfui.views import reveal


def settings(session: Session) -> None:
    controls.setting(session, "knn.baseline.method", radio=True)
    if session.lesson.knn.baseline.method == "least_squares":
        for name in ("reg_user", "reg_item", "rounds"):
            controls.setting(session, f"knn.baseline.{name}", width=140)


def biases(session: Session, model: BaselineModel) -> None:
    """Each bar begins at μ, and its length is the bias."""
    ratings = model.ratings
    if reveal.shown(session, "μ"):
        mean = markup.tag("b", f"μ = {fixed(ratings.mean, 3)}", style=f"color:{palette.MEAN};font-size:1.3rem")
        meaning = (
            f" is the mean of the ratings that are not hidden ({len(ratings):,})."
            if session.lesson.hide_cell
            else f" is the mean of all {len(ratings):,} ratings."
        )
        st.html(markup.tag("p", mean, meaning, " Each bar starts there; its length is the bias."))
    users, items = st.columns(2)
    with users:
        if reveal.shown(session, "βᵤ"):
            bars("βᵤ: how generous each user is", "μ + βᵤ", ratings.users, model.user_bias, palette.USER, ratings.mean)
    with items:
        if reveal.shown(session, "βᵢ"):
            bars(
                "βᵢ: how well each item is liked", "μ + βᵢ", ratings.items, model.item_bias, palette.ITEM, ratings.mean
            )
