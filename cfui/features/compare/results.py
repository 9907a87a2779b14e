"""A run's results as tables and sentences."""

import math
from collections.abc import Sequence
from itertools import pairwise

import streamlit as st

from cfcore.evaluation.metrics import COUNT_BANDS
from cfcore.evaluation.summary import duel, leaders, overall, rmse_in_tested_bands, seconds_per_fold
from cfcore.evaluation.trials import FoldResult
from cfcore.messages import joined, listing, say, say_count
from cfui import markup
from cfui.features.compare import charts
from cfui.features.compare.questions import Question
from cfui.features.compare.runs import Finished, Run
from cfui.numbers import fixed

BANDS = [
    *(f"{low}–{high - 1}" if high - low > 1 else f"{low}" for low, high in pairwise(COUNT_BANDS)),
    f"{COUNT_BANDS[-1]}+",
]
_BY_COUNT = {  # a chart's title and axis
    "user": (say("Error by the user's ratings"), say("Training ratings of the user")),
    "item": (say("Error by the item's ratings"), say("Training ratings of the item")),
}


def _number(value: float) -> str:
    return "–" if math.isnan(value) else fixed(value, 3)


def _duration(seconds: float) -> str:
    return say("{time}\u00a0ms", time=f"{seconds * 1000:,.0f}" if seconds >= 0.001 else "<1")


def _with_spread(folds: Sequence[FoldResult], measure: str) -> markup.Html:
    value, spread = overall(folds, measure)
    margin = "" if math.isnan(spread) else markup.tag("small", f" ± {fixed(spread, 3)}")
    return markup.tag("span", _number(value), margin, style="white-space: nowrap")


def _marks(finished: Finished) -> list[str]:
    best = leaders(finished, "rmse", _number).best
    return ["lit" if trial == best else "" for trial in finished]


def _table(run: Run, finished: Finished) -> markup.Html:
    n = run.top_n
    lists = {"precision": say("Precision@{n}", n=n), "recall": say("Recall@{n}", n=n), "ndcg": f"nDCG@{n}"} if n else {}
    partial = any(len(folds) < run.fold_count for folds in finished.values())
    rows = []
    for trial, folds in finished.items():
        coverage = overall(folds, "coverage").value
        rows.append(
            [
                markup.tag("span", run.labels[trial], title=repr(run.trials[trial].spec), style="white-space: nowrap"),
                _with_spread(folds, "rmse"),
                _with_spread(folds, "mae"),
                "–" if math.isnan(coverage) else f"{coverage:.1%}",
                *(_number(overall(folds, measure).value) for measure in lists),
                _duration(seconds_per_fold(folds)),
                *[f"{len(folds)}/{run.fold_count}"] * partial,
            ]
        )
    header = [say("Method"), "RMSE", "MAE", say("Coverage"), *lists.values(), say("Time"), *[say("Folds")] * partial]
    return markup.table(header, rows, _marks(finished))


def _headline(run: Run, finished: Finished) -> str:
    by_error, by_lists = (
        [run.labels[trial] for trial in leaders(finished, measure, _number).tied] for measure in ("rmse", "ndcg")
    )
    return joined(
        [
            say("Lowest error: {methods}.", methods=listing(by_error, 4)) if by_error else "",
            say("Best top-{n} lists, by nDCG: {methods}.", n=run.top_n, methods=listing(by_lists, 4))
            if by_lists
            else say("No held-out rating is high enough to count as liked, so the lists cannot be judged."),
        ]
    )


def comparison(run: Run, finished: Finished) -> None:
    key = say(
        "Lower RMSE and MAE are better; ± is the standard deviation over the folds. Coverage is the share of "
        "predictions that are not fallbacks, which count in the error too. Precision, recall and nDCG judge each "
        "user's list by the held-out items that they liked; higher is better. Time is one fold's fit and prediction."
    )
    table, chart = st.columns([2, 1], gap="medium")
    headline = markup.notice(_headline(run, finished), kind="good") if run.job.complete else ""
    table.html(markup.join(headline, _table(run, finished), markup.caption(key)))
    if predicting := {trial: folds for trial, folds in finished.items() if run.trials[trial].rates}:
        with chart:
            charts.errors(predicting, run.labels)


def _verdict(run: Run, finished: Finished, pair: tuple[str, str]) -> str:
    result, labels = duel(finished[pair[0]], finished[pair[1]]), [run.labels[trial] for trial in pair]
    if result.winner is None:
        return say("“{first}” and “{second}” tie, to three decimals of RMSE.", first=labels[0], second=labels[1])
    winner = markup.tag("strong", say("“{method}”", method=labels[result.winner]))
    values = {"winner": winner, "loser": labels[1 - result.winner], "margin": fixed(result.margin, 3)}
    if result.folds == 1:
        return say("{winner} beats “{loser}” by {margin} in RMSE. One split cannot rule out chance.", **values)
    win = say_count(
        "{winner} beats “{loser}” by {margin} in RMSE, and wins {won} of {count} fold.",
        "{winner} beats “{loser}” by {margin} in RMSE, and wins {won} of {count} folds.",
        result.folds,
        won=result.folds_won,
        **values,
    )
    return joined([win, "" if result.clear else say("That could be chance.")])


def answer(run: Run, question: Question, finished: Finished) -> None:
    verdicts = [markup.tag("p", _verdict(run, finished, pair)) for pair in question.duels if set(pair) <= set(finished)]
    table, chart = st.columns([3, 2], gap="medium")
    table.html(
        markup.join(
            markup.notice(*verdicts, kind="good") if verdicts else "",
            _table(run, finished),
            markup.caption(question.setup),
            markup.tag("p", question.background),
        )
    )
    with chart:
        charts.errors(finished, run.labels)


def sweep(label: str, finished: Finished) -> None:
    measures = {"rmse": say("Test"), "training_rmse": say("Training")}
    chart, table = st.columns([3, 2], gap="medium")
    with chart:
        series = {measure: [overall(folds, measure).value for folds in finished.values()] for measure in measures}
        charts.curves(say("Test and training error"), label, list(finished), series, measures)
    rows = [[value, *(_with_spread(folds, measure) for measure in measures)] for value, folds in finished.items()]
    note = say(
        "Where the training error falls while the test error rises, the model overfits. The marked row has the lowest "
        "test error. Having been picked on these folds, it is a little optimistic: check it with another seed."
    )
    header = [label, say("Test RMSE"), say("Training RMSE")]
    table.html(markup.join(markup.table(header, rows, _marks(finished)), markup.caption(note)))


def by_count(run: Run, charted: Sequence[str], finished: Finished) -> None:
    shown = {trial: folds for trial, folds in finished.items() if trial in charted}
    if not shown:
        st.html(markup.caption(say("Choose a method that has a result.")))
        return
    for (side, (title, axis)), column in zip(_BY_COUNT.items(), st.columns(2, gap="medium"), strict=True):
        errors = {trial: rmse_in_tested_bands(folds, side) for trial, folds in shown.items()}
        bands, tested, _ = next(iter(errors.values()))
        steps, series = [BANDS[band] for band in bands], {trial: each.rmse for trial, each in errors.items()}
        rows = [[run.labels[trial], *map(_number, rmse)] for trial, rmse in series.items()]
        rows.append([say("Ratings tested"), *(f"{count:,}" for count in tested)])
        with column:
            charts.curves(title, axis, steps, series, run.labels)
            st.html(markup.table(["RMSE", *steps], rows, [*[""] * len(series), "dim"]))
