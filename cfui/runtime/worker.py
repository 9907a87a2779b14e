"""One thread does all the heavy work, for every visitor, so that the lesson pages keep their share of the server.

Jobs take turns, a task each: a long job cannot hold up a short one, and any job can stop after its current task.
"""

import contextlib
import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Mapping, MutableMapping
from typing import Any, NamedTuple

from cfcore.messages import Message, say
from cfui.runtime.memory import give_back_memory

MOST_JOBS = 128
LONGEST_REST = 0.01  # seconds


class Failure(NamedTuple):
    reason: str  # a Message, in no visitor's language yet


class QueueFullError(ValueError):
    """Too many jobs are waiting."""


class Job:
    """One visitor's tasks. Their results go to a cache that all visitors share, so each key must name its data."""

    def __init__(self, tasks: Mapping[Hashable, Callable[[], Any]], cache: MutableMapping[Hashable, Any]) -> None:
        self.waiting, self.cache, self.total = deque(tasks.items()), cache, len(tasks)
        self.results: dict[Hashable, Any] = {}  # a Failure where the task raised
        self.ended = threading.Event()

    @property
    def pending(self) -> bool:
        return not self.ended.is_set()

    @property
    def complete(self) -> bool:
        return len(self.results) == self.total


class Worker:
    def __init__(self, most_jobs: int = MOST_JOBS) -> None:
        self._most_jobs = most_jobs
        self._jobs: deque[Job] = deque()
        self._lock = threading.Lock()  # guards the jobs and their caches
        self._current: Job | None = None
        self._running = False

    def submit(self, job: Job, urgent: bool = False) -> Job:
        """What is cached is there at once. An urgent job has the next turn."""
        with self._lock:
            job.results |= {key: job.cache[key] for key, _ in job.waiting if key in job.cache}
            job.waiting = deque(task for task in job.waiting if task[0] not in job.results)
            if not job.waiting:
                job.ended.set()
                return job
            if len(self._jobs) >= self._most_jobs:
                raise QueueFullError(say("The server's queue is full. Try again in a minute."))
            self._jobs.insert(0 if urgent else len(self._jobs), job)
            if not self._running:
                self._running = True
                threading.Thread(target=self._work, name="heavy work", daemon=True).start()
        return job

    def stop(self, job: Job) -> None:
        with self._lock:
            job.waiting.clear()
            job.ended.set()
            if job in self._jobs:
                self._jobs.remove(job)

    def others(self, job: Job) -> int:
        """How many other jobs this one takes turns with."""
        with self._lock:
            return sum(other is not job for other in [*self._jobs, self._current] if other)

    def _work(self) -> None:
        if sys.platform == "linux":  # where a thread has a priority of its own, which the threads it starts inherit
            with contextlib.suppress(OSError):
                os.nice(10)
        while self._take_turn():
            pass

    def _take_turn(self) -> bool:
        with self._lock:
            if not self._jobs:
                self._running = False
                return False
            job = self._current = self._jobs.popleft()
            key, task = job.waiting.popleft()
            result = job.cache.get(key)  # another visitor may have asked for the same meanwhile
        started = time.perf_counter()
        if result is None:
            give_back_memory()
            result = _attempt(task)
        with self._lock:
            self._current = None
            if not isinstance(result, Failure):
                job.cache[key] = result
            if job.pending:
                job.results[key] = result
            if job.waiting:
                self._jobs.append(job)
            else:
                job.ended.set()
        # Tasks on a small matrix are short, and mostly Python. Resting between them hands over Python's global lock.
        time.sleep(min(time.perf_counter() - started, LONGEST_REST))
        return True


def _for_a_page(reason: str) -> str:
    """The engine names a setting as Python does, which a visitor has never seen."""
    if isinstance(reason, Message) and reason.values.get("setting") == "learning_rate":
        return Message(reason.template, reason.plural, {**reason.values, "setting": say("the learning rate")})
    return reason


def _attempt(task: Callable[[], Any]) -> Any:
    try:
        return task()
    except ValueError as error:
        return Failure(_for_a_page(str(error)))
    except Exception:  # everyone depends on this one thread, so nothing may end it
        logging.getLogger(__name__).exception("A task failed")
        return Failure(say("The server could not compute this. Try smaller settings, or less data."))


WORKER = Worker()
