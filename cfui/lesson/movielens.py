"""The bundled MovieLens data, read once and shared by all visitors."""

from cfcore import load_movielens
from cfcore.messages import say

CREDIT = say("MovieLens latest-small (2016), by GroupLens Research (Harper and Konstan 2015). Not for commercial use.")

movielens = load_movielens
