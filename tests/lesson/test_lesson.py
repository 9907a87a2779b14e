"""Editing, undo and stepping, without a page."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from cfcore import CONVENTIONS, Moment
from cfcore.methods.knn.conventions import convention_of
from cfcore.slicing import busy_slice
from cfcore.synthetic import Recipe
from cfui.kit.events import apply_events
from cfui.kit.session import Session
from cfui.lesson import edits
from cfui.lesson.examples import default_lesson, example_ratings, load_example, textbooks
from cfui.lesson.lesson import put
from cfui.lesson.movielens import movielens
from cfui.methods.factors import stepping
from cfui.methods.factors.runs import replay_of
from cfui.numbers import fixed, parse_number
from tests.lessons import lesson_with, of_matrix
from tests.samples import film_club


def send(session, *events):
    numbered = [
        {"number": n, "grid": "ratings", **event} for n, event in enumerate(events, session.transport.acknowledged + 1)
    ]
    message = {"session": session.transport.id, "events": numbered}
    apply_events(session, message)
    return message


def typed(row, column, *block, **more):
    return {"type": "type", "row": row, "column": column, "block": list(block), **more}


def test_the_default_example():
    assert (default_lesson().ratings, default_lesson().names) == (film_club(), ("Ana", "The Matrix"))


def test_the_bundled_data():
    ratings = movielens()
    assert (ratings.shape, len(ratings), round(ratings.mean, 4)) == ((671, 9066), 100_004, 3.5436)
    assert len(set(ratings.items)) == 9066
    small = example_ratings("movielens")
    assert "Forrest Gump (1994)" in small.items and len(small) < np.prod(small.shape)
    for user, item, rating in small.to_frame().itertuples(index=False):
        assert ratings.values[ratings.find(ratings.user_index[user], ratings.item_index[item])] == rating
    assert busy_slice(film_club(), 100, 100).shape == (6, 7)


@pytest.mark.parametrize(("text", "value"), [("3,62", 3.62), ("7/2", 3.5), ("−1", -1), (" .5 ", 0.5), ("４", 4)])
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["4o", "nan", "inf", "1e3", "1/0", "1_0", "", "1,2,3"])
def test_what_is_not_a_number(text):
    with pytest.raises(ValueError, match="is not a number"):
        parse_number(text)


def test_numbers_round_as_on_paper():
    assert [fixed(value) for value in (3.125, 2.675, -0.001, -1.005, np.nan)] == [
        "3.13",
        "2.68",
        "0.00",
        "−1.01",
        "undefined",
    ]


def test_a_bad_entry_is_refused_at_its_cell_and_the_rest_is_kept():
    session = Session()
    send(session, typed("Ana", "Alien", ["4o", "9", "2,5", "-1", ""]))
    assert np.nan_to_num(session.lesson.ratings.to_matrix()[0]).tolist() == [5, 5, 2.5, 0, 0, 3, 4]
    assert session.refusals == {
        ("ratings", "Ana", "Alien"): "“4o” is not a number.",
        ("ratings", "Ana", "Dune"): "9 is outside the scale, 1 to 5.",
    }
    send(session, typed("Ana", "Dune", ["4"]))
    assert list(session.refusals) == [("ratings", "Ana", "Alien")]


def test_minus_one_is_a_rating_where_the_scale_has_it():
    assert edits.rate(of_matrix([[2, 0]], scale=(-2, 2)), (0, 0), -1).ratings.values.tolist() == [-1, 0]


def test_a_queue_that_is_sent_again_is_applied_once():
    session = Session()
    message = send(session, {"type": "remove", "row": "Ben", "column": None}, {"type": "undo"}, {"type": "redo"})
    apply_events(session, message)
    assert (len(session.lesson.ratings.users), session.problem) == (5, None)
    restarted = Session(session.lesson)
    apply_events(restarted, message)
    assert (restarted.lesson, restarted.problem) == (session.lesson, None)


def test_edits_follow_their_user_through_renaming_and_removal():
    session = Session()
    renames = ({"type": "rename", "row": "Femi", "column": None, "block": [[name]]} for name in ("F", "Fem", "Ana"))
    send(session, {"type": "remove", "row": "Ben", "column": None}, *renames, typed("Femi", "Up", ["2"]))
    assert session.lesson.ratings.to_frame().iloc[-1].tolist() == ["Fem", "Up", 2]
    assert "already named" in session.refusals["ratings", "Femi", None]


def test_a_paste_grows_the_matrix_up_to_the_limit():
    session = Session()
    send(session, typed("Femi", "Up", ["1", "2"], ["3", "4"]))
    assert session.lesson.ratings.to_matrix()[5:, 6:].tolist() == [[1, 2], [3, 4]]
    send(session, typed("Ana", "Alien", *[["1"]] * 101, type="paste"))
    assert "limit here is 100" in session.problem and session.lesson.ratings.shape == (7, 8)


def test_typing_in_another_cell_keeps_the_question():
    session = Session()
    send(session, {"type": "select", "row": "Chloe", "column": "Dune"}, typed("Chloe", "Dune", ["1"]))
    assert session.lesson.names == session.earlier.names == ("Ana", "The Matrix")


def test_undo_takes_back_the_edit_but_not_a_later_switch():
    session = Session()
    session.change(partial(edits.remove, axis=1, position=0))
    assert session.lesson.names == ("Ana", "The Matrix")
    session.change(lambda lesson: put(lesson, "knn.k", 2))
    session.undo()
    assert session.lesson == lesson_with(knn__k=2)


def test_a_scale_that_would_lose_a_rating_is_refused():
    session = Session()
    session.change(partial(edits.set_scale, scale=(1, 4)))
    assert "“Ana” for “Alien” is outside" in session.problem and session.lesson == default_lesson()


def test_factors_typed_by_hand_become_the_start_and_survive_a_change_of_k_through_undo():
    session = Session(of_matrix([[4]]))
    send(session, typed("User 1", "1", ["1", "0.5"], grid="P"), typed("Item 1", "1", ["2", "2"], grid="Q"))
    assert replay_of(session.lesson).losses[0].objective == (4 - 3) ** 2 + 1.25 + 8
    session.change(lambda lesson: put(lesson, "sgd.factors", 3))
    session.undo()
    assert session.lesson.start == (((1, 0.5),), ((2, 2),))


@pytest.mark.parametrize(
    ("solver", "stride", "moments"),
    [
        ("als", "update", [(0, 1), (0, 2)]),
        ("als", "half", [(0, 6), (1, 0), (1, 6)]),
        ("als", "step", [(1, 0), (2, 0)]),
        ("sgd", "ten", [(10, 0), (20, 0)]),
    ],
)
def test_stepping_forward_and_back(solver, stride, moments):
    lesson = lesson_with(solver=solver, stride=stride, moment=Moment(0))
    for moment in moments:
        lesson = stepping.step(lesson, 1)
        assert lesson.moment == moment
    for moment in [*moments[-2::-1], (0, 0), (0, 0)]:
        lesson = stepping.step(lesson, -1)
        assert lesson.moment == moment


def test_stepping_past_the_end_lengthens_the_run():
    assert stepping.step(default_lesson(), 1) == lesson_with(iterations=21, moment=Moment(21))


@pytest.mark.parametrize("solver", ["als", "sgd"])
def test_the_default_runs_are_worth_watching_and_converge(solver):
    objective = [loss.objective for loss in replay_of(lesson_with(solver=solver)).losses]
    settled = stepping.to_convergence(lesson_with(solver=solver))
    assert objective[1] > 2 * objective[-1] < 2.02 * replay_of(settled).losses[-1].objective
    assert settled.mf.steps < stepping.longest_run(settled)


def test_each_textbook_loads_with_its_convention_and_takes_it_along():
    for name, convention in zip(textbooks(), ["Aggarwal", "Jannach", "Stanford CS246", "Zafarani"], strict=True):
        lesson = load_example(default_lesson(), name)
        assert lesson.knn == CONVENTIONS[convention] and convention_of(replace(lesson.knn, k=9)) == convention
        assert load_example(lesson, "film_club") == default_lesson()


def test_a_generated_matrix_follows_its_recipe():
    recipe = Recipe(users=20, items=10, density=0.4, groups=2, noise=0)
    ratings = recipe.generate()
    assert (ratings.shape, len(ratings)) == ((20, 10), 80)
    assert np.abs(ratings.values - recipe.truth()[ratings.rows, ratings.columns]).max() <= 0.5
    assert ratings == recipe.generate() != replace(recipe, seed=1).generate()
