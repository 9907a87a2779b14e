"""Which ratings are held out. That follows from their number and the seed alone, never from their values."""

from dataclasses import dataclass

import numpy as np

from cfcore import checks
from cfcore.arrays import Mask
from cfcore.errors import SettingError
from cfcore.messages import say
from cfcore.model import require_ratings
from cfcore.ratings import Ratings

LEAVE_ONE_OUT = "leave_one_out"


@dataclass(frozen=True)
class Split:
    """Shuffle the ratings and deal them into `folds` parts, or with `holdout`, test once on that share of them."""

    folds: int | str = 5
    seed: int = 0
    holdout: float | None = None
    share: float = 1  # of each training part that is used, to see what more data is worth

    def __post_init__(self) -> None:
        if isinstance(self.folds, str):
            checks.one_of("folds", self.folds, (LEAVE_ONE_OUT,))
        else:
            checks.whole_number("folds", self.folds, least=2)
        checks.whole_number("seed", self.seed, least=0)
        checks.number("share", self.share, zero_allowed=False)
        if self.share > 1:
            raise SettingError(say("share must be above 0 and at most 1, not {value}.", value=repr(self.share)))
        if self.holdout is not None:
            checks.number("holdout", self.holdout, zero_allowed=False)
            if self.holdout >= 1:
                raise SettingError(
                    say("holdout must be a share between 0 and 1, not {value}.", value=repr(self.holdout))
                )

    def fold_count(self, ratings: Ratings) -> int:
        if len(require_ratings(ratings)) < 2:
            raise SettingError(
                say("folds cannot be made from one rating: it takes one to learn from and one to test on.")
            )
        if self.holdout is not None:
            return 1
        count = len(ratings) if self.folds == LEAVE_ONE_OUT else int(self.folds)
        if count > len(ratings):
            raise SettingError(
                say(
                    "folds must be at most the number of ratings, {ratings:,}, not {folds:,}.",
                    ratings=len(ratings),
                    folds=count,
                )
            )
        return count

    def masks(self, ratings: Ratings, fold: int) -> tuple[Mask, Mask]:
        """The ratings that one fold (from 0) trains on, and those that it tests on."""
        total, folds = len(ratings), self.fold_count(ratings)
        checks.whole_number("fold", fold, least=0, most=folds - 1)
        shuffled = np.random.RandomState(self.seed).permutation(total)
        training, test = np.zeros((2, total), dtype=bool)
        if self.holdout is None:
            test[shuffled[fold::folds]] = True
        else:
            test[shuffled[: min(max(round(self.holdout * total), 1), total - 1)]] = True
        rest = shuffled[~test[shuffled]]
        training[rest[: max(round(self.share * len(rest)), 1)]] = True
        return training, test

    def parts(self, ratings: Ratings, fold: int) -> tuple[Ratings, Ratings]:
        """The training part and the test part. Both keep every user and item, and the scale."""
        training, test = self.masks(ratings, fold)
        return ratings.subset(training), ratings.subset(test)
