"""A run: some trials on one visitor's data, worked through fold by fold."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple

from cachetools import LRUCache

from cfcore import Ratings
from cfcore.evaluation.trials import FoldResult, Trial
from cfcore.fast import compiler
from cfui.runtime.limits import check_affordable
from cfui.runtime.warm_up import compile_all
from cfui.runtime.worker import WORKER, Failure, Job

_RESULTS: LRUCache[Hashable, Any] = LRUCache(6_000)  # a fold's result and its key take under 3 kB

Finished = dict[str, list[FoldResult]]


class Plan(NamedTuple):
    """Both by the trials' ids. All trials have the same folds, and lists of the same length."""

    trials: dict[str, Trial]
    labels: Mapping[str, str]


def _run_fold(trial: Trial, ratings: Ratings, fold: int) -> FoldResult:
    check_affordable(trial.spec, ratings)
    if not compiler.all_compiled.is_set():  # or the first fold's time would be the compiler's, and a small matrix crawl
        compile_all()
        compiler.all_compiled.set()
    return trial.run(ratings, fold)


class Run:
    def __init__(self, plan: Plan, ratings: Ratings) -> None:
        self.trials, self.labels, self.fingerprint = plan.trials, plan.labels, ratings.fingerprint
        first = next(iter(self.trials.values()))
        self.split, self.top_n = first.split, first.top_n
        self.fold_count = self.split.fold_count(ratings)
        # Every trial's first fold comes first, so that a rough answer is there early.
        tasks: dict[Hashable, Any] = {
            (self.fingerprint, trial, fold): partial(_run_fold, trial, ratings, fold)
            for fold in range(self.fold_count)
            for trial in self.trials.values()
        }
        self.job = WORKER.submit(Job(tasks, _RESULTS))

    def outcomes(self) -> tuple[Finished, dict[str, str]]:
        """The folds that each trial has finished, and the reason for each trial that failed."""
        results, finished, failed = self.job.results.copy(), {}, {}
        for trial_id, trial in self.trials.items():
            folds = [results.get((self.fingerprint, trial, fold)) for fold in range(self.fold_count)]
            if failure := next((fold for fold in folds if isinstance(fold, Failure)), None):
                failed[trial_id] = failure.reason
            elif folds[0] is not None:
                finished[trial_id] = folds[: [*folds, None].index(None)]  # up to the first gap, so that folds line up
        return finished, failed  # type: ignore[return-value]
