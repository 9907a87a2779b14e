"""The Compare page's tabs: each asks for a run, and shows its results."""

from functools import partial

import streamlit as st

from cfcore import Ratings
from cfcore.evaluation.top_n import MOST_CANDIDATES, MOST_USERS, liked_from
from cfcore.evaluation.trials import TRAINING_SAMPLE, Trial
from cfui import markup
from cfui.features.compare import downloads, progress, results, setup
from cfui.features.compare.methods import POPULAR
from cfui.features.compare.questions import QUESTIONS
from cfui.features.compare.runs import Run
from cfui.features.compare.state import LIST_LENGTHS, Comparison
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.numbers import exact


def _comparison(session: Session, state: Comparison, ratings: Ratings) -> tuple[Run, bool]:
    """The run, under its button, and whether it is outdated. It has many settings, so a change waits for Run."""
    trials = state.comparison_trials(session.lesson, ratings)
    run = progress.run_of(state, "comparison", trials, ratings)
    controls.action(
        session, "Run comparison", partial(state.forget, "comparison"), type="primary", key="run_comparison"
    )
    return run, run.trials != trials


def _current(state: Comparison, name: str, trials: dict[str, Trial], ratings: Ratings) -> Run:
    """A run that follows its controls at once."""
    if name in state.runs and state.runs[name].trials != trials:
        state.forget(name)
    return progress.run_of(state, name, trials, ratings)


def methods(session: Session, state: Comparison, ratings: Ratings) -> None:
    with controls.row():
        controls.folded("Methods and settings", "compare_methods", partial(setup.methods, session, state))
        lengths = {n: f"Top {n} lists" for n in LIST_LENGTHS}
        page_state.select(session, state, "top_n", "List length", lengths, width=140, label_visibility="collapsed")
        run, outdated = _comparison(session, state, ratings)
        progress.buttons(session, state, "comparison", "comparison.csv", downloads.by_fold)
    progress.follow(session, run, partial(results.comparison, run), outdated)


def questions(session: Session, state: Comparison, ratings: Ratings) -> None:
    def ask(question: str) -> None:
        state.question = question
        state.forget("question")

    with controls.row():
        for number, question in enumerate(QUESTIONS):
            kind = "primary" if question == state.question else "secondary"
            controls.action(session, question, partial(ask, question), key=f"question_{number}", type=kind)
        run = _current(state, "question", state.question_trials(ratings), ratings)
        progress.buttons(session, state, "question", "question.csv", downloads.by_fold)
    progress.follow(session, run, partial(results.answer, run, QUESTIONS[state.question]))


def sweep(session: Session, state: Comparison, ratings: Ratings) -> None:
    with controls.row():
        names = {name: name for name in state.methods(session.lesson)}
        page_state.select(session, state, "swept_method", "Method", names, width=205)
        labels = {path: dial.label for path, dial in state.sweepable(session.lesson).items()}
        page_state.select(
            session, state, "swept_setting", "Setting to vary", labels, width=205, help=tooltip("overfitting")
        )
        run = _current(state, "sweep", state.sweep_trials(session.lesson, ratings), ratings)
        table = partial(downloads.sweep, state.swept_method, labels[state.swept_setting])
        progress.buttons(session, state, "sweep", "sweep.csv", table)
    progress.follow(session, run, partial(results.sweep, labels[state.swept_setting]))


def by_count(session: Session, state: Comparison, ratings: Ratings) -> None:
    with controls.row():
        run, outdated = _comparison(session, state, ratings)
        names = [name for name in run.trials if name != POPULAR]
        state.charted = [name for name in state.charted if name in names] or names[:1]
        table = partial(downloads.by_count, state.charted)
        progress.buttons(session, state, "comparison", "by_number_of_ratings.csv", table)
    shown = page_state.bound(session, state, "charted", "default")
    st.pills("Methods to chart", names, selection_mode="multi", **shown, label_visibility="collapsed", wrap=True)
    progress.follow(session, run, partial(results.by_count, state.charted), outdated)


def protocol(session: Session, state: Comparison, ratings: Ratings) -> None:
    paragraphs = {
        "The split": "The ratings are shuffled by the seed and dealt into folds, whatever their values. Every method "
        "has the same folds. Means, biases, similarities, importance weights and factors come from the training part "
        "alone. Only the rating scale is known beforehand.",
        "Error": "Every held-out rating is predicted, and the prediction is clipped to the scale. Where a method has "
        "nothing to go on, its fallback counts like any other prediction. RMSE and MAE are over all held-out ratings "
        f"together. The training error is over a seeded sample of about {TRAINING_SAMPLE:,} training ratings, or all "
        "if there are fewer.",
        "Top-N lists": f"A held-out rating of {exact(liked_from(ratings))} or more counts as liked. In each fold, a "
        f"seeded sample of up to {MOST_USERS} users who liked something gets a list: the best N, by unclipped "
        f"prediction, of the {MOST_CANDIDATES:,} items with the most training ratings, less those that the user rated "
        "in training. A tie goes to the earlier item. A hit is a liked item on the list. Precision is hits per N, "
        "recall is hits per liked item, and nDCG counts a hit for more near the top.",
        "Why a popular list is hard to beat": "An item that the user never rated counts as a miss, though they might "
        "love it, and people mostly rate what is popular. So a low error and a good list are different goals.",
        "Tuning": "The least-squares baseline, user and item k-NN, ALS, SGD and SVD++ were tuned on the bundled "
        "MovieLens data, so they are a little optimistic there. They may not suit a small matrix or another scale.",
    }
    st.html(
        markup.join(*(markup.tag("p", markup.tag("strong", f"{title}. "), text) for title, text in paragraphs.items()))
    )
    chosen = [f"# {name}\n{spec!r}" for name, spec in state.methods(session.lesson).items() if name in state.chosen]
    st.html(markup.heading("The chosen methods' settings"))
    st.code("\n".join(chosen), wrap_lines=True)
