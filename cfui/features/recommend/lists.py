"""The top-N lists side by side. Each entry has its main reason, and opens to show its whole sum."""

from itertools import islice

import numpy as np
import pandas as pd
import streamlit as st

from cfcore.recommending.recommender import Recommendation, Recommender
from cfcore.writing import table_csv
from cfui import markup
from cfui.features.recommend.catalog import lists_for
from cfui.features.recommend.state import Person
from cfui.lab.sources import Source, counted
from cfui.numbers import exact, fixed, short

METHODS = {
    "user": ("User k-NN", "What similar people liked"),
    "item": ("Item k-NN", "Most like what was rated well"),
    "factors": ("Factors (ALS)", "The best match in taste"),
    "baseline": ("Baseline", "One order for everybody"),
}
MOST_VOTES = 5
NOTICEABLE = 0.005  # a smaller contribution shows as 0.00


def _names(method: str, source: Source) -> tuple[str, ...]:
    return source.ratings.users if method == "user" else source.ratings.items


def reason(method: str, source: Source, entry: Recommendation) -> str:
    """The vote that raises the score most. One from an opposite is harder to follow, so it is the last resort."""
    votes = entry.votes
    if entry.fallback:
        return "Fallback: nothing to go on"
    if method == "baseline":
        return f"Mean rating {fixed(source.ratings.item_means[entry.column])}"
    raising = np.flatnonzero(votes.contributions >= NOTICEABLE)
    if not len(raising):
        return "No vote in its favor"
    n = raising[np.argmax(votes.weights[raising] > 0)]
    name, rating, alike = _names(method, source)[votes.positions[n]], exact(votes.ratings[n]), votes.weights[n] > 0
    if method == "user":
        return f"{name}{'' if alike else ', an opposite,'} gave it {rating}"
    return f"{'Like' if alike else 'Unlike'} {name}, rated {rating}"


def _working(method: str, source: Source, entry: Recommendation) -> markup.Html:
    if method == "baseline" or entry.fallback:
        total = f"μ + βᵤ + βᵢ = {fixed(entry.score)}"
    else:
        origin = {"user": "neighbor", "item": f"rated {source.noun}", "factors": "rating"}[method]
        total = (
            f"Baseline {fixed(entry.baseline)} {'−' if entry.what < 0 else '+'} {fixed(abs(entry.what))} "
            f"from {counted(len(entry.votes.positions), origin)} = {fixed(entry.score)}"
        )
    clipped = f", clipped to {exact(entry.shown)}" * (entry.shown != entry.score)
    votes, names = entry.votes, _names(method, source)
    rows = [
        (names[position] + " (opposite)" * bool(weight < 0), exact(rating), fixed(contribution))
        for position, rating, weight, _, contribution in islice(
            zip(*votes, votes.contributions, strict=True), MOST_VOTES
        )
    ]
    table = markup.table(("Adding most", "Rated", "Adds"), rows) if rows else ""
    return markup.tag("div", markup.tag("p", f"{total}{clipped}."), table, css="cf-working")


def _entry(method: str, source: Source, entry: Recommendation) -> markup.Html:
    title, support = source.ratings.items[entry.column], int(source.ratings.item_counts[entry.column])
    unclipped = markup.tag("small", f" ({fixed(entry.score)})") if fixed(entry.score) != fixed(entry.shown) else ""
    why = reason(method, source, entry)
    summary = markup.tag(
        "summary",
        markup.tag("span", title, css="cf-name", title=title),
        markup.tag("span", fixed(entry.shown), unclipped, css="cf-score"),
        markup.tag("span", why, css="cf-reason", title=why),
        markup.tag("span", counted(support, "rating"), css="cf-support"),
    )
    return markup.tag("li", markup.tag("details", summary, _working(method, source, entry)))


def show(source: Source, recommender: Recommender, person: Person, top_n: int, min_support: int) -> None:
    lists = lists_for(recommender, person.profile, top_n, min_support)
    if not any(lists.values()):
        left = f"no unrated {source.noun} has {counted(min_support, 'rating')} or more"
        st.html(
            markup.notice(f"There is nothing to recommend: {left}.", " Lower the minimum support." * (min_support > 1))
        )
        return
    sections = [
        markup.tag(
            "section",
            markup.heading(title),
            markup.caption(idea),
            markup.tag("ol", *(_entry(method, source, entry) for entry in lists[method])),
        )
        for method, (title, idea) in METHODS.items()
    ]
    spec = recommender.factors.spec
    note = (
        f"Click any {source.noun} for its reasons. The number is the predicted rating, "
        "with the unclipped one in parentheses. Nothing is retrained, and your ratings change nobody else's lists: "
        f"for the factors (K = {spec.factors}, λ = {short(spec.reg)}), a rating costs one ALS solve with Q frozen, "
        "p = (QᵀQ + λI)⁻¹Qᵀr. Your ratings are kept in this browser."
    )
    st.html(markup.join(markup.tag("div", *sections, css="cf-lists"), markup.caption(note)))

    def file() -> bytes:
        ratings, header = source.ratings, ["method", "place", "item", "prediction", "unclipped", "ratings", "reason"]
        rows = [
            (
                METHODS[method][0],
                place,
                ratings.items[each.column],
                each.shown,
                each.score,
                ratings.item_counts[each.column],
                reason(method, source, each),
            )
            for method, entries in lists.items()
            for place, each in enumerate(entries, 1)
        ]
        return table_csv(pd.DataFrame(rows, columns=header))

    st.download_button("Download the lists", file, "recommendations.csv", "text/csv", on_click="ignore")
