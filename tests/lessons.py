"""Lessons for tests: chosen ones, awkward ones and seeded random ones."""

import html
import json
import re
from dataclasses import replace

from streamlit.testing.v1 import AppTest

from cfcore import Moment, Ratings
from cfcore.synthetic import Recipe
from cfui.lesson.edits import with_matrix
from cfui.lesson.examples import default_lesson, generate
from cfui.lesson.lesson import Lesson, put, tidy
from cfui.methods.saving import to_token
from tests.samples import ROOT, odd_names, pick, random_knn, random_matrix, random_mf


def lesson_with(base=None, **settings):
    """knn__k=2 sets "knn.k"."""
    lesson = base or default_lesson()
    for path, value in settings.items():
        lesson = put(lesson, path.replace("__", "."), value)
    return tidy(lesson)


def of_matrix(matrix, **how):
    return with_matrix(default_lesson(), Ratings.from_matrix(matrix, **{"scale": (1, 5), **how}))


def odd_lesson():
    return with_matrix(default_lesson(), odd_names())


AWKWARD = {
    "1 × 1": lambda: of_matrix([[4]]),
    "empty": lambda: of_matrix([[-1, -1], [-1, -1]]),
    "constant": lambda: of_matrix([[3, 3, -1], [3, 3, 3]]),
    "empty row and column": lambda: of_matrix([[-1, -1, -1], [5, 2, -1], [4, 1, -1]]),
    "all zero": lambda: of_matrix([[0, 0], [0, -1]], scale=(0, 5)),
    "huge scale": lambda: of_matrix([[1e6, -1e6, None], [-1, 5e5, 3]], scale=(-1e6, 1e6), missing=None),
    "odd names": odd_lesson,
    "100 × 100": lambda: generate(default_lesson(), Recipe(100, 100, 0.3)),
}


def random_lesson(random):
    ratings = Ratings.from_matrix(random_matrix(random), missing=None)
    (users, items), sgd = ratings.shape, random_mf(random, solver="sgd")
    cells = [(int(random.randint(users)), int(random.randint(items))) for _ in range(3)]
    start = tuple(tuple(map(tuple, random.normal(0, 0.3, (count, sgd.factors)).tolist())) for count in ratings.shape)
    methods = {"knn": random_knn(random), "sgd": sgd}
    lesson = Lesson(ratings, cells[0], methods=methods, iterations=3, start=pick(random, [None, start]))
    if lesson.knn.similarity.significance:  # the app's β is a whole number
        lesson = put(lesson, "knn.similarity.significance", int(lesson.knn.similarity.significance))
    return tidy(
        replace(
            lesson,
            solver=pick(random, ["als", "sgd"]),
            hide_cell=pick(random, [False, True]),
            held_out=tuple(dict.fromkeys(cells[1 : pick(random, [1, 3])])),
            moment=pick(random, [None, Moment(0), Moment(1, int(random.randint(5)))]),
            rotation=pick(random, [0, 0, 30]),
            blanks_as_zeros=pick(random, [False, False, False, True]),
        )
    )


def link(app_url, path, lesson):
    return f"{app_url}/{path}?lesson={to_token(lesson)}"


def open_app(page="ratings", lesson=None):
    """A page without a browser."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    if lesson:
        app.query_params["lesson"] = to_token(lesson)
    app.run()
    return app if page == "ratings" else app.switch_page(f"pages/{page}.py").run()


def text_of(app):
    """The words, tables and formulas on the page."""
    markup = " ".join(element.proto.body for element in app.get("html") if not element.proto.body.startswith("<style"))
    others = [element.value for kind in ("caption", "markdown") for element in app.get(kind)]
    return " ".join([html.unescape(re.sub("<[^>]*>", " ", markup)), *others])


def formulas_on(app):
    return sum(element.proto.body.count('class="formula"') for element in app.get("html"))


def components_of(app):
    return [json.loads(each.proto.json or each.proto.mixed.json) for each in app.get("bidi_component")]


def tabs_of(app):
    return next((data["ids"] for data in components_of(app) if "labels" in data and "links" not in data), [])
