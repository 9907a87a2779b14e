"""A map of the items' factors with the person on it, and the items nearest to one of them."""

from typing import Any

import numpy as np
import streamlit as st

from cfcore.messages import say, say_count
from cfui import markup, palette
from cfui.features.recommend.catalog import Catalog
from cfui.features.recommend.state import Person, Visitor
from cfui.features.recommend.words import NOUN, no_match
from cfui.kit import controls, page_state
from cfui.kit.charts.base import alt, built_once, draw, shorten
from cfui.kit.charts.labels import label_offsets, pixels_of
from cfui.kit.session import Session
from cfui.lab.sources import Source
from cfui.locale import translated
from cfui.numbers import fixed

MOST_POINTS, MOST_NEAREST, MOST_MATCHES = 400, 10, 30
FEW_POINTS = 12  # up to this many are all labeled
COMPASS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
WIDTH, HEIGHT = 480, 450  # pixels; the server cannot know the real width

# kind → color, shape, size
KINDS = {
    "other": (palette.MEAN, "circle", 22),
    "rated": (palette.ACCENT, "square", 60),
    "nearest": (palette.WHAT, "triangle-up", 80),
    "chosen": (palette.ITEM, "diamond", 220),
    "person": (palette.USER, "cross", 260),
}
LEGEND = {"other": say("other"), "rated": say("rated"), "nearest": say("nearest"), "chosen": say("chosen")}
NEAREST_TO = {"film": say("Nearest films to"), "item": say("Nearest items to")}


@built_once
def _map(person: str) -> Any:
    names, (colors, shapes, _) = [*LEGEND.values(), person], zip(*KINDS.values(), strict=True)
    scale, legend = alt.Scale(zero=False, nice=False, padding=30), alt.Legend(title=None, columnPadding=8)
    base = alt.Chart().encode(
        alt.X("x:Q", title=say("Main direction of taste"), scale=scale, axis=alt.Axis(tickCount=5, grid=True)),
        alt.Y("y:Q", title=say("Second direction"), scale=scale, axis=alt.Axis(tickCount=5)),
    )
    arrow = base.transform_filter("datum.kind == 'person'").mark_rule(color=palette.USER, strokeWidth=2)
    points = base.mark_point(filled=True).encode(
        alt.Color("legend:N", scale=alt.Scale(domain=names, range=colors), legend=legend),
        alt.Shape("legend:N", scale=alt.Scale(domain=names, range=shapes), legend=legend),
        alt.Size("size:Q", scale=None),
        opacity=alt.condition("datum.kind == 'other'", alt.value(0.45), alt.value(1)),
        tooltip=[alt.Tooltip("name:N", title=say("Name"))],
    )
    labels = base.transform_filter("datum.label").mark_text(
        dx=alt.expr("datum.dx"), dy=alt.expr("datum.dy"), fontSize=12
    )
    return alt.layer(points, arrow.encode(x2=alt.datum(0), y2=alt.datum(0)), labels.encode(text="label:N"))


def _draw(catalog: Catalog, person: Person, chosen: int, nearest: list[int], min_support: int) -> None:
    recommender, items = catalog.recommender, catalog.ratings.items
    background = recommender.supported(min_support)[:MOST_POINTS].tolist()
    kinds = dict.fromkeys(background, "other") | dict.fromkeys(person.profile.columns[:MOST_POINTS].tolist(), "rated")
    kinds |= dict.fromkeys(nearest, "nearest") | {chosen: "chosen"}
    columns = list(kinds)
    places, own_place = catalog.map.places(np.array(columns), person.profile)
    outermost = (places @ COMPASS.T).argmax(axis=0).tolist()  # these show what each direction stands for
    landmarks = range(len(columns)) if len(columns) <= FEW_POINTS else outermost
    places, names = (
        np.vstack([places, own_place]),
        [*(items[column] for column in columns), person.name or translated(say("You"))],
    )

    # The first labels have the first choice of place.
    labeled = list(dict.fromkeys([len(columns), columns.index(chosen), *landmarks]))
    labels, offsets = np.full(len(names), "", dtype=object), np.zeros_like(places)
    labels[labeled] = [shorten(names[n], 22) for n in labeled]
    pixels = pixels_of(places, HEIGHT - 150, WIDTH)
    offsets[labeled] = label_offsets(pixels[labeled], labels[labeled].tolist(), WIDTH)
    who = say("you") if person.name is None else say("the user")
    draw(
        _map(who),
        say("A map of the items' factors"),
        HEIGHT,
        name=names,
        kind=[*kinds.values(), "person"],
        legend=[*(LEGEND[kind] for kind in kinds.values()), who],
        size=[KINDS[kind][2] for kind in (*kinds.values(), "person")],
        label=labels.tolist(),
        x=places[:, 0],
        y=places[:, 1],
        dx=offsets[:, 0],
        dy=offsets[:, 1],
    )


def show(
    session: Session, visitor: Visitor, source: Source, catalog: Catalog, person: Person, min_support: int
) -> None:
    recommender, ratings, noun = catalog.recommender, source.ratings, source.noun
    if catalog.map.axes is None:
        st.html(
            markup.notice(say("The biases explain these ratings by themselves: every factor is 0, so there is no map."))
        )
        return

    def search(query: str) -> None:
        visitor.map_query, visitor.located = query, None

    chart, side = st.columns([3, 2], gap="small")
    with side:
        shown = controls.bound(session, "recommend_map_query", visitor.map_query, page_state.calling(search))
        st.text_input(
            translated(say("Find on the map")),
            **shown,
            type="search",
            live=True,
            max_chars=100,
            placeholder=translated(say("Part of a name")),
        )
        matches = catalog.search(visitor.map_query, MOST_MATCHES)
        if not matches:
            st.html(markup.caption(no_match(noun, visitor.map_query)))
        options = {column: ratings.items[column] for column in matches or catalog.search("", MOST_MATCHES)}
        page_state.select(session, visitor, "located", NEAREST_TO[noun], options)
        chosen = visitor.located or 0
        nearest, cosines = catalog.map.nearest(chosen, MOST_NEAREST, recommender.supported(min_support))
        rows = [(ratings.items[column], fixed(cosine)) for column, cosine in zip(nearest, cosines, strict=True)]
        st.html(
            markup.table((NOUN[noun], say("Cosine")), rows) if rows else markup.caption(_none_near(noun, min_support))
        )
    with chart:
        _draw(catalog, person, chosen, nearest[cosines > 0].tolist(), min_support)
        st.html(markup.caption(_how_to_read(noun, catalog.map.model.spec.factors)))


def _none_near(noun: str, min_support: int) -> str:
    return {
        "film": say_count(
            "None: it has no factors, or no other film has {count} rating.",
            "None: it has no factors, or no other film has {count:,} ratings.",
            min_support,
        ),
        "item": say_count(
            "None: it has no factors, or no other item has {count} rating.",
            "None: it has no factors, or no other item has {count:,} ratings.",
            min_support,
        ),
    }[noun]


def _how_to_read(noun: str, factors: int) -> str:
    return {
        "film": say(
            "Each dot is one film's factors; point at it for its name. A person tends to like what lies in the "
            "direction of their line. The map shows 2 of {factors} dimensions, while the cosine uses them all, "
            "so the nearest films need not look nearest.",
            factors=factors,
        ),
        "item": say(
            "Each dot is one item's factors; point at it for its name. A person tends to like what lies in the "
            "direction of their line. The map shows 2 of {factors} dimensions, while the cosine uses them all, "
            "so the nearest items need not look nearest.",
            factors=factors,
        ),
    }[noun]
