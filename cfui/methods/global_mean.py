"""The yardstick for predicted ratings: μ for everyone."""

from cfcore.messages import say
from cfcore.yardsticks import GlobalMean
from cfui.methods.family import Family, Method


class GlobalMeans(Family):
    place = 0

    @property
    def methods(self) -> list[Method]:
        return []  # a matrix of one number has nothing to show


FAMILY = GlobalMeans("mean", say("Global mean"), say("μ for every cell."), GlobalMean())
