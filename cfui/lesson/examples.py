"""The matrices that come with the app."""

import json
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from cfcore import KNN, Ratings, Similarity
from cfcore.messages import say
from cfcore.slicing import busy_slice
from cfcore.synthetic import Recipe
from cfui.home import DATA
from cfui.lesson.edits import with_matrix, without_guide
from cfui.lesson.lesson import Lesson, Visit, values_of, with_values
from cfui.lesson.movielens import movielens

TITLES = {
    "film_club": say("Film club"),
    "movielens": say("MovieLens slice"),
    "aggarwal": say("Aggarwal's textbook"),
    "jannach": say("Jannach's textbook"),
    "cs246": say("Stanford CS246"),
    "zafarani": say("Zafarani's textbook"),
}
_SOURCE_BEGINS = {
    "aggarwal": "Aggarwal",
    "jannach": "Jannach",
    "cs246": "Stanford",
    "zafarani": "Zafarani",
}


@dataclass(frozen=True)
class Check:
    """One way in which a source works its example. Figures are [position, position, value]."""

    spec: KNN
    similarities: list[list[Any]]
    predictions: list[list[Any]]


@dataclass(frozen=True)
class Textbook:
    source: str
    ratings: Ratings
    checks: list[Check]


def _read(name: str) -> Any:
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def _ratings(entry: dict[str, Any]) -> Ratings:
    return Ratings.from_matrix(entry["rows"], entry["users"], entry["items"], entry["scale"])


def _check(entry: dict[str, Any]) -> Check:
    settings = {**entry["settings"], "similarity": Similarity(**entry["settings"]["similarity"])}
    return Check(KNN(**settings), entry["similarity"], entry["predicted"])


@cache
def textbooks() -> dict[str, Textbook]:
    return {
        name: Textbook(entry["ratings"]["source"], _ratings(entry["ratings"]), [_check(c) for c in entry["checks"]])
        for entry in _read("textbooks.json")["examples"]
        for name, author in _SOURCE_BEGINS.items()
        if entry["ratings"]["source"].startswith(author)
    }


@cache
def example_ratings(name: str) -> Ratings:
    if name == "film_club":
        return _ratings(_read("film_club.json"))
    return busy_slice(movielens(), users=10, items=8) if name == "movielens" else textbooks()[name].ratings


@cache
def default_lesson() -> Lesson:
    return load_example(Lesson(example_ratings("film_club")), "film_club")


def load_example(lesson: Lesson, name: str) -> Lesson:
    """A textbook's example brings its convention and target cell, and takes its convention along when it goes."""
    lesson = without_guide(lesson)
    if (leaving := textbooks().get(lesson.example or "")) and any(lesson.knn == check.spec for check in leaving.checks):
        lesson = with_values(lesson, knn=KNN())
    lesson = replace(with_matrix(lesson, example_ratings(name)), example=name)
    return with_check(lesson, textbooks()[name].checks[0]) if name in textbooks() else lesson


def with_check(lesson: Lesson, check: Check) -> Lesson:
    cell = (check.predictions[0][0], check.predictions[0][1]) if check.predictions else lesson.cell
    return with_values(lesson, knn=check.spec, cell=cell, pair=None, hide_cell=False)


def generate(lesson: Lesson, recipe: Recipe) -> Lesson:
    return replace(with_matrix(lesson, recipe.generate()), recipe=recipe)


def reset(lesson: Lesson) -> Lesson:
    """Back to the matrix as it was loaded, under the default settings."""
    fresh = replace(default_lesson(), **values_of(lesson, Visit))
    return generate(fresh, lesson.recipe) if lesson.recipe else load_example(fresh, lesson.example or "film_club")
