"""The matrices that pages show in the grid: the ratings, and what a model makes of them."""

from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np

from cfcore.arrays import Mask, Matrix
from cfcore.messages import joined, say
from cfcore.model import Estimates, Explanation, Model
from cfui import markup
from cfui.kit import controls
from cfui.kit.browser.grid import Cells, Texts, grid
from cfui.kit.session import Session
from cfui.lesson.lesson import Lesson
from cfui.numbers import exact, fixed

KINDS = {
    "known": say("known"),
    "predicted": say("predicted"),
    "clipped": say("clipped (unclipped)"),
    "fallback": say("fallback"),
    "withheld": say("hidden from the method"),
}
_rating_text = lru_cache(1024)(exact)  # ratings repeat


def texts(matrix: Matrix, write: Callable[[float], str], blank: str = "") -> Texts:
    return [[blank if value != value else write(value) for value in row] for row in matrix.tolist()]


def shades(lesson: Lesson, matrix: Matrix) -> Matrix:
    low, high = lesson.ratings.scale
    return 0.1 + 0.9 * (np.clip(matrix, low, high) - low) / (high - low)


def marks(masks: Mapping[str, Mask]) -> Matrix:
    return sum(
        (np.where(mask, f"{name} ", "").astype(object) for name, mask in masks.items()), np.array("", dtype=object)
    )


def key(masks: Mapping[str, Mask], meanings: Mapping[str, str], *more: str) -> markup.Html:
    """Says what each look that occurs in the grid means."""
    entries = [
        markup.tag("span", meanings[name], css=name) for name, mask in masks.items() if name in meanings and mask.any()
    ]
    return markup.tag("p", *entries, *more, css="cf-caption cf-key")


def _editable(session: Session) -> str | None:
    return "ratings" if controls.shows(session, "editing") else None


def ratings_grid(session: Session, lit: Mapping[str, tuple[Mask, str]] | None = None, structure: bool = False) -> None:
    """The ratings themselves. `lit` gives further looks: class → the cells, and what it means."""
    lesson = session.lesson
    ratings, matrix = lesson.ratings, lesson.ratings.to_matrix()
    blank = "" if ratings.scale[0] <= -1 <= ratings.scale[1] else "−1"
    masks = {
        "known": ~np.isnan(matrix),
        "blank": np.isnan(matrix),
        **{name: mask for name, (mask, _) in (lit or {}).items()},
    }
    meanings = {name: meaning for name, (_, meaning) in (lit or {}).items()}
    if not structure:
        masks["withheld"], meanings["withheld"] = (
            masks["known"] & np.isnan(lesson.visible.to_matrix()),
            KINDS["withheld"],
        )
    hints = [say("−1 is not rated.") if blank else say("Empty is not rated.")]
    if _editable(session):
        by_heading = say("Click a cell or a name and type; a name's × removes it.")
        hints.append(by_heading if structure else say("Click to select; type to edit."))
    cells = Cells(
        ratings.users, ratings.items, texts(matrix, _rating_text, blank), marks(masks), shades(lesson, matrix)
    )
    selected, structure = None if structure else lesson.cell, structure and bool(_editable(session))
    grid(
        session,
        "ratings",
        say("Ratings"),
        cells,
        _editable(session),
        selected,
        structure,
        key(masks, meanings, joined(hints)),
    )


def model_grid(
    session: Session, name: str, label: str, model: Model[Explanation], fill: bool = False, lit: Mask | None = None
) -> Estimates:
    """A model's predictions, each over the rating that it should match. With `fill`, known ratings stand alone.

    Returns the predictions.
    """
    lesson, (values, fallback) = session.lesson, model.estimate_all()
    known, clipped = lesson.ratings.to_matrix(), model.clip(values)
    rated = ~np.isnan(known)
    withheld = rated & (known != model.ratings.to_matrix())
    given = rated & ~withheld
    guessed = ~given if fill else np.ones_like(given)
    masks = {
        "known": given,
        "predicted": ~given & ~fallback,
        "clipped": guessed & (np.abs(values - clipped) >= 0.005),
        "fallback": guessed & fallback,
        "withheld": withheld,
        "lit": np.zeros_like(given) if lit is None else lit,
    }
    ratings = texts(known, _rating_text)
    shown = np.where(
        guessed,
        np.array(texts(np.where(guessed, clipped, np.nan), fixed), dtype=object),
        np.array(ratings, dtype=object),
    )
    notes = np.where(guessed & rated, "r " + np.array(ratings, dtype=object), "")
    for row, column in np.argwhere(masks["clipped"]):
        notes[row, column] = f"({fixed(values[row, column])}) {notes[row, column]}".strip()
    cells = Cells(
        lesson.ratings.users,
        lesson.ratings.items,
        shown.tolist(),
        marks(masks),
        shades(lesson, np.where(guessed, clipped, known)),
        notes.tolist(),
        values=ratings,
    )
    meanings = KINDS | {"lit": say("used in this step")} | ({} if fill else {"known": say("has a rating r")})
    grid(session, name, label, cells, _editable(session), lesson.cell, footer=key(masks, meanings))
    return Estimates(values, fallback)
