"""A lesson as files to take away. Each is made only when it is downloaded."""

from collections.abc import Callable
from functools import partial

from cfcore import MF
from cfcore.knn_explanation import NeighborExplanation
from cfcore.model import Explanation, Model
from cfcore.writing import matrix_csv, matrix_xlsx, ratings_csv
from cfui.state.lesson import Lesson
from cfui.state.models import factor_method, knn_model, model_of, model_on_show, replay_of, spec_of
from cfui.state.settings import METHODS
from cfui.worked.code import notebook
from cfui.worked.documents import Sections, to_latex, to_markdown
from cfui.worked.pair import pair_steps
from cfui.worked.solution import solution

MAX_PAIRS = 10  # similarities that a worked solution spells out


def _methods(lesson: Lesson, page: str) -> list[str]:
    """The methods that a page shows."""
    by_page = {"Baseline": ["baseline"], "Factors": [factor_method(lesson)], "Predictions": [lesson.left, lesson.right]}
    return list(dict.fromkeys(by_page.get(page, [lesson.knn.by])))


def _model(lesson: Lesson, page: str, method: str) -> Model[Explanation]:
    return model_on_show(lesson) if page == "Factors" else model_of(lesson, spec_of(lesson, method))


def _sections(lesson: Lesson, page: str, methods: list[str]) -> Sections:
    sections = []
    for method in methods:
        model = _model(lesson, page, method)
        why = model.explain(*lesson.names)
        sections.append((METHODS[method][0], solution(why, model.ratings, lesson.names)))
        if isinstance(why, NeighborExplanation):
            own = lesson.names[why.spec.by == "item"]
            for peer in why.peer_names[:MAX_PAIRS]:
                pair = knn_model(why.spec, model.ratings).explain_similarity(own, peer)
                sections.append((f"The similarity of {own} and {peer}", pair_steps(why.spec, pair)))
    return sections


def available(lesson: Lesson, page: str) -> dict[str, tuple[str, Callable[[], bytes]]]:
    """Button label → file name, and the function that makes the file."""
    ratings, formats = lesson.ratings, {"csv": matrix_csv, "xlsx": matrix_xlsx}
    files: dict[str, tuple[str, Callable[[], bytes]]] = {}
    if lesson.dataset is not None:
        files["All imported ratings (.csv)"] = "all_ratings.csv", partial(ratings_csv, lesson.dataset)
    for suffix, write in formats.items():
        label = f"Only the matrix shown (.{suffix})" if lesson.upload else f"Ratings (.{suffix})"
        make = partial(write, ratings.users, ratings.items, ratings.to_matrix(), ratings.scale)
        files[label] = f"ratings.{suffix}", make
    specs = {method: spec_of(lesson, method) for method in _methods(lesson, page)} if len(ratings) else {}
    methods = [
        method for method, spec in specs.items() if not (isinstance(spec, MF) and replay_of(lesson, spec).divergence)
    ]
    if not methods:
        return files

    def predictions(method: str, suffix: str) -> bytes:
        model = _model(lesson, page, method)
        filled = model.clip(model.estimate_all().values)
        known = lesson.visible.without(lesson.held_out) if isinstance(specs[method], MF) else lesson.visible
        filled[known.rows, known.columns] = known.values
        return formats[suffix](ratings.users, ratings.items, filled, model.ratings.scale)

    for method in methods:
        for suffix in formats:
            label = f"{METHODS[method][0]} predictions (.{suffix})"
            files[label] = f"predictions_{method}.{suffix}", partial(predictions, method, suffix)
    title = f"How would {lesson.names[0]} rate {lesson.names[1]}?"
    return files | {
        "Worked solution (Markdown)": (
            "solution.md",
            lambda: to_markdown(title, _sections(lesson, page, methods)).encode(),
        ),
        "Worked solution (LaTeX)": ("solution.tex", lambda: to_latex(title, _sections(lesson, page, methods)).encode()),
        "Notebook": ("lesson.ipynb", lambda: notebook(lesson)),
    }
