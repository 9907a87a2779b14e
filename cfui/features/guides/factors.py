"""Guided lessons on latent factors."""

from collections.abc import Callable
from typing import Any

from cfcore import MF, Moment
from cfcore.arrays import Vector
from cfcore.messages import joined, listing, say, say_count
from cfcore.methods.factors.effects import changed_rows, largest_difference, mean_of_blanks, objective_by_update
from cfcore.methods.factors.experiments import solved_in_reverse
from cfcore.synthetic import Recipe
from cfui.features.guides.change import Change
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
    slow = say(
        "With η = {rate:g}, J fell from {start} to {end}.",
        rate=before.sgd.learning_rate,
        start=fixed(calm.losses[0].objective),
        end=fixed(calm.losses[-1].objective),
    )
    fast = say_count(
        "With η = {rate:g}, it gets down to {lowest} after {count} rating.",
        "With η = {rate:g}, it gets down to {lowest} after {count} ratings.",
        lowest,
        rate=after.sgd.learning_rate,
        lowest=fixed(curve[lowest]),
    )
    end = say(
        "But the steps grow with the factors, until they overshoot: after {ratings} ratings J is {last}, and training "
        "diverges in epoch {epoch}.",
        ratings=len(curve) - 1,
        last=fixed(curve[-1]),
        epoch=wild.end.step + 1,
    )
    return joined([slow, fast, end])


def _not_too_fast(before: Lesson, after: Lesson) -> str:
    replay = replay_of(after)
    if replay.divergence:
        return ""
    return say(
        "With your η = {rate:g}, training does not blow up in {epochs} epochs, and J ends at {end}.",
        rate=after.sgd.learning_rate,
        epochs=replay.end.step,
        end=fixed(replay.losses[-1].objective),
    )


def _errors(lesson: Lesson) -> tuple[float, float]:
    """On the training ratings and on those held out, as rounded on the page."""
    errors = errors_of(lesson, model_on_show(lesson))
    return float(fixed(errors["training"])), float(fixed(errors["held out"]))


def _error_change(before: Lesson, after: Lesson) -> str:
    old, new = _errors(before), _errors(after)
    return say(
        "With K = {factors} and λ = {reg:g}, the training RMSE fell from {training_before} to {training_after}, but "
        "on the held-out ratings it rose from {held_out_before} to {held_out_after}.",
        factors=after.sgd.factors,
        reg=after.sgd.reg,
        training_before=fixed(old[0]),
        training_after=fixed(new[0]),
        held_out_before=fixed(old[1]),
        held_out_after=fixed(new[1]),
    )


def _errors_now(lesson: Lesson) -> str:
    training, held_out = _errors(lesson)
    return say(
        "With your K = {factors} and λ = {reg:g}, the training RMSE is {training} and the held-out RMSE is {held_out}.",
        factors=lesson.sgd.factors,
        reg=lesson.sgd.reg,
        training=fixed(training),
        held_out=fixed(held_out),
    )


def _not_overfitted(before: Lesson, after: Lesson) -> str:
    old, new = _errors(before), _errors(after)
    return "" if new[0] < old[0] and new[1] > old[1] else _errors_now(after)


def _some_penalty(before: Lesson, after: Lesson) -> str:
    return _errors_now(after) if after.sgd.reg else ""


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
        say("Where on the map will Ana end up?"),
        say("Users and items share one space"),
        "factors",
        _film_club(moment=Moment(0), cell=(0, 1), sgd=MF("sgd", steps=50, biases="learned")),
        say(
            "Everyone starts near the origin. Ana loves Dune and dislikes Titanic. Which film will end up in "
            "her direction?"
        ),
        ("Dune", "Titanic", say("Neither: users and films cannot be compared")),
        0,
        say("Run the training to its end."),
        Change("moment", None, lambda moment: moment[0] >= 50),
        _one_space,
        chapter="factors",
    ),
    "rotate": Guide(
        say("What if the map is turned?"),
        say("Factors are not genres"),
        "factors",
        _film_club(sgd=MF("sgd", steps=50, biases="learned")),
        say(
            "One axis seems to run from romance to science fiction. What happens to the predictions if the map "
            "is turned?"
        ),
        (say("They change"), say("They stay the same")),
        1,
        say("Rotate the map by 45 degrees."),
        Change("rotation", 45, lambda degrees: degrees % 360 > 0),
        _rotated,
        chapter="factors",
    ),
    "zeros": Guide(
        say("What if the blanks are filled with zeros?"),
        say("Blanks as zeros drag predictions down"),
        "factors",
        lambda: load_example(default_lesson(), "cs246"),
        say(
            "The classic SVD needs a full matrix, so people fill the blanks with 0. What does that do to their "
            "predictions?"
        ),
        (say("Nothing much"), say("They fall"), say("They rise")),
        1,
        say("Switch on “{control}”.", control=say("Treat blanks as zeros")),
        Change("blanks_as_zeros", True),
        lambda before, after: say(
            "Before clipping, the predictions for the blanks averaged {before}, and now average {after}. The "
            "model works hard to reproduce zeros that nobody gave. Fit the known ratings only.",
            before=_mean_of_blanks(before),
            after=_mean_of_blanks(after),
        ),
        chapter="factors",
    ),
    "independent": Guide(
        say("Whom does one changed rating move?"),
        say("ALS solves each row on its own"),
        "factors",
        _film_club(moment=Moment(0, 6), stride="half", cell=(0, 0)),
        say(
            "ALS has just solved every user once, Ana first. If Ana had rated Alien 1, whose row of P would differ now?"
        ),
        (say("Only Ana's"), say("Everyone who rated Alien"), say("Everyone after Ana")),
        0,
        say("Click Ana's cell for Alien, type 1 and press Enter. Watch P."),
        Change((0, 0), 1, lambda rating: 1 <= rating < 5),
        _independent,
        chapter="turns",
    ),
    "too_fast": Guide(
        say("What does a larger learning rate do?"),
        say("Too large a learning rate"),
        "factors",
        _film_club(solver="sgd"),
        say("SGD needs dozens of epochs here. What happens with a learning rate ten times as large?"),
        (say("It gets there ten times as fast"), say("It blows up")),
        1,
        say("Set the learning rate η to 0.5."),
        Change("sgd.learning_rate", 0.5, lambda rate: rate > 0.05),
        _too_fast,
        chapter="downhill",
        exception=_not_too_fast,
    ),
    "overfit": Guide(
        say("Do more factors predict better?"),
        say("Lower training error is not better"),
        "factors",
        _with_held_out(factors=2, reg=0.3),
        say(
            "These ratings come from two taste groups, plus noise. Will K = 4 predict the held-out ratings "
            "better than K = 2?"
        ),
        (say("Yes"), say("No")),
        1,
        say("Raise K to 4."),
        Change("sgd.factors", 4, lambda factors: factors > 2),
        lambda before, after: joined([_error_change(before, after), say("The extra factors learned the noise.")]),
        chapter="testing",
        exception=_not_overfitted,
    ),
    "no_penalty": Guide(
        say("What happens without a penalty?"),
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
        Change("sgd.reg", 0, lambda reg: reg < 1),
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
        exception=_some_penalty,
    ),
}
