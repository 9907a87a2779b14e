"""A training run that can be wound to any moment, down to a single update."""

from __future__ import annotations

import math
from bisect import bisect_left
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cfcore.arrays import Matrix
from cfcore.errors import DivergenceError
from cfcore.methods.factors.als import Solve
from cfcore.methods.factors.model import MF, MFModel
from cfcore.methods.factors.parameters import Factors, Loss
from cfcore.methods.factors.sgd import Update
from cfcore.methods.factors.training import Training
from cfcore.ratings import Ratings

MAX_CHECKPOINTS = 60
SETTLED = 1e-6  # a run has converged when a step changes J by less than this share of it


class Moment(NamedTuple):
    """After `step` whole iterations or epochs, and `update` single updates of the next."""

    step: int
    update: int = 0


class Replay:
    """Keeps every step's loss and a few checkpoints. Other moments are made again from the checkpoint before."""

    def __init__(self, spec: MF, ratings: Ratings, start: tuple[Any, Any] | None = None) -> None:
        self.spec, self.training = spec, Training(spec, ratings, start)
        self.updates_per_step = self.training.solver.updates_per_step
        self.losses: list[Loss] = []
        self.checkpoints: dict[int, Factors] = {}
        self.divergence: str | None = None  # the run then ends at the last update before J blew up
        self._spacing = max(math.ceil(spec.steps / MAX_CHECKPOINTS), 1)
        try:
            for step, factors in enumerate(self.training.steps()):
                self.losses.append(self.training.loss(factors))
                if step % self._spacing == 0:
                    self.checkpoints[step] = factors.copy()
        except DivergenceError as error:
            self.divergence = str(error)
        self.end = Moment(len(self.losses) - 1)
        self.checkpoints[self.end.step] = self.factors_at(self.end)
        if self.divergence:
            with np.errstate(all="ignore"):
                sound = bisect_left(range(1, self.updates_per_step), True, key=self._diverged_after)
            self.end = Moment(self.end.step, sound)

    def _diverged_after(self, updates: int) -> bool:
        return self.training.has_diverged(self.factors_at(Moment(self.end.step, updates)))

    def move(self, moment: Moment, updates: int) -> Moment:
        """The moment so many single updates later, or earlier, within the run."""
        count = moment.step * self.updates_per_step + min(moment.update, self.updates_per_step - 1) + updates
        return min(Moment(*divmod(max(count, 0), self.updates_per_step)), self.end)

    def time_of(self, moment: Moment) -> float:
        """In steps, with single updates as a fraction."""
        return moment.step + moment.update / self.updates_per_step

    @cached_property
    def frames(self) -> list[Moment]:
        """Moments that sum up the run, for an animation: the checkpoints, and the way into a divergence."""
        updates = np.unique(np.linspace(0, self.end.update, 20).astype(int))[1:]
        return [*map(Moment, sorted(self.checkpoints)), *(Moment(self.end.step, int(update)) for update in updates)]

    def factors_at(self, moment: Moment) -> Factors:
        checkpoint = moment.step if moment.step in self.checkpoints else moment.step - moment.step % self._spacing
        factors = self.checkpoints[checkpoint].copy()
        for step in range(checkpoint, moment.step):
            self.training.solver.advance(factors, step, self.updates_per_step)
        if moment.update:
            self.training.solver.advance(factors, moment.step, moment.update)
        return factors

    def model_at(self, moment: Moment) -> MFModel:
        return MFModel(self.training, self.factors_at(moment))

    def last_update(self, moment: Moment) -> Solve | Update | None:
        """The single update that led to this moment; None at the start."""
        if moment == Moment(0):
            return None
        step, update = self.move(moment, -1)
        return self.training.solver.update_at(self.factors_at(Moment(step)), step, update)

    @cached_property
    def converged_at(self) -> int | None:
        """The first step from which J stays all but still to the end of the run, if there is one."""
        objective = np.array([loss.objective for loss in self.losses])
        moving = np.flatnonzero(np.abs(np.diff(objective)) > SETTLED * objective[1:] + 1e-12)
        settled = int(moving[-1]) + 2 if len(moving) else 1
        return settled if settled <= self.end.step and not self.divergence else None

    def projection(self, dimensions: int = 2) -> Matrix:
        """K × dimensions: the directions in which the final factors spread most. One view serves the whole run."""
        if self.spec.factors <= dimensions:
            return np.eye(self.spec.factors, dimensions)
        final = self.checkpoints[self.end.step]
        return principal_directions(np.vstack([final.P, final.Q]), dimensions)


def principal_directions(points: Matrix, count: int) -> Matrix:
    directions = np.linalg.eigh(points.T @ points).eigenvectors[:, ::-1][:, :count]
    largest = directions[np.abs(directions).argmax(axis=0), np.arange(count)]
    return directions * np.sign(largest)  # the sign is arbitrary, so fix it: the map must not flip between machines
