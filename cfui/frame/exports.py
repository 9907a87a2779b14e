"""A lesson as files to take away. Each is made only when it is downloaded."""

from collections.abc import Callable, Sequence
from functools import partial

from cfcore.messages import say
from cfcore.model import Explanation, Model
from cfcore.writing import matrix_csv, matrix_xlsx, ratings_csv
from cfui.lesson.lesson import Lesson
from cfui.methods.code import notebook
from cfui.methods.factors.runs import factor_method, model_on_show
from cfui.methods.registry import METHODS, family_of, model_of, spec_of
from cfui.worked.documents import Sections, to_latex, to_markdown
from cfui.worked.steps import Step


def _methods(lesson: Lesson, page: str) -> list[str]:
    """The methods that a page shows."""
    by_page: dict[str, list[str]] = {
        "baseline": ["baseline"],
        "factors": [factor_method(lesson)],
        "predictions": [lesson.left, lesson.right],
    }
    return list(dict.fromkeys(by_page.get(page, [lesson.knn.by])))


def _model(lesson: Lesson, page: str, method: str) -> Model[Explanation]:
    return model_on_show(lesson) if page == "factors" else model_of(lesson, spec_of(lesson, method))


def _sections(lesson: Lesson, page: str, methods: list[str]) -> Sections:
    sections: list[tuple[str, Sequence[Step]]] = []
    for method in methods:
        model = _model(lesson, page, method)
        why = model.explain(*lesson.names)
        family = family_of(spec_of(lesson, method))
        sections.append((METHODS[method].label, family.solution(why, model.ratings, lesson.names)))
        sections += family.appendix(model, why, lesson.names)
    return sections


def available(lesson: Lesson, page: str) -> dict[str, tuple[str, Callable[[], bytes]]]:
    """Button label → file name, and the function that makes the file."""
    ratings, formats = lesson.ratings, {"csv": matrix_csv, "xlsx": matrix_xlsx}
    files: dict[str, tuple[str, Callable[[], bytes]]] = {}
    if lesson.dataset is not None:
        files[say("All imported ratings (.csv)")] = "all_ratings.csv", partial(ratings_csv, lesson.dataset)
    for suffix, write in formats.items():
        label = (
            say("Only the matrix shown (.{suffix})", suffix=suffix)
            if lesson.upload
            else say("Ratings (.{suffix})", suffix=suffix)
        )
        make = partial(write, ratings.users, ratings.items, ratings.to_matrix(), ratings.scale)
        files[label] = f"ratings.{suffix}", make
    specs = {method: spec_of(lesson, method) for method in _methods(lesson, page)} if len(ratings) else {}
    methods = [method for method, spec in specs.items() if not family_of(spec).problem(lesson, spec)]
    if not methods:
        return files

    def predictions(method: str, suffix: str) -> bytes:
        model = _model(lesson, page, method)
        filled = model.fill(family_of(specs[method]).known(lesson)).to_numpy()
        return formats[suffix](ratings.users, ratings.items, filled, model.ratings.scale)

    for method in methods:
        for suffix in formats:
            label = say("{method} predictions (.{suffix})", method=METHODS[method].label, suffix=suffix)
            files[label] = f"predictions_{method}.{suffix}", partial(predictions, method, suffix)
    title = say("How would {user} rate {item}?", user=lesson.names[0], item=lesson.names[1])
    return files | {
        say("Worked solution (Markdown)"): (
            "solution.md",
            lambda: to_markdown(title, _sections(lesson, page, methods)).encode(),
        ),
        say("Worked solution (LaTeX)"): (
            "solution.tex",
            lambda: to_latex(title, _sections(lesson, page, methods)).encode(),
        ),
        say("Notebook"): ("lesson.ipynb", lambda: notebook(lesson)),
    }
