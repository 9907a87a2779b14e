"""Starting, following and stopping a run."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from cfcore import Ratings
from cfcore.messages import joined, listing, say, say_count
from cfcore.writing import table_csv
from cfui import markup
from cfui.features.compare.runs import Finished, Plan, Run
from cfui.features.compare.state import Comparison
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.lab.sources import stop_with
from cfui.locale import in_this_language, translated
from cfui.runtime.worker import WORKER, QueueFullError

POLL_SECONDS = 0.6


def run_of(state: Comparison, purpose: str, plan: Plan, ratings: Ratings) -> Run:
    """The latest run for this purpose. One is started if there is none on these data."""
    for other, run in list(state.runs.items()):
        if run.fingerprint != ratings.fingerprint:
            state.forget(other)
    if purpose not in state.runs:
        try:
            state.runs[purpose] = Run(plan, ratings)
        except QueueFullError as error:
            st.button(translated(say("Try again")))
            stop_with(str(error))
    return state.runs[purpose]


def buttons(session: Session, state: Comparison, purpose: str, file: str, table: Callable[[Run], pd.DataFrame]) -> None:
    """Stop or go on with the run for this purpose, and download the table that is made of it."""
    run = state.runs[purpose]
    if run.job.pending or run.job.complete:
        controls.action(
            session, say("Stop"), partial(WORKER.stop, run.job), key=f"stop_{purpose}", disabled=run.job.complete
        )
    else:  # the finished folds are cached, so a new run goes on from there
        controls.action(session, say("Go on"), partial(state.forget, purpose), key=f"resume_{purpose}")
    st.download_button(
        translated(say("Download results")),
        in_this_language(lambda: table_csv(table(run))),
        file,
        "text/csv",
        key=f"download_{file}",
        on_click="ignore",
        disabled=run.job.pending or not run.job.results,
    )


def _working(done: int, total: int, others: int) -> str:
    fits = say_count(
        "Working: {done:,} of {count} fit done.", "Working: {done:,} of {count:,} fits done.", total, done=done
    )
    turns = say_count("Taking turns with {count} other job.", "Taking turns with {count:,} other jobs.", others)
    return joined([fits, turns if others else ""])


def follow(session: Session, run: Run, view: Callable[[Finished], None], outdated: bool = False) -> None:
    """Show the results so far. Only while work is pending does the browser ask again."""
    job, was_pending = run.job, run.job.pending

    def show() -> None:
        if was_pending and not job.pending:
            st.rerun()  # the whole page: that ends the polling, and updates the buttons
        finished, failed = run.outcomes()
        done = len(job.results)
        with st.container(key="run_status"):
            if was_pending:
                st.progress(done / job.total, translated(_working(done, job.total, WORKER.others(job))))
            elif not job.complete:
                stopped = say_count(
                    "Stopped after {done:,} of {count} fit.",
                    "Stopped after {done:,} of {count:,} fits.",
                    job.total,
                    done=done,
                )
                st.html(markup.notice(stopped))
            if outdated:
                st.html(markup.notice(say("The settings have changed since these results. Press Run comparison.")))
            for reason in dict.fromkeys(failed.values()):
                labels = listing([run.labels[trial] for trial in failed if failed[trial] == reason])
                st.html(
                    markup.notice(joined([say("No result for {methods}.", methods=labels), reason]), kind="problem")
                )
        if finished:
            view(finished)

    st.fragment(in_this_language(show), run_every=POLL_SECONDS if was_pending else None)()
