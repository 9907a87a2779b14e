"""Guided lessons on latent factors."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cfcore import MF, Moment
from cfcore.arrays import Vector
from cfcore.messages import joined, listing, say
from cfcore.methods.factors.effects import changed_rows, largest_difference, mean_of_blanks, objective_by_update
from cfcore.methods.factors.experiments import solved_in_reverse
from cfcore.synthetic import Recipe
from cfui.features.guides.guide import Guide
from cfui.lesson.edits import hold_out_at_random
from cfui.lesson.examples import default_lesson, generate, load_example
from cfui.lesson.lesson import Lesson, with_values
from cfui.methods.factors.runs import errors_of, model_on_show, replay_of
from cfui.numbers import fixed


def _film_club(**settings: Any) -> Callable[[], Lesson]:
    return lambda: with_values(default_lesson(), **settings)


def _with_held_out(**settings: Any) -> Callable[[], Lesson]:
    recipe = Recipe(users=12, items=8, density=0.85, noise=0.7, seed=1)
    spec = MF("sgd", steps=50, **settings)
    return lambda: with_values(
        hold_out_at_random(generate(default_lesson(), recipe), 0.2, 0), sgd=spec, tab="overfitting"
    )


def _mean_of_blanks(lesson: Lesson) -> str:
    return fixed(mean_of_blanks(model_on_show(lesson), lesson.ratings))


def _point(values: Vector) -> str:
    return f"({', '.join(map(fixed, values))})"


def _one_space(before: Lesson, after: Lesson) -> str:
    model = model_on_show(after)
    liked, disliked = model.explain("Ana", "Dune"), model.explain("Ana", "Titanic")
    return say(
        "Ana ends at {ana}. Dune is at {dune}, in her direction, and their dot product is {dune_product}. "
        "Titanic is at {titanic}, and gives {titanic_product}. Users and items share one space, in which "
        "liking is pointing the same way.",
        ana=_point(liked.p),
        dune=_point(liked.q),
        dune_product=fixed(liked.terms["what"]),
        titanic=_point(disliked.q),
        titanic_product=fixed(disliked.terms["what"]),
    )


def _independent(before: Lesson, after: Lesson) -> str:
    old, new, replay = model_on_show(before).P, model_on_show(after).P, replay_of(after)
    moved = [after.ratings.users[row] for row in changed_rows(old, new)]
    difference = largest_difference(solved_in_reverse(after.mf, after.ratings, replay.training.start), new)
    return say(
        "Only {users} moved, from {before} to {after}. A user's solve reads Q and that user's own ratings, "
        "and nothing else. Solving the users from last to first changes P by {difference}. So they can be "
        "solved in any order, or all at once on many processors.",
        users=listing(moved),
        before=_point(old[0]),
        after=_point(new[0]),
        difference=fixed(difference, 6),
    )


def _too_fast(before: Lesson, after: Lesson) -> str:
    calm, wild = replay_of(before), replay_of(after)
    curve = objective_by_update(wild)
    lowest = int(curve.argmin())
    return say(
        "With η = {small_rate:g}, J fell from {start} to {end}. With η = {large_rate:g}, it gets down to "
        "{lowest} after {ratings_to_lowest} ratings. But the steps grow with the factors, until they "
        "overshoot: after {ratings_to_last} ratings J is {last}, and training diverges in epoch {epoch}.",
        small_rate=before.sgd.learning_rate,
        start=fixed(calm.losses[0].objective),
        end=fixed(calm.losses[-1].objective),
        large_rate=after.sgd.learning_rate,
        lowest=fixed(curve[lowest]),
        ratings_to_lowest=lowest,
        ratings_to_last=len(curve) - 1,
        last=fixed(curve[-1]),
        epoch=wild.end.step + 1,
    )


def _error_change(before: Lesson, after: Lesson) -> str:
    old, new = (errors_of(lesson, model_on_show(lesson)) for lesson in (before, after))
    return say(
        "The training RMSE fell from {training_before} to {training_after}, but on the held-out ratings it "
        "rose from {held_out_before} to {held_out_after}.",
        training_before=fixed(old["training"]),
        training_after=fixed(new["training"]),
        held_out_before=fixed(old["held out"]),
        held_out_after=fixed(new["held out"]),
    )


def _rotated(before: Lesson, after: Lesson) -> str:
    old, new = model_on_show(before), model_on_show(after)
    difference = largest_difference(old.estimate_all().values, new.estimate_all().values)
    return say(
        "Alien moved from {before} to {after}, yet the largest change in any prediction is {difference}. "
        "Turning every vector alike keeps every dot product. So no axis means anything by itself.",
        before=_point(old.Q[0]),
        after=_point(new.Q[0]),
        difference=fixed(difference, 6),
    )


GUIDES = {
    "one_space": Guide(
        say("Users and items share one space"),
        "factors",
        _film_club(moment=Moment(0), cell=(0, 1), sgd=MF("sgd", steps=50, biases="learned")),
        say(
            "Everyone starts near the origin. Ana loves Dune and dislikes Titanic. Which film will end up in "
            "her direction?"
        ),
        ("Dune", "Titanic", say("Neither: users and films cannot be compared")),
        0,
        say("Press “{button}”.", button=say("End")),
        ("moment", None),
        _one_space,
        chapter="factors",
    ),
    "independent": Guide(
        say("ALS solves each row on its own"),
        "factors",
        _film_club(moment=Moment(0, 6), stride="half", cell=(0, 0)),
        say(
            "ALS has just solved every user once, Ana first. If Ana had rated Alien 1, whose row of P would differ now?"
        ),
        (say("Only Ana's"), say("Everyone who rated Alien"), say("Everyone after Ana")),
        0,
        say("Click Ana's cell for Alien, type 1 and press Enter. Watch P."),
        ((0, 0), 1),
        _independent,
        chapter="turns",
    ),
    "too_fast": Guide(
        say("Too large a learning rate"),
        "factors",
        _film_club(solver="sgd"),
        say("SGD needs dozens of epochs here. What happens with a learning rate ten times as large?"),
        (say("It gets there ten times as fast"), say("It blows up")),
        1,
        say("Set the learning rate η to 0.5."),
        ("sgd.learning_rate", 0.5),
        _too_fast,
        chapter="downhill",
    ),
    "no_penalty": Guide(
        say("λ = 0 with many factors"),
        "factors",
        _with_held_out(factors=6),
        say(
            "With K = 6 there are more numbers to fit than there are ratings. What happens to the training "
            "error without a penalty?"
        ),
        (say("It falls to 0"), say("It hardly changes"), say("ALS fails")),
        0,
        say("Set λ to 0."),
        ("sgd.reg", 0),
        lambda before, after: joined(
            [
                _error_change(before, after),
                say(
                    "Countless sets of factors now fit the known ratings exactly, and nothing chooses a sensible one. "
                    "That choosing is λ's job."
                ),
            ]
        ),
        chapter="testing",
    ),
    "overfit": Guide(
        say("Lower training error is not better"),
        "factors",
        _with_held_out(factors=2, reg=0.3),
        say(
            "These ratings come from two taste groups, plus noise. Will K = 4 predict the held-out ratings "
            "better than K = 2?"
        ),
        (say("Yes"), say("No")),
        1,
        say("Set K to 4."),
        ("sgd.factors", 4),
        lambda before, after: joined([_error_change(before, after), say("The extra factors learned the noise.")]),
        chapter="testing",
    ),
    "rotate": Guide(
        say("Factors are not genres"),
        "factors",
        _film_club(sgd=MF("sgd", steps=50, biases="learned"), tab="switches"),
        say(
            "One axis seems to run from romance to science fiction. What happens to the predictions if the map "
            "is turned?"
        ),
        (say("They change"), say("They stay the same")),
        1,
        say("Under “{tab}” below, set “Rotate the map” to 45 degrees.", tab=say("Switches")),
        ("rotation", 45),
        _rotated,
        chapter="factors",
    ),
    "zeros": Guide(
        say("Blanks as zeros drag predictions down"),
        "factors",
        lambda: replace(load_example(default_lesson(), "cs246"), tab="switches"),
        say(
            "The classic SVD needs a full matrix, so people fill the blanks with 0. What does that do to their "
            "predictions?"
        ),
        (say("Nothing much"), say("They fall"), say("They rise")),
        1,
        say("Under “{tab}” below, switch on “{control}”.", tab=say("Switches"), control=say("Treat blanks as zeros")),
        ("blanks_as_zeros", True),
        lambda before, after: say(
            "Before clipping, the predictions for the blanks averaged {before}, and now average {after}. The "
            "model works hard to reproduce zeros that nobody gave. Fit the known ratings only.",
            before=_mean_of_blanks(before),
            after=_mean_of_blanks(after),
        ),
        chapter="factors",
    ),
}
