"""Starting, following and stopping a run."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from cfcore import Ratings
from cfcore.evaluation.trials import FoldResult, Trial
from cfcore.messages import listing
from cfcore.writing import table_csv
from cfui import markup
from cfui.features.compare.runs import Run
from cfui.features.compare.state import Comparison
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.lab.sources import counted, stop_with
from cfui.runtime.worker import WORKER, QueueFullError

POLL_SECONDS = 0.6
Finished = dict[str, list[FoldResult]]


def run_of(state: Comparison, name: str, trials: dict[str, Trial], ratings: Ratings) -> Run:
    """The latest run of this name. One is started if there is none on these data."""
    for other, run in list(state.runs.items()):
        if run.fingerprint != ratings.fingerprint:
            state.forget(other)
    if name not in state.runs:
        try:
            state.runs[name] = Run(trials, ratings)
        except QueueFullError as error:
            st.button("Try again")
            stop_with(str(error))
    return state.runs[name]


def buttons(session: Session, state: Comparison, name: str, file: str, table: Callable[[Run], pd.DataFrame]) -> None:
    """Stop or go on with the run of this name, and download the table that is made of it."""
    run = state.runs[name]
    if run.job.pending or run.job.complete:
        controls.action(session, "Stop", partial(WORKER.stop, run.job), key=f"stop_{name}", disabled=run.job.complete)
    else:  # the finished folds are cached, so a new run goes on from there
        controls.action(session, "Go on", partial(state.forget, name), key=f"resume_{name}")
    st.download_button(
        "Download results",
        lambda: table_csv(table(run)),
        file,
        "text/csv",
        key=f"download_{file}",
        on_click="ignore",
        disabled=run.job.pending or not run.job.results,
    )


def follow(session: Session, run: Run, view: Callable[[Finished], None], outdated: bool = False) -> None:
    """Show the results so far. Only while work is pending does the browser ask again."""
    job, was_pending = run.job, run.job.pending

    def show() -> None:
        if was_pending and not job.pending:
            st.rerun()  # the whole page: that ends the polling, and updates the buttons
        finished, failed = run.outcomes()
        done = f"{len(job.results):,} of {counted(job.total, 'fit')}"
        with st.container(key="run_status"):
            if was_pending:
                others = WORKER.others(job)
                turns = f" Taking turns with {counted(others, 'other job')}." if others else ""
                st.progress(len(job.results) / job.total, f"Working: {done} done.{turns}")
            elif not job.complete:
                st.html(markup.notice(f"Stopped after {done}."))
            if outdated:
                st.html(markup.notice("The settings have changed since these results. Press Run comparison."))
            for reason in dict.fromkeys(failed.values()):
                names = listing([name for name in failed if failed[name] == reason])
                st.html(markup.notice(f"No result for {names}. {reason}", kind="problem"))
        if finished:
            view(finished)

    st.fragment(show, run_every=POLL_SECONDS if was_pending else None)()
