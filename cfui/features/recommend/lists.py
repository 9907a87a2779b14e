"""The top-N lists side by side. Each entry has its main reason, and opens to show its whole sum."""

from contextvars import copy_context
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd
import streamlit as st

from cfcore.messages import joined, say, say_count
from cfcore.recommending.recommender import Recommendation
from cfcore.writing import table_csv
from cfui import markup
from cfui.features.recommend.catalog import Catalog, lists_for
from cfui.features.recommend.state import Person
from cfui.lab.sources import Source
from cfui.locale import translated
from cfui.methods.registry import LISTERS
from cfui.numbers import exact, fixed, short

MOST_VOTES = 5
NOTICEABLE = 0.005  # a smaller contribution shows as 0.00
CLICK = {"film": say("Click any film for its reasons."), "item": say("Click any item for its reasons.")}


def _names(source: Source, entry: Recommendation) -> tuple[str, ...]:
    return source.ratings.users if entry.voters == "neighbors" else source.ratings.items


def reason(source: Source, entry: Recommendation) -> str:
    """The vote that raises the score most. One from an opposite is harder to follow, so it is the last resort."""
    votes = entry.votes
    if entry.fallback:
        return say("Fallback: nothing to go on")
    if entry.voters == "nobody":
        return say("Mean rating {mean}", mean=fixed(source.ratings.item_means[entry.column]))
    raising = np.flatnonzero(votes.contributions >= NOTICEABLE)
    if not len(raising):
        return say("No vote in its favor")
    n = raising[np.argmax(votes.weights[raising] > 0)]
    name, rating, alike = _names(source, entry)[votes.positions[n]], exact(votes.ratings[n]), votes.weights[n] > 0
    if entry.voters == "neighbors":
        if alike:
            return say("{user} gave it {rating}", user=name, rating=rating)
        return say("{user}, an opposite, gave it {rating}", user=name, rating=rating)
    if alike:
        return say("Like {item}, rated {rating}", item=name, rating=rating)
    return say("Unlike {item}, rated {rating}", item=name, rating=rating)


def _sum(source: Source, entry: Recommendation) -> str:
    if entry.voters == "nobody" or entry.fallback:
        return f"μ + βᵤ + βᵢ = {fixed(entry.score)}."
    count, signed = len(entry.votes.positions), f"{'−' if entry.what < 0 else '+'} {fixed(abs(entry.what))}"
    numbers = {"baseline": fixed(entry.baseline), "signed_term": signed, "score": fixed(entry.score)}
    return {
        "neighbors": say_count(
            "Baseline {baseline} {signed_term} from {count} neighbor = {score}.",
            "Baseline {baseline} {signed_term} from {count:,} neighbors = {score}.",
            count,
            **numbers,
        ),
        "ratings": say_count(
            "Baseline {baseline} {signed_term} from {count} rating = {score}.",
            "Baseline {baseline} {signed_term} from {count:,} ratings = {score}.",
            count,
            **numbers,
        ),
        "film": say_count(
            "Baseline {baseline} {signed_term} from {count} rated film = {score}.",
            "Baseline {baseline} {signed_term} from {count:,} rated films = {score}.",
            count,
            **numbers,
        ),
        "item": say_count(
            "Baseline {baseline} {signed_term} from {count} rated item = {score}.",
            "Baseline {baseline} {signed_term} from {count:,} rated items = {score}.",
            count,
            **numbers,
        ),
    }[source.noun if entry.voters == "rated_items" else entry.voters]


def _working(source: Source, entry: Recommendation) -> markup.Html:
    clipped = say("That is clipped to {limit}.", limit=exact(entry.shown)) if entry.shown != entry.score else ""
    votes, names = entry.votes, _names(source, entry)
    rows = [
        (
            say("{name} (opposite)", name=names[position]) if weight < 0 else names[position],
            exact(rating),
            fixed(contribution),
        )
        for position, rating, weight, _, contribution in islice(
            zip(*votes, votes.contributions, strict=True), MOST_VOTES
        )
    ]
    table = markup.table((say("Adding most"), say("Rated"), say("Adds")), rows) if rows else ""
    return markup.tag("div", markup.tag("p", joined([_sum(source, entry), clipped])), table, css="cf-working")


def _entry(source: Source, entry: Recommendation) -> markup.Html:
    title, support = source.ratings.items[entry.column], int(source.ratings.item_counts[entry.column])
    unclipped = markup.tag("small", f" ({fixed(entry.score)})") if fixed(entry.score) != fixed(entry.shown) else ""
    why = reason(source, entry)
    summary = markup.tag(
        "summary",
        markup.tag("span", title, css="cf-name", title=title),
        markup.tag("span", fixed(entry.shown), unclipped, css="cf-score"),
        markup.tag("span", why, css="cf-reason", title=why),
        markup.tag("span", say_count("{count} rating", "{count:,} ratings", support), css="cf-support"),
    )
    return markup.tag("li", markup.tag("details", summary, _working(source, entry)))


def _nothing_left(noun: str, min_support: int) -> str:
    return {
        "film": say_count(
            "There is nothing to recommend: no unrated film has {count} rating or more.",
            "There is nothing to recommend: no unrated film has {count:,} ratings or more.",
            min_support,
        ),
        "item": say_count(
            "There is nothing to recommend: no unrated item has {count} rating or more.",
            "There is nothing to recommend: no unrated item has {count:,} ratings or more.",
            min_support,
        ),
    }[noun]


def show(source: Source, catalog: Catalog, person: Person, top_n: int, min_support: int) -> None:
    lists = lists_for(catalog.recommender, person.profile, top_n, min_support)
    if not any(lists.values()):
        advice = say("Lower the minimum support.") if min_support > 1 else ""
        st.html(markup.notice(joined([_nothing_left(source.noun, min_support), advice])))
        return
    sections = [
        markup.tag(
            "section",
            markup.heading(lister.label),
            markup.caption(lister.idea),
            markup.tag("ol", *(_entry(source, entry) for entry in lists[method])),
        )
        for method, lister in LISTERS.items()
    ]
    spec = catalog.map.model.spec
    note = say(
        "The number is the predicted rating, with the unclipped one in parentheses. Nothing is retrained, and your "
        "ratings change nobody else's lists: for the factors (K = {factors}, λ = {reg}), a rating costs one ALS solve "
        "with Q frozen, p = (QᵀQ + λI)⁻¹Qᵀr. Your ratings are kept in this browser.",
        factors=spec.factors,
        reg=short(spec.reg),
    )
    st.html(
        markup.join(markup.tag("div", *sections, css="cf-lists"), markup.caption(joined([CLICK[source.noun], note])))
    )

    # The file is made later, on a thread that does not know the visitor's language.
    file, label = partial(copy_context().run, _file, source, lists), translated(say("Download the lists"))
    st.download_button(label, file, "recommendations.csv", "text/csv", on_click="ignore")


def _file(source: Source, lists: dict[str, list[Recommendation]]) -> bytes:
    ratings, header = source.ratings, ["method", "place", "item", "prediction", "unclipped", "ratings", "reason"]
    rows = [
        (
            LISTERS[method].label,
            place,
            ratings.items[each.column],
            each.shown,
            each.score,
            ratings.item_counts[each.column],
            reason(source, each),
        )
        for method, entries in lists.items()
        for place, each in enumerate(entries, 1)
    ]
    return table_csv(pd.DataFrame(translated(rows), columns=header))
