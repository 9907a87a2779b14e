"""How one prediction moves with one setting."""

import numpy as np

from cfcore.methods.knn.model import KNNModel
from cfui.lesson.lesson import put

POINTS = 16


def prediction_against(
    model: KNNModel, names: tuple[str, str], path: str, last: int, current: int
) -> tuple[list[int], list[float]]:
    """Values of the setting from 1 to `last`, the current one among them, and the unclipped prediction at each."""
    values = sorted({*np.linspace(1, last, min(last, POINTS)).round().astype(int).tolist(), current})
    refits = (put(model.spec, path, value).fit(model.ratings) for value in values)
    return values, [refit.predict(names[:1], names[1:], clip=False)[0] for refit in refits]
