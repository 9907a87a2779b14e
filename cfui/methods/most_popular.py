"""The yardstick for lists: the same most rated items for everyone."""

from cfcore.messages import say
from cfcore.yardsticks import MostPopular
from cfui.methods.family import Family

FAMILY = Family("popular", say("Most popular"), say("Rank the items by their number of ratings."), MostPopular())
