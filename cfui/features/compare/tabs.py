"""The Compare page's tabs: each asks for a run, and shows its results."""

from functools import partial

import streamlit as st

from cfcore import Ratings
from cfcore.evaluation.top_n import MOST_CANDIDATES, MOST_USERS, liked_from
from cfcore.evaluation.trials import TRAINING_SAMPLE
from cfcore.messages import say
from cfui import markup
from cfui.features.compare import downloads, progress, results, setup
from cfui.features.compare.methods import LABELS
from cfui.features.compare.questions import QUESTIONS
from cfui.features.compare.runs import Plan, Run
from cfui.features.compare.state import Comparison
from cfui.features.compare.stored import LIST_LENGTHS
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.locale import translated
from cfui.numbers import exact


def _comparison(session: Session, state: Comparison, ratings: Ratings) -> tuple[Run, bool]:
    """The run, under its button, and whether it is outdated. It has many settings, so a change waits for Run."""
    plan = state.comparison_plan(session.lesson, ratings)
    run = progress.run_of(state, "comparison", plan, ratings)
    controls.action(
        session, say("Run comparison"), partial(state.forget, "comparison"), type="primary", key="run_comparison"
    )
    return run, run.trials != plan.trials


def _current(state: Comparison, purpose: str, plan: Plan, ratings: Ratings) -> Run:
    """A run that follows its controls at once."""
    if purpose in state.runs and state.runs[purpose].trials != plan.trials:
        state.forget(purpose)
    return progress.run_of(state, purpose, plan, ratings)


def methods(session: Session, state: Comparison, ratings: Ratings) -> None:
    with controls.row():
        controls.folded(say("Methods and settings"), "compare_methods", partial(setup.methods, session, state))
        lengths: dict[int, str] = {n: say("Top {n} lists", n=n) for n in LIST_LENGTHS}
        page_state.select(session, state, "top_n", say("List length"), lengths, width=140, label_visibility="collapsed")
        run, outdated = _comparison(session, state, ratings)
        progress.buttons(session, state, "comparison", "comparison.csv", downloads.by_fold)
    progress.follow(session, run, partial(results.comparison, run), outdated)


def questions(session: Session, state: Comparison, ratings: Ratings) -> None:
    def ask(asked: str) -> None:
        state.question = asked
        state.forget("question")

    with controls.row():
        for asked, question in QUESTIONS.items():
            kind = "primary" if asked == state.question else "secondary"
            controls.action(session, question.label, partial(ask, asked), key=f"question_{asked}", type=kind)
        run = _current(state, "question", state.question_plan(ratings), ratings)
        progress.buttons(session, state, "question", "question.csv", downloads.by_fold)
    progress.follow(session, run, partial(results.answer, run, QUESTIONS[state.question]))


def sweep(session: Session, state: Comparison, ratings: Ratings) -> None:
    with controls.row():
        predicting = {method: LABELS[method] for method, spec in state.methods(session.lesson).items() if spec.rates}
        page_state.select(session, state, "swept_method", say("Method"), predicting, width=205)
        labels = {path: dial.label for path, dial in state.sweepable(session.lesson).items()}
        page_state.select(
            session, state, "swept_setting", say("Setting to vary"), labels, width=205, help=tooltip("overfitting")
        )
        run = _current(state, "sweep", state.sweep_plan(session.lesson, ratings), ratings)
        table = partial(downloads.sweep, LABELS[state.swept_method], labels[state.swept_setting])
        progress.buttons(session, state, "sweep", "sweep.csv", table)
    progress.follow(session, run, partial(results.sweep, labels[state.swept_setting]))


def by_count(session: Session, state: Comparison, ratings: Ratings) -> None:
    with controls.row():
        run, outdated = _comparison(session, state, ratings)
        predicting = [method for method, trial in run.trials.items() if trial.rates]
        state.charted = [method for method in state.charted if method in predicting] or predicting[:1]
        table = partial(downloads.by_count, state.charted)
        progress.buttons(session, state, "comparison", "by_number_of_ratings.csv", table)
    setup.pick_methods(session, state, "charted", say("Methods to chart"), predicting, label_visibility="collapsed")
    progress.follow(session, run, partial(results.by_count, run, state.charted), outdated)


def protocol(session: Session, state: Comparison, ratings: Ratings) -> None:
    paragraphs = [
        (
            say("The split."),
            say(
                "The ratings are shuffled by the seed and dealt into folds, whatever their values. Every method has "
                "the same folds. Means, biases, similarities, importance weights and factors come from the training "
                "part alone. Only the rating scale is known beforehand."
            ),
        ),
        (
            say("Error."),
            say(
                "Every held-out rating is predicted, and the prediction is clipped to the scale. Where a method has "
                "nothing to go on, its fallback counts like any other prediction. RMSE and MAE are over all held-out "
                "ratings together. The training error is over a seeded sample of about {sample:,} training ratings, "
                "or all if there are fewer.",
                sample=TRAINING_SAMPLE,
            ),
        ),
        (
            say("Top-N lists."),
            say(
                "A held-out rating of {liked} or more counts as liked. In each fold, a seeded sample of up to {users} "
                "users who liked something gets a list: the best N, by unclipped prediction, of the {items:,} items "
                "with the most training ratings, less those that the user rated in training. A tie goes to the "
                "earlier item. A hit is a liked item on the list. Precision is hits per N, recall is hits per liked "
                "item, and nDCG counts a hit for more near the top.",
                liked=exact(liked_from(ratings)),
                users=MOST_USERS,
                items=MOST_CANDIDATES,
            ),
        ),
        (
            say("Why a popular list is hard to beat."),
            say(
                "An item that the user never rated counts as a miss, though they might love it, and people mostly "
                "rate what is popular. So a low error and a good list are different goals."
            ),
        ),
        (
            say("Tuning."),
            say(
                "The least-squares baseline, user and item k-NN, ALS, SGD and SVD++ were tuned on the bundled "
                "MovieLens data, so they are a little optimistic there. They may not suit a small matrix or another "
                "scale."
            ),
        ),
    ]
    st.html(markup.join(*(markup.tag("p", markup.tag("strong", title, " "), text) for title, text in paragraphs)))
    chosen = state.chosen_methods(session.lesson)
    st.html(markup.heading(say("The chosen methods' settings")))
    st.code("\n".join(f"# {translated(LABELS[method])}\n{spec!r}" for method, spec in chosen.items()), wrap_lines=True)
