"""What a run's curve of J shows. A verdict on a run is read from here, and never assumed from its settings."""

import numpy as np

from cfcore.methods.factors.replay import SETTLED, Replay

NEAR = 0.01  # two values of J that differ by less than this share are close
RECENT = 5  # steps; a single one may rise by chance when the order is shuffled


def is_near(objective: float, lowest: float) -> bool:
    """Is J at most a little above `lowest`? The floor lets a J that is all but 0 count as 0."""
    return objective <= lowest * (1 + NEAR) + 1e-4


def is_steady(replay: Replay) -> bool:
    """J never climbs clearly above the lowest value that it has had so far."""
    curve = [loss.objective for loss in replay.losses]
    return not replay.divergence and all(map(is_near, curve, np.minimum.accumulate(curve)))


def is_still_falling(replay: Replay) -> bool:
    recent = replay.losses[-1 - RECENT :]
    return recent[-1].objective < recent[0].objective * (1 - SETTLED)
