"""The queue for heavy work, and its limits."""

import threading
from functools import partial
from gettext import NullTranslations

import numpy as np
import pytest
from cachetools import LRUCache

from cfcore import KNN, MF, TUNED, Ratings
from cfcore.messages import rendered
from cfcore.names import numbered
from cfui.lesson.movielens import movielens
from cfui.runtime.limits import check_affordable
from cfui.runtime.worker import Failure, Job, QueueFullError, Worker
from tests.samples import film_club


class Bench:
    """A worker that is held inside a first task until `finish`, and a log of the tasks that ran."""

    def __init__(self, most_jobs=10):
        self.worker, self.cache, self.log = Worker(most_jobs), LRUCache(4), []
        self.gate, entered = threading.Event(), threading.Event()
        tasks = {"gate": lambda: entered.set() or self.gate.wait(30), "after": partial(self.task, "after")}
        self.first = self.worker.submit(Job(tasks, {}))
        assert entered.wait(30)

    def task(self, name):
        self.log.append(name)
        return name.upper()

    def submit(self, names, **how):
        return self.worker.submit(Job({name: partial(self.task, name) for name in names}, self.cache), **how)

    def finish(self, *jobs):
        self.gate.set()
        assert all(job.ended.wait(30) for job in (self.first, *jobs))


def test_jobs_take_turns_and_an_urgent_one_goes_first():
    bench = Bench()
    jobs = bench.submit("abc"), bench.submit("xy"), bench.submit("u", urgent=True)
    assert bench.worker.others(jobs[0]) == 3
    bench.finish(*jobs)
    assert bench.log == ["u", "a", "x", "after", "b", "y", "c"]
    assert jobs[0].results == {"a": "A", "b": "B", "c": "C"}
    assert len(bench.cache) == 4


def test_the_same_work_is_done_once_and_stopping_harms_no_other_job():
    bench = Bench()
    stopped, *jobs = bench.submit("az"), bench.submit("ab"), bench.submit("ab")
    bench.worker.stop(stopped)
    bench.worker.stop(bench.first)
    bench.finish(*jobs)
    assert bench.log == ["a", "b"]
    assert [job.complete for job in (stopped, bench.first, *jobs)] == [False, False, True, True]
    assert not bench.submit("ba").pending


def test_a_full_queue_refuses_until_there_is_room():
    bench = Bench(most_jobs=1)
    waiting = bench.submit("a")
    with pytest.raises(QueueFullError):
        bench.submit("b")
    bench.finish(waiting)
    assert bench.submit("b").ended.wait(30)


def test_a_failing_task_is_reported_and_the_rest_goes_on():
    job = Worker().submit(Job({1: lambda: int("x"), 2: lambda: 1 / 0, 3: lambda: "fine"}, cache := {}))
    assert job.ended.wait(30)
    assert "invalid literal" in job.results[1].reason
    assert isinstance(job.results[2], Failure)
    assert cache == {3: "fine"}


def test_a_failure_can_still_be_translated_and_names_the_setting_in_words():
    class Loud(NullTranslations):
        def gettext(self, message):
            return f"«{message}»"

    job = Worker().submit(Job({1: partial(MF("sgd", learning_rate=2).fit, film_club()), 2: lambda: 1 / 0}, {}))
    assert job.ended.wait(120)
    diverged, broken = (rendered(job.results[key].reason, Loud()) for key in (1, 2))
    assert diverged.startswith("«SGD diverged") and "Lower «the learning rate», now 2," in diverged
    assert broken.startswith("«The server")


def test_only_what_would_hold_up_the_server_is_refused():
    for spec in TUNED.values():
        check_affordable(spec, movielens())
    rows = np.arange(200_000)
    crowd = Ratings.from_cells(numbered("User", len(rows)), ["a", "b"], rows, rows % 2, np.ones(len(rows)))
    check_affordable(KNN(by="item"), crowd)
    for spec in KNN(), MF(factors=100):
        with pytest.raises(ValueError, match="shared server"):
            check_affordable(spec, crowd)
