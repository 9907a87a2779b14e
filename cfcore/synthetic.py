"""Invented ratings whose true values are known, so that predictions can be checked against the truth."""

from dataclasses import dataclass

import numpy as np

from cfcore import checks
from cfcore.arrays import Matrix
from cfcore.errors import SettingError
from cfcore.messages import say
from cfcore.ratings import Ratings

LOWEST, HIGHEST = 1, 5


@dataclass(frozen=True)
class Recipe:
    """Each user and item belongs to a taste group. Users like their own group's items, give or take some noise."""

    users: int = 10
    items: int = 8
    density: float = 0.7
    groups: int = 2
    noise: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("users", "items", "groups"):
            checks.whole_number(name, getattr(self, name), least=1, most=1_000)
        checks.whole_number("seed", self.seed, least=0)
        checks.number("noise", self.noise)
        checks.number("density", self.density)
        if self.density > 1:
            raise SettingError(say("density must be a share from 0 to 1, not {value}.", value=repr(self.density)))

    def truth(self) -> Matrix:
        """What each user really thinks of each item, before noise and rounding."""
        random = np.random.RandomState([self.seed, 0])
        same_group = np.equal.outer(np.arange(self.users) % self.groups, np.arange(self.items) % self.groups)
        generosity, appeal = random.normal(0, 0.3, (self.users, 1)), random.normal(0, 0.3, self.items)
        return np.clip(np.where(same_group, 4.2, 2.0) + generosity + appeal, LOWEST, HIGHEST)

    def generate(self) -> Ratings:
        random, truth = np.random.RandomState([self.seed, 1]), self.truth()
        matrix = np.clip(np.rint(truth + self.noise * random.normal(size=truth.shape)), LOWEST, HIGHEST)
        matrix.flat[random.permutation(truth.size)[round(self.density * truth.size) :]] = np.nan
        return Ratings.from_matrix(matrix, scale=(LOWEST, HIGHEST))
