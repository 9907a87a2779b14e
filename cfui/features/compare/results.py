"""A run's results as tables and sentences."""

import math
from collections.abc import Sequence
from itertools import pairwise

import streamlit as st

from cfcore.evaluation.metrics import COUNT_BANDS
from cfcore.evaluation.summary import duel, overall, rmse_by_band, seconds_per_fold
from cfcore.evaluation.trials import FoldResult
from cfcore.messages import listing
from cfui import markup
from cfui.features.compare import charts
from cfui.features.compare.methods import POPULAR
from cfui.features.compare.progress import Finished
from cfui.features.compare.questions import Question
from cfui.features.compare.runs import Run
from cfui.numbers import fixed

BANDS = [
    *(f"{low}–{high - 1}" if high - low > 1 else f"{low}" for low, high in pairwise(COUNT_BANDS)),
    f"{COUNT_BANDS[-1]}+",
]
LIST_MEASURES = {"precision": "Precision", "recall": "Recall", "ndcg": "nDCG"}


def _number(value: float) -> str:
    return "–" if math.isnan(value) else fixed(value, 3)


def _with_spread(folds: Sequence[FoldResult], measure: str) -> markup.Html:
    value, spread = overall(folds, measure)
    margin = "" if math.isnan(spread) else markup.tag("small", f" ± {fixed(spread, 3)}")
    return markup.tag("span", _number(value), margin, style="white-space: nowrap")


def _table(run: Run, finished: Finished, best: str | None, top_n: int | None = None) -> markup.Html:
    lists = LIST_MEASURES if top_n else {}
    partial = any(len(folds) < run.fold_count for folds in finished.values())
    rows = []
    for name, folds in finished.items():
        coverage = overall(folds, "coverage").value
        rows.append(
            [
                markup.tag("span", name, title=repr(run.trials[name].spec), style="white-space: nowrap"),
                _with_spread(folds, "rmse"),
                _with_spread(folds, "mae"),
                "–" if math.isnan(coverage) else f"{coverage:.1%}",
                *(_number(overall(folds, measure).value) for measure in lists),
                f"{seconds_per_fold(folds) * 1000:,.0f}\u00a0ms" if seconds_per_fold(folds) >= 0.001 else "<1\u00a0ms",
                *[f"{len(folds)}/{run.fold_count}"] * partial,
            ]
        )
    header = ["Method", "RMSE", "MAE", "Coverage", *(f"{label}@{top_n}" for label in lists.values()), "Time"]
    return markup.table([*header, *["Folds"] * partial], rows, ["lit" if name == best else "" for name in finished])


def _lowest(finished: Finished, measure: str = "rmse", sign: int = 1) -> tuple[str | None, list[str]]:
    """The first with the lowest value, or with `sign=-1` the highest, and all that show the same three decimals."""
    values = {name: sign * overall(folds, measure).value for name, folds in finished.items()}
    values = {name: value for name, value in values.items() if not math.isnan(value)}
    best = min(values, key=values.__getitem__, default=None)
    return best, [name for name in values if best and _number(values[name]) == _number(values[best])]


def comparison(run: Run, finished: Finished) -> None:
    top_n, (best, tied) = run.trials[POPULAR].top_n, _lowest(finished)
    list_winners = _lowest(finished, "ndcg", -1)[1]
    verdict = f"Lowest error: {listing(tied, 4)}. " * bool(tied)
    if list_winners:
        verdict += f"Best top-{top_n} lists, by nDCG: {listing(list_winners, 4)}."
    else:
        verdict += "No held-out rating is high enough to count as liked, so the lists cannot be judged."
    key = (
        "Lower RMSE and MAE are better; ± is the standard deviation over the folds. Coverage is the share of "
        "predictions that are not fallbacks, which count in the error too. Precision, recall and nDCG judge each "
        "user's list by the held-out items that they liked; higher is better. Time is one fold's fit and prediction."
    )
    table, chart = st.columns([2, 1], gap="medium")
    headline = markup.notice(verdict, kind="good") if run.job.complete else ""
    table.html(markup.join(headline, _table(run, finished, best, top_n), markup.caption(key)))
    if predicting := {name: folds for name, folds in finished.items() if name != POPULAR}:
        with chart:
            charts.errors(predicting)


def _verdict(finished: Finished, pair: tuple[str, str]) -> markup.Html:
    shared = min(len(finished[name]) for name in pair)
    result = duel(finished[pair[0]][:shared], finished[pair[1]][:shared])
    if result.winner is None:
        return markup.tag("p", f"“{pair[0]}” and “{pair[1]}” tie, to three decimals of RMSE.")
    doubt = "" if result.clear else " That could be chance." if shared > 1 else " One split cannot rule out chance."
    evidence = f", and wins {result.folds_won} of {result.folds} folds" * (shared > 1)
    loser = f" beats “{pair[1 - result.winner]}” by {fixed(result.margin, 3)} in RMSE{evidence}.{doubt}"
    return markup.tag("p", markup.tag("strong", f"“{pair[result.winner]}”"), loser)


def answer(run: Run, question: Question, finished: Finished) -> None:
    verdicts = [_verdict(finished, pair) for pair in question.duels if set(pair) <= set(finished)]
    table, chart = st.columns([3, 2], gap="medium")
    table.html(
        markup.join(
            markup.notice(*verdicts, kind="good") if verdicts else "",
            _table(run, finished, _lowest(finished)[0]),
            markup.caption(question.setup),
            markup.tag("p", question.background),
        )
    )
    with chart:
        charts.errors(finished)


def sweep(label: str, finished: Finished) -> None:
    measures, (best, _) = {"Test": "rmse", "Training": "training_rmse"}, _lowest(finished)
    chart, table = st.columns([3, 2], gap="medium")
    with chart:
        series = {name: [overall(folds, each).value for folds in finished.values()] for name, each in measures.items()}
        charts.curves("Test and training error", label, list(finished), series)
    rows = [[value, *(_with_spread(folds, each) for each in measures.values())] for value, folds in finished.items()]
    marks = ["lit" if value == best else "" for value in finished]
    note = (
        "Where the training error falls while the test error rises, the model overfits. The marked row has the lowest "
        "test error. Having been picked on these folds, it is a little optimistic: check it with another seed."
    )
    table.html(markup.join(markup.table([label, "Test RMSE", "Training RMSE"], rows, marks), markup.caption(note)))


def by_count(charted: Sequence[str], finished: Finished) -> None:
    shown = {name: folds for name, folds in finished.items() if name in charted}
    if not shown:
        st.html(markup.caption("Choose a method that has a result."))
        return
    for side, column in zip(("user", "item"), st.columns(2, gap="medium"), strict=True):
        bands = {name: rmse_by_band(folds, side) for name, folds in shown.items()}
        tested, _ = next(iter(bands.values()))
        labels = [band for band, count in zip(BANDS, tested, strict=True) if count]
        series = {name: rmse[tested > 0] for name, (_, rmse) in bands.items()}
        rows = [[name, *map(_number, rmse)] for name, rmse in series.items()]
        rows.append(["Ratings tested", *(f"{count:,}" for count in tested if count)])
        with column:
            charts.curves(f"Error by the {side}'s ratings", f"Training ratings of the {side}", labels, series)
            st.html(markup.table(["RMSE", *labels], rows, [*[""] * len(series), "dim"]))
