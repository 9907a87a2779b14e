"""Guided lessons on similarity and neighbors."""

from collections.abc import Callable
from typing import Any

from cfcore import KNN, Ratings, Similarity
from cfcore.methods.knn.explanation import NeighborExplanation
from cfui.features.guides.guide import Guide
from cfui.lesson.lesson import Cell, Lesson, with_values
from cfui.numbers import fixed
from cfui.runtime.fitting import fitted
from cfui.worked.solution import as_shown

_ = -1
USERS = ("Ana", "Ben", "Chloe", "Dev", "Eunji")
FILMS = ("Alien", "Dune", "Titanic", "Up", "Amélie", "Coco")
COSINE = Similarity("cosine")


def _small(
    rows: list[list[int]], cell: Cell, items: tuple[str, ...] = FILMS, lowest: int = 1, **switches: Any
) -> Callable[[], Lesson]:
    return lambda: with_values(
        Lesson(Ratings.from_matrix(rows, USERS[: len(rows)], items[: len(rows[0])], (lowest, 5)), cell),
        knn=KNN(**switches),
    )


def _sim(lesson: Lesson, other: str, own: str = "Ana") -> str:
    return fixed(fitted(lesson.knn, lesson.ratings).similarity(own, other))


def _why(lesson: Lesson) -> NeighborExplanation:
    return fitted(lesson.knn, lesson.ratings).explain(*lesson.names)


def _predicted(lesson: Lesson) -> str:
    return as_shown(_why(lesson).prediction, lesson.ratings)


def _moved(before: Lesson, after: Lesson) -> str:
    return f"The prediction went from {_predicted(before)} to {_predicted(after)}."


GUIDES = {
    "blank": Guide(
        "A blank is not a zero",
        "neighbors",
        _small([[5, 4, 1, _], [5, _, 1, 4], [2, 1, 5, 2]], (0, 3), lowest=0, k=1),
        "Ben has not seen Dune. Suppose that we wrote 0 there. What happens to his similarity to Ana?",
        ("Nothing", "It falls", "It rises"),
        1,
        "Click Ben's cell for Dune, type 0 and press Enter.",
        ((1, 1), 0),
        lambda before, after: (
            f"It fell from {_sim(before, 'Ben')} to {_sim(after, 'Ben')}. A blank says nothing, but 0 says that Ben "
            f"hated a film that Ana liked. It also drags down his mean, and μ. {_moved(before, after)}"
        ),
    ),
    "two_items": Guide(
        "A similarity of 1 on two items is weak",
        "neighbors",
        _small([[5, 4, 2, 1, 3, _], [5, _, _, 1, _, 3], [5, 4, 3, 1, 3, 5]], (0, 5), k=1),
        "Ben matches Ana perfectly on two films. Chloe nearly matches her on five. Who is nearest once evidence "
        "counts?",
        ("Ben", "Chloe"),
        1,
        "Switch on “Discount similarity”.",
        ("knn.similarity.significance", 5),
        lambda before, after: (
            f"Two people can agree on two films by luck. With β = 5, Ben's {_sim(before, 'Ben')} is multiplied by 2/5 "
            f"and becomes {_sim(after, 'Ben')}, while Chloe keeps her {_sim(after, 'Chloe')}. {_moved(before, after)}"
        ),
    ),
    "raw_cosine": Guide(
        "A high raw cosine is not agreement",
        "neighbors",
        _small([[5, 3, 5, 3, _], [3, 5, 3, 5, 4], [5, 2, 4, 2, 5]], (0, 4), k=2, similarity=COSINE),
        "The cosine of Ana and Ben is high. What will Pearson say about them?",
        ("They agree", "They are unrelated", "They disagree"),
        2,
        "Choose Pearson.",
        ("knn.similarity.measure", "pearson"),
        lambda before, after: (
            f"Cosine is {_sim(before, 'Ben')}, but Pearson is {_sim(after, 'Ben')}: each prefers the films that the "
            "other likes less. Ratings are all positive, so any two full rows point roughly the same way until they "
            "are centered."
        ),
    ),
    "undefined": Guide(
        "Undefined is not 0",
        "neighbors",
        _small([[4, 4, 4, _], [1, 3, 5, 2]], (0, 3), formula="mean"),
        "Ana gives every film a 4, and has no similarity to Ben. If she gives Titanic a 5, what will it be?",
        ("Still near 0", "Far from 0"),
        1,
        "Click Ana's cell for Titanic, type 5 and press Enter.",
        ((0, 2), 5),
        lambda before, after: (
            f"It went from {_sim(before, 'Ben')} straight to {_sim(after, 'Ben')}. A similarity of 0 is a finding: "
            f"these two are unrelated. Undefined means that we cannot tell, so {_predicted(before)} was only a "
            f"fallback, Ana's own mean. Now Ben is consulted, and the prediction is {_predicted(after)}."
        ),
    ),
    "harsh": Guide(
        "A harsh and a generous rater can agree",
        "neighbors",
        _small([[5, 4, 3, _], [3, 2, 1, 2], [4, 4, 5, 1]], (0, 3), k=1, similarity=COSINE),
        "Ben rates every film 2 points below Ana. Chloe's numbers are closer to Ana's. Whom will Pearson find nearest?",
        ("Ben", "Chloe"),
        0,
        "Choose Pearson.",
        ("knn.similarity.measure", "pearson"),
        lambda before, after: (
            f"Cosine preferred Chloe, {_sim(before, 'Chloe')} to {_sim(before, 'Ben')}. Pearson subtracts each one's "
            f"mean, and then Ben's ups and downs are exactly Ana's: {_sim(after, 'Ben')}, against "
            f"{_sim(after, 'Chloe')} for Chloe."
        ),
    ),
    "off_scale": Guide(
        "Predictions can leave the scale",
        "neighbors",
        _small([[5, 4, 5, _], [2, 1, 2, 2]], (0, 3), formula="mean"),
        "Ana is generous and Ben is harsh. If Ben gives Up a 5, what does the formula predict for Ana?",
        ("Less than 5", "Exactly 5", "More than 5"),
        2,
        "Click Ben's cell for Up, type 5 and press Enter.",
        ((1, 3), 5),
        lambda before, after: (
            f"Ben's 5 is {fixed(_why(after).terms['what'])} above his mean. Added to Ana's mean, that gives "
            f"{fixed(_why(after).prediction)}. The formula knows nothing of the scale, so the app shows 5, and "
            "ranks by the unclipped value."
        ),
    ),
    "popular": Guide(
        "Popular items say little",
        "neighbors",
        _small(
            [[5, 5, 4, _, _], [5, 5, _, _, 1], [2, 3, 4, _, 5], [5, 4, _, 4, _], [4, 5, _, 5, _]],
            (0, 4),
            ("Titanic", "Avatar", "Stalker", "Shrek", "Brazil"),
            k=1,
            similarity=COSINE,
        ),
        "Ben shares Ana's love of two hits. Chloe shares one rare film. Who is nearest once popular films weigh less?",
        ("Ben", "Chloe"),
        1,
        "Switch on “Discount importance”.",
        ("knn.similarity.importance", "ratings"),
        lambda before, after: (
            "All five rated Titanic and Avatar, so these weigh ln(5/5) = 0. Ben's cosine fell from "
            f"{_sim(before, 'Ben')} to {_sim(after, 'Ben')}. Chloe's rests on Stalker, and is {_sim(after, 'Chloe')}. "
            f"{_moved(before, after)}"
        ),
    ),
    "sparse": Guide(
        "Cosine works on very sparse data",
        "neighbors",
        _small([[5, _, _, _], [5, 4, _, _], [_, _, 3, 5], [4, _, 4, _]], (0, 1)),
        "Ana has rated one film, and Pearson finds her no neighbor at all. Will cosine find one?",
        ("Yes", "No"),
        0,
        "Choose Cosine.",
        ("knn.similarity.measure", "cosine"),
        lambda before, after: (
            f"One rating, less its own mean, is 0, so Pearson was {_sim(before, 'Ben')}. Cosine subtracts nothing, "
            f"and can use the bare fact that both liked Alien: Ben's is {_sim(after, 'Ben')}. {_moved(before, after)}"
        ),
    ),
    "genre": Guide(
        "Item-based does not mean genre",
        "neighbors",
        _small(
            [[_, 2, 5, 3], [5, 1, 5, 3], [1, 5, 2, 4], [4, 2, 4, 2], [2, 4, 1, 2]],
            (0, 0),
            ("Alien", "Dune", "Amélie", "Up"),
            k=1,
        ),
        "Alien and Dune are science fiction, Amélie is a romance and Up a cartoon. Which will be nearest to Alien?",
        ("Dune", "Amélie", "Up"),
        1,
        "Under “Based on”, choose Items.",
        ("knn.by", "item"),
        lambda before, after: (
            f"Alien's similarity to Amélie is {_sim(after, 'Amélie', 'Alien')}, and to Dune "
            f"{_sim(after, 'Dune', 'Alien')}. The method never sees a genre. Two items are similar when the same "
            "people like them."
        ),
    ),
}
