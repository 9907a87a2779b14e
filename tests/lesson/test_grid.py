"""What typing and pasting do to a session, and how long it remembers refusals and the lesson before."""

from functools import partial

import numpy as np
import pytest

from cfcore.synthetic import Recipe
from cfui.features.guides import GUIDES
from cfui.features.guides.guide import close
from cfui.frame import exports
from cfui.kit.session import Session
from cfui.lesson import edits
from cfui.lesson.examples import default_lesson, generate, load_example, reset
from cfui.lesson.lesson import put
from cfui.methods.saving import from_file, from_token, to_file, to_token
from tests.lesson.test_lesson import send, typed
from tests.lessons import lesson_with, of_matrix

USERS = ("Ana", "Ben", "Chloe", "Dev", "Eunji", "Femi")


def renamed(row, name):
    return typed(row, None, [name], type="rename")


def pasted(row, column, text):
    session = Session()
    send(session, typed(row, column, *(line.split("\t") for line in text.split("\n")), type="paste"))
    assert (session.problem, session.refusals) == (None, {})
    return session.lesson.ratings


def rows_of(ratings):
    return np.nan_to_num(ratings.to_matrix()).tolist()


def test_an_edit_finds_its_row_when_another_has_taken_its_name():
    session = Session()
    send(session, renamed("Ana", "Zoe"), renamed("Ben", "Ana"), typed("Ana", "Alien", ["1.5"]))
    assert session.lesson.ratings.to_frame().iloc[0].tolist() == ["Zoe", "Alien", 1.5]
    session.undo(), session.undo(), session.redo()
    send(session, typed("Ben", "Alien", ["2.5"]))
    assert session.lesson.ratings.users[1] == "Ana" and rows_of(session.lesson.ratings)[1][0] == 2.5


def test_an_edit_to_a_removed_row_lands_nowhere_even_if_its_name_is_back():
    session = Session()
    send(session, {"type": "remove", "row": "Ana", "column": None}, renamed("Ben", "Ana"))
    before = session.lesson
    send(session, typed("Ana", "Alien", ["1"]))
    assert session.lesson == before and "no longer in the matrix" in session.problem


@pytest.mark.parametrize(
    "text",
    [
        "\tThe Thing\t1917\nMin Jun\t5\t\nZoe\tNA\t2,5",
        "name\tThe Thing\t1917\tx\nMin Jun\t5\t\t\nZoe\t-1\t2.5\t",
        ',The Thing,1917\n"Min Jun",5,\nZoe,,2.5',
        ";The Thing;1917\nMin Jun;5;\nZoe;;2,5",
    ],
)
@pytest.mark.parametrize("corner", [("Ana", "Alien"), ("Ana", None), (None, "Alien")])
def test_a_whole_table_becomes_the_matrix(text, corner):
    ratings = pasted(*corner, text)
    assert (ratings.users, ratings.items[:2]) == (("Min Jun", "Zoe"), ("The Thing", "1917"))
    assert [row[:2] for row in rows_of(ratings)] == [[5, 0], [0, 2.5]]


def test_a_header_row_may_leave_out_the_corner():
    ratings = pasted("Ana", "Alien", "Jaws\tHeat\nZoe\t1\t2")
    assert (ratings.users, ratings.items, rows_of(ratings)) == (("Zoe",), ("Jaws", "Heat"), [[1, 2]])


def test_headings_that_the_matrix_has_say_where_the_ratings_go():
    expected = rows_of(default_lesson().ratings)
    expected[5][6], expected[5][0], expected[1][6], expected[1][0] = 1.5, 2.5, 3.5, 4.5
    assert rows_of(pasted("Ana", "Alien", "\tUp\tAlien\nFemi\t1.5\t2.5\nBen\t3.5\t4.5")) == expected


@pytest.mark.parametrize("column", [None, "Alien"])
def test_a_column_of_names_names_the_users_and_adds_those_that_are_lacking(column):
    ratings = pasted("Femi", column, "Mary Jane\nSmith, John")
    assert ratings.users == (*USERS[:5], "Mary Jane", "Smith, John")
    assert rows_of(ratings)[:6] == rows_of(default_lesson().ratings)


@pytest.mark.parametrize("text", ["Love Actually\n2001", "Love Actually\t2001"])
def test_names_pasted_on_an_item_name_the_items(text):
    ratings = pasted(None, "Dune", text)
    assert (ratings.users, ratings.items[:3]) == (USERS, ("Alien", "Love Actually", "2001"))


def test_pasted_names_may_swap_or_be_numbers_but_not_repeat():
    assert pasted("Ana", None, "Ben\nAna").users[:2] == ("Ben", "Ana")
    assert pasted("Ana", None, "101\n102").users[:2] == ("101", "102")
    session = Session()
    send(session, typed("Ana", None, ["Zoe"], ["Femi"], type="paste"))
    assert session.lesson == default_lesson() and "already named “Femi”" in session.problem


def test_rows_with_names_and_columns_with_headings():
    ratings = pasted("Femi", None, "Yan\t1\t2\nZoe\t3\t4")
    assert ratings.users[5:] == ("Yan", "Zoe") and [row[:2] for row in rows_of(ratings)[5:]] == [[1, 2], [3, 4]]
    ratings = pasted(None, "Up", "Jaws\n1\n2")
    assert ratings.items[6:] == ("Jaws",) and [row[6] for row in rows_of(ratings)[:2]] == [1, 2]


def test_numbers_with_spaces_between_them():
    assert [row[:2] for row in rows_of(pasted("Ana", "Alien", "1  2,5\n-1 4"))[:2]] == [[1, 2.5], [0, 4]]


def test_a_new_matrix_is_blank_and_keeps_the_scale():
    ratings = edits.blank_matrix(of_matrix([[7]], scale=(0, 10)), 3, 2).ratings
    assert (ratings.shape, len(ratings), ratings.scale) == ((3, 2), 0, (0, 10))


@pytest.mark.parametrize("change", [partial(edits.set_scale, scale=(1, 10)), reset, partial(edits.add, axis=0)])
def test_a_refusal_ends_with_its_cause(change):
    session = Session()
    send(session, typed("Ana", "Alien", ["9"]), typed("Ben", "Alien", ["2"]))
    assert list(session.refusals) == [("ratings", "Ana", "Alien")]
    session.change(change)
    assert not session.refusals


def test_a_refused_name_is_forgotten_once_it_is_free():
    session = Session()
    send(session, renamed("Ana", "Ben"))
    assert session.refusals
    send(session, renamed("Ben", "Bo"))
    assert not session.refusals


@pytest.mark.parametrize(
    "change",
    [
        reset,
        lambda lesson: load_example(lesson, "film_club"),
        lambda lesson: generate(lesson, Recipe()),
        lambda _: from_file(to_file(lesson_with(knn__k=1))),
        *(partial(guide.begin, name=name) for name, guide in GUIDES.items()),
    ],
)
def test_another_lesson_is_not_compared_with_the_one_before(change):
    session = Session()
    send(session, typed("Ben", "Alien", ["1"]))
    assert session.earlier == default_lesson()
    session.change(change)
    assert session.earlier is None
    session.undo()
    assert session.earlier is None


@pytest.mark.parametrize("name", GUIDES)
def test_a_guided_lesson_gives_back_ones_own_and_keeps_its_settings_to_itself(name):
    own, guide = put(of_matrix([[4, -1], [2, 3]]), "knn.k", 1), GUIDES[name]
    other = next(iter(GUIDES))
    taken = guide.changed(guide.begin(GUIDES[other].begin(own, other), name))
    assert close(taken) == own
    assert load_example(taken, "film_club") == lesson_with(knn__k=1)
    by_link = from_token(to_token(taken))
    assert close(by_link) == load_example(by_link, "film_club") == default_lesson()


def test_half_a_character_in_a_name_still_makes_a_link():
    lesson = edits.rename(default_lesson(), 0, 0, ["a\ud83d"])
    assert from_token(to_token(lesson)).ratings.users[0] == "a?"


def test_an_export_from_factors_is_named_after_the_form_of_svd_plus_plus_on_show():
    labels = exports.available(lesson_with(solver="sgd", sgd__implicit="shared"), "factors")
    assert "SVD++ (Lecture) predictions (.csv)" in labels and "SGD predictions (.csv)" not in labels


def test_undo_leaves_what_was_tried_in_a_guided_lesson_behind():
    session = Session()
    session.change(partial(GUIDES["blank"].begin, name="blank"))
    session.change(lambda lesson: lesson_with(lesson, guess=1, sgd__reg=7))
    session.undo()
    assert session.lesson == default_lesson()
