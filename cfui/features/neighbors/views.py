"""The Neighbors page's pictures of who is near, and its look at one pair."""

from dataclasses import replace

import numpy as np
import streamlit as st

from cfcore.arrays import Mask
from cfcore.messages import say
from cfcore.methods.knn.explanation import NeighborExplanation
from cfcore.methods.knn.model import KNNModel
from cfui import markup, palette
from cfui.features.neighbors import charts
from cfui.kit import address, controls
from cfui.kit.charts.lines import Numbers, lines
from cfui.kit.charts.terms import bars
from cfui.kit.session import Session
from cfui.lab import answer, reveal
from cfui.lesson.lesson import Lesson
from cfui.methods.knn.pair import pair_steps
from cfui.methods.knn.sensitivity import prediction_against
from cfui.worked.steps import cell

PAIR_TAB = "pair"
HEATMAP_SIDE = 20
HEIGHT = 370


def _own(lesson: Lesson) -> tuple[int, int]:
    """The selected cell, as the row that is compared and the column that is predicted."""
    return lesson.cell if lesson.knn.by == "user" else (lesson.cell[1], lesson.cell[0])


def _partner(lesson: Lesson, why: NeighborExplanation) -> int | None:
    positions = why.candidates.positions.tolist()
    return lesson.pair if lesson.pair in positions else next(iter(positions), None)


def definitions(lesson: Lesson) -> None:
    """The two words that the page rests on. In a lecture, the lecturer says this."""
    if lesson.projector.on:
        return
    text = {
        "user": say(
            "A similarity scores how alike two users rate, from −1 to 1. Peers are near users who rated the item."
        ),
        "item": say(
            "A similarity scores how alike two items are rated, from −1 to 1. Peers are near items that the user rated."
        ),
    }[lesson.knn.by]
    link = address.page_link(say("How is it measured?"), "learn", "alike", css="cf-quiet")
    st.html(markup.tag("p", text, " ", link, css="cf-caption cf-definitions"))


def lit_cells(session: Session, model: KNNModel, why: NeighborExplanation) -> dict[str, tuple[Mask, str]]:
    """The peers' ratings, and while a pair is open, the ratings that the two share."""
    lesson, rated = session.lesson, ~np.isnan(model.compared.to_matrix())
    (own, target), partner = _own(lesson), _partner(lesson, why)
    peers, shared = np.zeros_like(rated), np.zeros_like(rated)
    if reveal.is_revealed(session, "peers"):
        peers[why.candidates.positions[why.candidates.peer], target] = True
    if lesson.tab == PAIR_TAB and partner is not None and reveal.all_revealed(session):
        shared[[own, partner]] = rated[own] & rated[partner]
    peers, shared = (peers.T, shared.T) if model.by_item else (peers, shared)
    return {"lit": (peers, say("peers' ratings")), "shared": (shared, say("shared by the pair"))}


def graph(session: Session, model: KNNModel, why: NeighborExplanation) -> None:
    charts.neighbor_graph(why, model.compared.users[_own(session.lesson)[0]], HEIGHT)
    if len(why.candidates.names) > charts.GRAPH_NODES:
        controls.caption(
            say(
                "{drawn} of {count} are drawn. The worked solution lists all.",
                drawn=charts.GRAPH_NODES,
                count=len(why.candidates.names),
            )
        )


def heatmap(session: Session, model: KNNModel, why: NeighborExplanation) -> None:
    shown = np.sort(np.append(why.candidates.positions[: HEATMAP_SIDE - 1], _own(session.lesson)[0]))
    charts.heatmap([model.compared.users[n] for n in shown], model.similarities(shown), HEIGHT)
    if len(shown) < len(model.compared.users):
        controls.caption(
            say("The selected item and the {count} nearest.", count=len(shown) - 1)
            if model.by_item
            else say("The selected user and the {count} nearest.", count=len(shown) - 1)
        )


def one_pair(session: Session, model: KNNModel, why: NeighborExplanation) -> None:
    lesson, names, similarity = session.lesson, model.compared.users, model.spec.similarity
    own, partner = _own(lesson)[0], _partner(lesson, why)
    if partner is None:
        st.html(
            markup.notice(
                say("There is no other item to compare with.")
                if model.by_item
                else say("There is no other user to compare with.")
            )
        )
        return
    pair = model.explain_similarity(names[own], names[partner])
    text, pictures = st.columns([7, 4])
    with text:
        others = {n: name for n, name in enumerate(names) if n != own}
        key = f"pair_{abs(hash(tuple(others.items())))}"
        controls.choose(
            session,
            st.selectbox,
            say("Compare with"),
            key,
            others,
            partner,
            lambda lesson, n: replace(lesson, pair=n),
            width=280,
        )
        answer.steps(pair_steps(model.spec, pair))
        if similarity != similarity.undiscounted:
            st.html(_ranking_change(why))
    with pictures:
        if len(pair.shared):
            charts.pair_scatter(pair, similarity)
        if beta := similarity.significance:
            overlaps = range(max(int(beta), len(pair.shared)) + 3)
            curve: dict[str, tuple[Numbers, Numbers]] = {
                say("factor"): (overlaps, [similarity.factor(overlap) for overlap in overlaps])
            }
            lines(
                say("The discount min(n, β)/β"),
                say("Overlap n"),
                say("Factor"),
                curve,
                (len(pair.shared), pair.factor),
                height=220,
            )
        if similarity.importance and len(pair.shared):
            bars(say("The weights ln(M/m)"), say("Weight"), pair.shared_names, pair.importance, palette.ACCENT)


def _ranking_change(why: NeighborExplanation) -> markup.Html:
    found = why.candidates
    moves = found.undiscounted_place - np.arange(len(found.names))
    rows = [
        (name, found.undiscounted_place[n] + 1, cell(found.undiscounted[n]), n + 1, cell(found.similarity[n]), change)
        for n, name in enumerate(found.names)
        for change in [f"{'▲' if moves[n] > 0 else '▼'} {abs(moves[n])}" if moves[n] else ""]
    ]
    header = (
        say("Item") if why.spec.by == "item" else say("User"),
        say("Place before"),
        say("Similarity before"),
        say("Place after"),
        say("Similarity after"),
        say("Moved"),
    )
    return markup.join(
        markup.heading(say("How the discounts changed the ranking")),
        markup.table(header, rows, ["lit" if move else "" for move in moves]),
    )


def sensitivity(lesson: Lesson, model: KNNModel, why: NeighborExplanation) -> None:
    """The selected prediction against k, and against β."""
    spec, beta = model.spec, model.spec.similarity.significance

    def curve(path: str, last: int, current: int) -> dict[str, tuple[list[int], list[float]]]:
        return {say("prediction"): prediction_against(model, lesson.names, path, last, current)}

    by_k, by_beta = st.columns(2)
    with by_k:
        last = max(len(why.candidates.names), 2)
        lines(
            say("The prediction against k"),
            "k",
            say("Unclipped prediction"),
            curve("k", last, spec.k),
            (spec.k, why.prediction),
        )
        controls.caption(say("It levels off once every possible peer is in the group."))
    with by_beta:
        last = int(why.candidates.overlap.max(initial=0)) + 3
        marked = (beta, why.prediction) if beta else None
        lines(
            say("The prediction against β"),
            "β",
            say("Unclipped prediction"),
            curve("similarity.significance", last, int(beta or 1)),
            marked,
        )
        controls.caption(
            say("With the similarity discount on. Beyond the largest overlap, all shrink alike and the average stays.")
        )
