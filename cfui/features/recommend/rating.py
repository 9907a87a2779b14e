"""The panel in which the visitor rates, or that shows what a user of the data has rated."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from cfcore.messages import say, say_count
from cfcore.model import best_first
from cfui import markup
from cfui.features.recommend.catalog import Catalog
from cfui.features.recommend.state import Person, Visitor
from cfui.features.recommend.words import NOUN, no_match
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.lab.sources import Source
from cfui.locale import translated
from cfui.numbers import exact

ROWS = 10
MOST_BROWSED = 200
STAR_SCALES = ((1, 5), (0.5, 5), (0, 5))
SEARCH = {"film": say("Search for any film"), "item": say("Search for any item")}
SAME_NAMES = {
    "film": say("You rated films of the same names there. Copy the ratings if they are the same films."),
    "item": say("You rated items of the same names there. Copy the ratings if they are the same items."),
}


def panel(session: Session, visitor: Visitor, source: Source, catalog: Catalog) -> None:
    ratings, rated = source.ratings, visitor.own.of(visitor.data_key)
    own = [ratings.item_index[item] for item in reversed(rated) if item in ratings.item_index]

    def browse(field: str, value: str) -> None:
        visitor.first_shown, visitor.query = 0, ""
        setattr(visitor, field, value)

    with controls.row(gap="xsmall"):
        shelves, write = (
            {"popular": say("Well known"), "own": say("Yours")},
            page_state.calling(partial(browse, "shelf")),
        )
        look = {"label_visibility": "collapsed"}
        controls.choose(
            session, st.segmented_control, say("Show"), "recommend_shelf", shelves, visitor.shelf, write, **look
        )
        query = controls.bound(session, "recommend_query", visitor.query, page_state.calling(partial(browse, "query")))
        label = translated(SEARCH[source.noun])
        st.text_input(
            label, **query, placeholder=label, type="search", live=True, max_chars=100, label_visibility="collapsed"
        )

    columns = catalog.search(visitor.query, MOST_BROWSED) if visitor.query or visitor.shelf == "popular" else own
    first = visitor.first_shown if visitor.first_shown < len(columns) else 0
    with st.container(key="to_rate", gap=None):
        for column in columns[first : first + ROWS]:
            _row(session, visitor, source, column)
        if not columns:
            st.html(
                markup.caption(no_match(source.noun, visitor.query) if visitor.query else say("Nothing rated yet."))
            )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for label, start, disabled in (
            (say("◂ Back"), first - ROWS, first == 0),
            (say("More ▸"), first + ROWS, first + ROWS >= len(columns)),
        ):
            controls.action(session, label, partial(setattr, visitor, "first_shown", start), disabled=disabled)
        clear, hint = partial(visitor.own.clear, visitor.data_key), say("Take away your ratings for these data")
        controls.action(session, say("Clear"), clear, key="clear_ratings", disabled=not rated, help=hint)
        st.html(markup.caption(say("{count} rated", count=len(own))))
    _bring_back(session, visitor, source)


def _bring_back(session: Session, visitor: Visitor, source: Source) -> None:
    own, key = visitor.own, visitor.data_key

    def button(label: str, act: Callable[[], None], **look: Any) -> None:  # as a change, so that a refusal is shown
        controls.button(session, label, lambda lesson: page_state.calling(lambda _: act())(lesson, None), **look)

    if own.cleared.get(key):
        button(say("Undo Clear"), partial(own.undo_clear, key), key="undo_clear")
    elif not own.of(key) and (earlier := own.elsewhere(key, source.ratings)):
        label = say_count(
            "Copy your {count} rating from other data", "Copy your {count:,} ratings from other data", len(earlier)
        )
        button(label, partial(own.add, key, earlier), key="copy_ratings", help=SAME_NAMES[source.noun])


def _row(session: Session, visitor: Visitor, source: Source, column: int) -> None:
    item, (low, high) = source.ratings.items[column], source.ratings.scale
    rating, rate = visitor.own.of(visitor.data_key).get(item), partial(visitor.own.rate, visitor.data_key, item)
    rating = float(rating) if rating is not None and low <= rating <= high else None
    key = f"rate_{source.ratings.fingerprint[:8]}_{column}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", key=f"row_{column}"):
        st.html(markup.tag("div", item, css="cf-film", title=item))
        if (low, high) in STAR_SCALES:  # the widget counts its stars from 0
            write = page_state.calling(lambda star: rate(None if star is None else star + 1))
            shown = None if rating is None else max(round(rating), 1) - 1
            st.feedback("stars", **controls.bound(session, key, shown, write, "default"))
        else:
            st.number_input(
                translated(say("Your rating of {item}", item=markup.plain_label(item))),
                float(low),
                float(high),
                value=None,
                step=1.0,
                format="%g",
                placeholder=translated(say("{lowest} to {highest}", lowest=exact(low), highest=exact(high))),
                key=controls.clearable(session, key, rating, page_state.calling(rate)),
                label_visibility="collapsed",
                width=130,
            )


def ratings_of(session: Session, visitor: Visitor, source: Source, person: Person) -> None:
    columns, values = person.profile
    rows = [(source.ratings.items[columns[n]], exact(values[n])) for n in best_first(values)[:MOST_BROWSED]]
    more = markup.caption(say("These are the {count} highest.", count=len(rows))) if len(rows) < len(values) else ""
    heading = {
        "film": say_count("{user} rated {count} film", "{user} rated {count:,} films", len(values), user=person.name),
        "item": say_count("{user} rated {count} item", "{user} rated {count:,} items", len(values), user=person.name),
    }[source.noun]
    st.html(markup.join(markup.heading(heading), markup.table((NOUN[source.noun], say("Rating")), rows), more))
    controls.action(
        session, say("Rate for yourself instead"), partial(setattr, visitor, "user", None), key="rate_yourself"
    )
