"""The visitor's own ratings: which data they belong to, and that none is lost."""

import json

import pytest
from playwright.sync_api import expect

from cfcore import Ratings
from cfcore.synthetic import Recipe
from cfui.features.recommend.own_ratings import MOST_RATED, OwnRatings
from cfui.kit.keeping import Keeper
from cfui.lab.sources import Source
from cfui.lesson import edits
from cfui.lesson.examples import default_lesson, generate
from cfui.methods.saving import from_file, to_file
from tests.browser.test_lab import press, visit
from tests.driver import select, settle
from tests.features.test_recommend_page import on_matrix, rate
from tests.lessons import lesson_with, of_matrix, open_app, text_of

# As release 1.0 wrote it.
RELEASED = (
    '{"source":"lesson","rated":{"movielens":{"Toy Story (1995)":5.0,"Pulp Fiction (1994)":1.0},'
    '"import":{"Item 2":4.0},"lesson":{"The Matrix":2.0,"Item 3":5.0}}}'
)
MATRIX = [[5, 3, -1], [4, -1, 1], [2, 2, 5]]


def key_of(own, lesson):
    return own.open(Source("lesson", lesson.ratings), lesson)


def rated_on(lesson):
    """After a refresh, so that only what the browser keeps can tell the matrix."""
    own, again = OwnRatings(), OwnRatings()
    own.rate(key_of(own, lesson), "Item 1", 4)
    key_of(own, lesson)
    Keeper(again).hear(json.dumps(own.to_document()), None)
    return again


@pytest.mark.parametrize("lesson", [of_matrix(MATRIX), default_lesson(), generate(default_lesson(), Recipe(60, 60))])
def test_ratings_stay_through_edits_of_the_matrix(lesson):
    own = rated_on(lesson)
    for edit in (
        lambda lesson: edits.rate(lesson, (0, 0), 1.5),
        lambda lesson: edits.rate(lesson, (1, 0), -1),
        lambda lesson: edits.rename(edits.rename(lesson, 0, 0, ["Zoë"]), 0, 2, ["Max"]),
        lambda lesson: edits.add(edits.add(lesson, 0), 1),
        lambda lesson: edits.remove(lesson, 0, 0),
        lambda lesson: edits.set_scale(lesson, (0, 10)),
    ):
        lesson = from_file(to_file(edit(lesson)))  # as after a refresh
        assert own.of(key_of(own, lesson)) == {"Item 1": 4}


def test_within_a_visit_ratings_stay_however_much_is_edited():
    own = rated_on(lesson := of_matrix(MATRIX))
    key_of(own, lesson)
    retyped, _ = edits.type_ratings(lesson, {divmod(n, 3): "1.5" for n in range(9)})
    assert own.of(key_of(own, retyped)) == {"Item 1": 4}


def test_another_matrix_with_the_same_names_starts_unrated_and_the_first_keeps_its_ratings():
    generated = [generate(default_lesson(), Recipe(density=1, seed=seed)) for seed in range(30)]
    for first, *others in generated, [of_matrix(MATRIX), of_matrix([[1, 3, 4], [2, 5, -1], [-1, 4, 5]])]:
        own = rated_on(first)
        assert not any(own.of(key_of(own, other)) for other in others)
        assert own.of(key_of(own, first)) == {"Item 1": 4}


def test_two_tabs_with_two_versions_of_a_matrix_come_to_rest():
    lessons = of_matrix(MATRIX), edits.rate(of_matrix(MATRIX), (0, 0), 1)
    stored, tabs, writes = json.dumps(rated_on(lessons[0]).to_document()), [Keeper(OwnRatings()) for _ in range(2)], []
    for keeper, lesson in list(zip(tabs, lessons, strict=True)) * 3:
        keeper.hear(stored, keeper.text)
        key_of(keeper.state, lesson)
        writes.append(keeper.text != stored)
        stored = keeper.text
    assert writes == [False, True, False, False, False, False]


def test_a_large_files_ratings_are_not_the_next_files_unless_copied():
    app = open_app("recommend")
    session = app.session_state["session"]
    for seed in 0, 1:
        dataset = Recipe(users=120, items=10, seed=seed).generate()
        session.change(lambda lesson, dataset=dataset: lesson_with(lesson, upload="same.csv", dataset=dataset))
        assert "0 rated" in text_of(app.run())
        if not seed:
            assert "1 rated" in text_of(app.feedback[0].set_value(4).run())
    assert "1 rated" in text_of(app.button(key="copy_ratings").click().run())
    app.button(key="clear_ratings").click().run()
    session.undo()
    assert "1 rated" in text_of(app.run())


def test_what_the_first_release_stored_opens_whole():
    own = OwnRatings()
    Keeper(own).hear(RELEASED, None)
    first, second = (Source("import", Recipe(seed=seed).generate()) for seed in range(2))
    assert own.source == "lesson"
    assert own.of("movielens") == {"Toy Story (1995)": 5, "Pulp Fiction (1994)": 1}
    assert own.of(key_of(own, default_lesson())) == {"The Matrix": 2}
    assert own.of(key_of(own, of_matrix(MATRIX))) == {"Item 3": 5}
    assert [own.of(own.open(source, default_lesson())) for source in (first, second, first)] == [
        {"Item 2": 4},
        {},
        {"Item 2": 4},
    ]


def test_clear_can_be_undone_and_a_newer_rating_stays():
    app = on_matrix()
    app.feedback[0].set_value(4).run().feedback[1].set_value(0).run()
    assert "0 rated" in text_of(app.button(key="clear_ratings").click().run())
    app.feedback[1].set_value(2).run().button(key="undo_clear").click().run()
    assert [stars.value for stars in app.feedback][:3] == [4, 2, None]
    assert "Undo Clear" not in [button.label for button in app.button]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        "[]",
        "null",
        '{"source": 1, "rated": {"movielens": []}}',
        '{"sketches": {"a": [[[]], []]}}',
        "[" * 10**5,
    ],
    ids=range(7),
)
def test_unreadable_storage_is_ignored(text):
    own = OwnRatings()
    Keeper(own).hear(text, None)
    assert own == OwnRatings()


def test_stored_ratings_give_way_to_newer_ones_and_their_number_is_limited():
    own, stored = OwnRatings(), {"a": 1, "b": 2, "c": "5", "d": float("nan"), "e": 10**400}
    keeper = Keeper(own)
    own.rate("movielens", "a", 5)
    keeper.hear(json.dumps({"source": [], "rated": {"movielens": stored}}), None)
    assert (own.source, own.of("movielens")) == (None, {"a": 5, "b": 2})
    own.clear("movielens")
    own.clear("movielens")
    for number in range(MOST_RATED):
        own.rate("movielens", str(number), 3)
    with pytest.raises(ValueError, match="limit"):
        own.rate("movielens", "one more", 3)
    with pytest.raises(ValueError, match="limit"):
        own.undo_clear("movielens")
    assert own.cleared["movielens"] == {"a": 5, "b": 2}


def test_an_off_scale_rating_is_not_offered_for_copying():
    own = OwnRatings({"movielens": {"Item 1": 9, "Item 2": 3}})
    assert own.elsewhere("lesson:1", Ratings.from_matrix(MATRIX)) == {"Item 2": 3}


def count(page, number):
    expect(page.get_by_text(f"{number} rated", exact=True)).to_be_visible()


def test_in_a_browser_two_tabs_merge_their_ratings_and_keep_their_own_data(page, app_url):
    other = page.context.new_page()
    for tab in page, other:
        visit(tab, f"{app_url}/recommend")
    rate(page, "Toy Story", 5)
    rate(other, "Pulp Fiction", 1)
    rate(page, "Jurassic Park", 4)
    for tab in page, other:
        count(tab, 3)
    press(page, "Clear")
    count(other, 0)
    visit(page, page.url)
    press(page, "Undo Clear")
    count(other, 3)
    select(page, "Data", "Your matrix (Ratings page)")
    select(page, "Data", "MovieLens films")
    select(other, "Data", "Your matrix (Ratings page)")
    rate(other, "The Matrix", 2)
    settle(other)
    for tab, number in (page, 3), (other, 1):
        visit(tab, tab.url)
        count(tab, number)


def test_in_a_browser_the_first_releases_storage_opens(page, app_url):
    visit(page, f"{app_url}/glossary")
    page.evaluate("text => localStorage.setItem('cflab:recommend', text)", RELEASED)
    for _ in range(2):  # as it was stored, and as it is stored anew
        visit(page, f"{app_url}/recommend")
        expect(page.get_by_text("29 ratings of 7 items")).to_be_visible()
        count(page, 1)
    select(page, "Data", "MovieLens films")
    count(page, 2)
