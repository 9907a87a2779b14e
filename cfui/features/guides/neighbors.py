"""Guided lessons on similarity and neighbors."""

from collections.abc import Callable
from typing import Any

from cfcore import KNN, Ratings, Similarity
from cfcore.messages import joined, say
from cfcore.methods.knn.explanation import NeighborExplanation
from cfui.features.guides.change import Change
from cfui.features.guides.guide import Guide
from cfui.lesson.lesson import Cell, Lesson, with_values
from cfui.numbers import fixed
from cfui.runtime.fitting import fitted
from cfui.worked.solution import as_shown

_ = -1
USERS = ("Ana", "Ben", "Chloe", "Dev", "Eunji")
FILMS = ("Alien", "Dune", "Titanic", "Up", "Amélie", "Coco")
COSINE = Similarity("cosine")
PEARSON = Change("knn.similarity.measure", "pearson", lambda measure: measure == "pearson_shared")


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
    return say("The prediction went from {before} to {after}.", before=_predicted(before), after=_predicted(after))


def _type_in(user: str, item: str, rating: int) -> str:
    return say("Click {user}'s cell for {item}, type {rating} and press Enter.", user=user, item=item, rating=rating)


def _rating(lesson: Lesson, cell: Cell) -> float:
    return float(lesson.ratings.to_matrix()[cell])


def _not_a_zero(before: Lesson, after: Lesson) -> str:
    if not (rating := _rating(after, (1, 1))):
        return ""
    return say(
        "With your {rating:g} there, Ben's similarity to Ana is {after}. With the blank it was {before}.",
        rating=rating,
        before=_sim(before, "Ben"),
        after=_sim(after, "Ben"),
    )


def _below_the_rest(before: Lesson, after: Lesson) -> str:
    if (rating := _rating(after, (0, 2))) > 4:
        return ""
    return say(
        "Your {rating:g} makes it {after}, since Ana now likes Ben's favorite least.",
        rating=rating,
        after=_sim(after, "Ben"),
    )


def _within_the_scale(before: Lesson, after: Lesson) -> str:
    if round(_why(after).prediction, 2) > 5:
        return ""
    return say(
        "With your {rating:g}, the formula gives {prediction}, which is still on the scale.",
        rating=_rating(after, (1, 3)),
        prediction=fixed(_why(after).prediction),
    )


def _discounted(before: Lesson, after: Lesson) -> str:
    beta = after.knn.similarity.significance or 0
    ben = say(
        "Two people can agree on two films by luck. With β = {beta:g}, Ben's {before} is multiplied by 2/{beta:g} and "
        "becomes {after}.",
        beta=beta,
        before=_sim(before, "Ben"),
        after=_sim(after, "Ben"),
    )
    chloe = (
        say("Chloe keeps her {similarity}.", similarity=_sim(after, "Chloe"))
        if beta <= 5
        else say(
            "Chloe's {before} is multiplied by 5/{beta:g} and becomes {after}.",
            beta=beta,
            before=_sim(before, "Chloe"),
            after=_sim(after, "Chloe"),
        )
    )
    return joined([ben, chloe, _moved(before, after)])


def _not_discounted(before: Lesson, after: Lesson) -> str:
    model = fitted(after.knn, after.ratings)
    if model.similarity("Ana", "Chloe") > model.similarity("Ana", "Ben"):
        return ""
    return say(
        "With your β = {beta:g}, two shared films are enough, and Ben is still nearest.",
        beta=after.knn.similarity.significance,
    )


GUIDES = {
    "blank": Guide(
        say("What if a blank were a zero?"),
        say("A blank is not a zero"),
        "neighbors",
        _small([[5, 4, 1, _], [5, _, 1, 4], [2, 1, 5, 2]], (0, 3), lowest=0, k=1),
        say("Ben has not seen Dune. Suppose that we wrote 0 there. What happens to his similarity to Ana?"),
        (say("Nothing"), say("It falls"), say("It rises")),
        1,
        _type_in("Ben", "Dune", 0),
        Change((1, 1), 0, lambda rating: 0 <= rating <= 5),
        lambda before, after: joined(
            [
                say(
                    "It fell from {before} to {after}. A blank says nothing, but 0 says that Ben hated a film that Ana "
                    "liked. It also drags down his mean, and μ.",
                    before=_sim(before, "Ben"),
                    after=_sim(after, "Ben"),
                ),
                _moved(before, after),
            ]
        ),
        chapter="blank",
        exception=_not_a_zero,
    ),
    "raw_cosine": Guide(
        say("What does a high cosine tell you?"),
        say("A high raw cosine is not agreement"),
        "neighbors",
        _small([[5, 3, 5, 3, _], [3, 5, 3, 5, 4], [5, 2, 4, 2, 5]], (0, 4), k=2, similarity=COSINE),
        say("The cosine of Ana and Ben is high. What will Pearson say about them?"),
        (say("They agree"), say("They are unrelated"), say("They disagree")),
        2,
        say("Choose {option}.", option=say("Pearson")),
        PEARSON,
        lambda before, after: say(
            "Cosine is {cosine}, but Pearson is {pearson}: each prefers the films that the other likes less. "
            "Ratings are all positive, so any two full rows point roughly the same way until they are centered.",
            cosine=_sim(before, "Ben"),
            pearson=_sim(after, "Ben"),
        ),
        chapter="alike",
    ),
    "harsh": Guide(
        say("Whose taste is most like Ana's?"),
        say("A harsh and a generous rater can agree"),
        "neighbors",
        _small([[5, 4, 3, _], [3, 2, 1, 2], [4, 4, 5, 1]], (0, 3), k=1, similarity=COSINE),
        say(
            "Ben rates every film 2 points below Ana. Chloe's numbers are closer to Ana's. Whom will Pearson "
            "find nearest?"
        ),
        ("Ben", "Chloe"),
        0,
        say("Choose {option}.", option=say("Pearson")),
        PEARSON,
        lambda before, after: say(
            "Cosine preferred Chloe, {chloe_cosine} to {ben_cosine}. Pearson subtracts each one's mean, and "
            "then Ben's ups and downs are exactly Ana's: {ben_pearson}, against {chloe_pearson} for Chloe.",
            chloe_cosine=_sim(before, "Chloe"),
            ben_cosine=_sim(before, "Ben"),
            ben_pearson=_sim(after, "Ben"),
            chloe_pearson=_sim(after, "Chloe"),
        ),
        chapter="alike",
    ),
    "undefined": Guide(
        say("What if someone rates everything the same?"),
        say("Undefined is not 0"),
        "neighbors",
        _small([[4, 4, 4, _], [1, 3, 5, 2]], (0, 3), formula="mean"),
        say("Ana gives every film a 4, and has no similarity to Ben. If she gives Titanic a 5, what will it be?"),
        (say("Still near 0"), say("Far from 0")),
        1,
        _type_in("Ana", "Titanic", 5),
        Change((0, 2), 5, lambda rating: 1 <= rating <= 5 and rating != 4),
        lambda before, after: say(
            "It went from {before} straight to {after}. A similarity of 0 is a finding: these two are "
            "unrelated. Undefined means that we cannot tell, so {fallback} was only a fallback, Ana's own mean. "
            "Now Ben is consulted, and the prediction is {prediction}.",
            before=_sim(before, "Ben"),
            after=_sim(after, "Ben"),
            fallback=_predicted(before),
            prediction=_predicted(after),
        ),
        chapter="alike",
        exception=_below_the_rest,
    ),
    "sparse": Guide(
        say("What can be done with a single rating?"),
        say("Cosine works on very sparse data"),
        "neighbors",
        _small([[5, _, _, _], [5, 4, _, _], [_, _, 3, 5], [4, _, 4, _]], (0, 1)),
        say("Ana has rated one film, and Pearson finds her no neighbor at all. Will cosine find one?"),
        (say("Yes"), say("No")),
        0,
        say("Choose {option}.", option=say("Cosine")),
        Change("knn.similarity.measure", "cosine"),
        lambda before, after: joined(
            [
                say(
                    "One rating, less its own mean, is 0, so Pearson was {pearson}. Cosine subtracts nothing, and can "
                    "use the bare fact that both liked Alien: Ben's is {cosine}.",
                    pearson=_sim(before, "Ben"),
                    cosine=_sim(after, "Ben"),
                ),
                _moved(before, after),
            ]
        ),
        chapter="alike",
    ),
    "off_scale": Guide(
        say("How high can a prediction go?"),
        say("Predictions can leave the scale"),
        "neighbors",
        _small([[5, 4, 5, _], [2, 1, 2, 2]], (0, 3), formula="mean"),
        say("Ana is generous and Ben is harsh. If Ben gives Up a 5, what does the formula predict for Ana?"),
        (say("Less than 5"), say("Exactly 5"), say("More than 5")),
        2,
        _type_in("Ben", "Up", 5),
        Change((1, 3), 5, lambda rating: 1 <= rating <= 5 and rating != 2),
        lambda before, after: say(
            "Ben's {rating:g} is {deviation} above his mean. Added to Ana's mean, that gives {prediction}. The formula "
            "knows nothing of the scale, so the app shows 5, and ranks by the unclipped value.",
            rating=_rating(after, (1, 3)),
            deviation=fixed(_why(after).terms["what"]),
            prediction=fixed(_why(after).prediction),
        ),
        chapter="neighbors",
        exception=_within_the_scale,
    ),
    "two_items": Guide(
        say("How much do two shared films tell you?"),
        say("A similarity of 1 on two items is weak"),
        "neighbors",
        _small([[5, 4, 2, 1, 3, _], [5, _, _, 1, _, 3], [5, 4, 3, 1, 3, 5]], (0, 5), k=1),
        say(
            "Ben matches Ana perfectly on two films. Chloe nearly matches her on five. Who is nearest once "
            "evidence counts?"
        ),
        ("Ben", "Chloe"),
        1,
        say("Switch on “{control}”.", control=say("Discount similarity")),
        Change("knn.similarity.significance", 5, lambda threshold: threshold > 0),
        _discounted,
        chapter="evidence",
        exception=_not_discounted,
    ),
    "popular": Guide(
        say("Hits or rare films: which say more?"),
        say("Popular items say little"),
        "neighbors",
        _small(
            [[5, 5, 4, _, _], [5, 5, _, _, 1], [2, 3, 4, _, 5], [5, 4, _, 4, _], [4, 5, _, 5, _]],
            (0, 4),
            ("Titanic", "Avatar", "Stalker", "Shrek", "Brazil"),
            k=1,
            similarity=COSINE,
        ),
        say(
            "Ben shares Ana's love of two hits. Chloe shares one rare film. Who is nearest once popular films "
            "weigh less?"
        ),
        ("Ben", "Chloe"),
        1,
        say("Switch on “{control}”.", control=say("Discount importance")),
        Change("knn.similarity.importance", "ratings", lambda form: form == "deviations"),
        lambda before, after: joined(
            [
                say(
                    "All five rated Titanic and Avatar, so these weigh ln(5/5) = 0. Ben's cosine fell from "
                    "{ben_before} to {ben_after}. Chloe's rests on Stalker, and is {chloe}.",
                    ben_before=_sim(before, "Ben"),
                    ben_after=_sim(after, "Ben"),
                    chloe=_sim(after, "Chloe"),
                ),
                _moved(before, after),
            ]
        ),
        chapter="evidence",
    ),
    "genre": Guide(
        say("Which film is most like Alien?"),
        say("Item-based does not mean genre"),
        "neighbors",
        _small(
            [[_, 2, 5, 3], [5, 1, 5, 3], [1, 5, 2, 4], [4, 2, 4, 2], [2, 4, 1, 2]],
            (0, 0),
            ("Alien", "Dune", "Amélie", "Up"),
            k=1,
        ),
        say(
            "Alien and Dune are science fiction, Amélie is a romance and Up a cartoon. Which will be nearest to Alien?"
        ),
        ("Dune", "Amélie", "Up"),
        1,
        say("Under “{control}”, choose {option}.", control=say("Based on"), option=say("Items")),
        Change("knn.by", "item"),
        lambda before, after: say(
            "Alien's similarity to Amélie is {amelie}, and to Dune {dune}. The method never sees a genre. Two "
            "items are similar when the same people like them.",
            amelie=_sim(after, "Amélie", "Alien"),
            dune=_sim(after, "Dune", "Alien"),
        ),
        chapter="sideways",
    ),
}
