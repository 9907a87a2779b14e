"""Guided lessons on latent factors."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cfcore import MF, Moment
from cfcore.messages import listing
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


def _mean_of_blanks(lesson: Lesson) -> float:
    return float(model_on_show(lesson).estimate_all().values[np.isnan(lesson.ratings.to_matrix())].mean())


def _point(values: np.ndarray) -> str:
    return f"({', '.join(map(fixed, values))})"


def _one_space(before: Lesson, after: Lesson) -> str:
    model = model_on_show(after)
    liked, disliked = model.explain("Ana", "Dune"), model.explain("Ana", "Titanic")
    return (
        f"Ana ends at {_point(liked.p)}. Dune is at {_point(liked.q)}, in her direction, and their dot product is "
        f"{fixed(liked.terms['what'])}. Titanic is at {_point(disliked.q)}, and gives {fixed(disliked.terms['what'])}. "
        "Users and items share one space, in which liking is pointing the same way."
    )


def _independent(before: Lesson, after: Lesson) -> str:
    old, new, replay = model_on_show(before).P, model_on_show(after).P, replay_of(after)
    moved = [user for user, a, b in zip(after.ratings.users, old, new, strict=True) if np.abs(a - b).max() > 1e-12]
    difference = np.abs(solved_in_reverse(after.mf, after.ratings, replay.training.start) - new).max()
    return (
        f"Only {listing(moved)} moved, from {_point(old[0])} to {_point(new[0])}. A user's solve reads Q and that "
        "user's own ratings, and nothing else. Solving the users from last to first changes P by "
        f"{fixed(difference, 6)}. So they can be solved in any order, or all at once on many processors."
    )


def _too_fast(before: Lesson, after: Lesson) -> str:
    calm, wild = replay_of(before), replay_of(after)
    updates = wild.end.step * wild.updates_per_step + wild.end.update
    curve = [wild.training.loss(wild.factors_at(wild.move(Moment(0), n))).objective for n in range(updates + 1)]
    lowest = int(np.argmin(curve))
    return (
        f"With η = {before.sgd.learning_rate:g}, J fell from {fixed(calm.losses[0].objective)} to "
        f"{fixed(calm.losses[-1].objective)}. With η = {after.sgd.learning_rate:g}, it gets down to "
        f"{fixed(curve[lowest])} after {lowest} ratings. But the steps grow with the factors, until they overshoot: "
        f"after {updates} ratings J is {fixed(curve[-1])}, and training diverges in epoch {wild.end.step + 1}."
    )


def _error_change(before: Lesson, after: Lesson) -> str:
    old, new = (errors_of(lesson, model_on_show(lesson)) for lesson in (before, after))
    return (
        f"The training RMSE fell from {fixed(old['training'])} to {fixed(new['training'])}, but on the held-out "
        f"ratings it rose from {fixed(old['held out'])} to {fixed(new['held out'])}."
    )


def _rotated(before: Lesson, after: Lesson) -> str:
    old, new = model_on_show(before), model_on_show(after)
    difference = np.abs(old.estimate_all().values - new.estimate_all().values).max()
    return (
        f"Alien moved from {_point(old.Q[0])} to {_point(new.Q[0])}, yet the largest change in any prediction is "
        f"{fixed(difference, 6)}. Turning every vector alike keeps every dot product. So no axis means anything by "
        "itself."
    )


GUIDES = {
    "one_space": Guide(
        "Users and items share one space",
        "factors",
        _film_club(moment=Moment(0), cell=(0, 1), sgd=MF("sgd", steps=50, biases="learned")),
        "Everyone starts near the origin. Ana loves Dune and dislikes Titanic. Which film will end up in her "
        "direction?",
        ("Dune", "Titanic", "Neither: users and films cannot be compared"),
        0,
        "Press “End”.",
        ("moment", None),
        _one_space,
    ),
    "independent": Guide(
        "ALS solves each row on its own",
        "factors",
        _film_club(moment=Moment(0, 6), stride="half", cell=(0, 0)),
        "ALS has just solved every user once, Ana first. If Ana had rated Alien 1, whose row of P would differ now?",
        ("Only Ana's", "Everyone who rated Alien", "Everyone after Ana"),
        0,
        "Click Ana's cell for Alien, type 1 and press Enter. Watch P.",
        ((0, 0), 1),
        _independent,
    ),
    "too_fast": Guide(
        "Too large a learning rate",
        "factors",
        _film_club(solver="sgd"),
        "SGD needs dozens of epochs here. What happens with a learning rate ten times as large?",
        ("It gets there ten times as fast", "It blows up"),
        1,
        "Set the learning rate η to 0.5.",
        ("sgd.learning_rate", 0.5),
        _too_fast,
    ),
    "no_penalty": Guide(
        "λ = 0 with many factors",
        "factors",
        _with_held_out(factors=6),
        "With K = 6 there are more numbers to fit than there are ratings. What happens to the training error without "
        "a penalty?",
        ("It falls to 0", "It hardly changes", "ALS fails"),
        0,
        "Set λ to 0.",
        ("sgd.reg", 0),
        lambda before, after: (
            f"{_error_change(before, after)} Countless sets of factors now fit the known ratings exactly, and nothing "
            "chooses a sensible one. That choosing is λ's job."
        ),
    ),
    "overfit": Guide(
        "Lower training error is not better",
        "factors",
        _with_held_out(factors=2, reg=0.3),
        "These ratings come from two taste groups, plus noise. Will K = 4 predict the held-out ratings better than K "
        "= 2?",
        ("Yes", "No"),
        1,
        "Set K to 4.",
        ("sgd.factors", 4),
        lambda before, after: f"{_error_change(before, after)} The extra factors learned the noise.",
    ),
    "rotate": Guide(
        "Factors are not genres",
        "factors",
        _film_club(sgd=MF("sgd", steps=50, biases="learned"), tab="switches"),
        "One axis seems to run from romance to science fiction. What happens to the predictions if the map is turned?",
        ("They change", "They stay the same"),
        1,
        "Under “Switches” below, set “Rotate the map” to 45 degrees.",
        ("rotation", 45),
        _rotated,
    ),
    "zeros": Guide(
        "Blanks as zeros drag predictions down",
        "factors",
        lambda: replace(load_example(default_lesson(), "cs246"), tab="switches"),
        "The classic SVD needs a full matrix, so people fill the blanks with 0. What does that do to their "
        "predictions?",
        ("Nothing much", "They fall", "They rise"),
        1,
        "Under “Switches” below, switch on “Treat blanks as zeros”.",
        ("blanks_as_zeros", True),
        lambda before, after: (
            f"Before clipping, the predictions for the blanks averaged {fixed(_mean_of_blanks(before))}, and now "
            f"average {fixed(_mean_of_blanks(after))}. The model works hard to reproduce zeros that nobody gave. Fit "
            "the known ratings only."
        ),
    ),
}
