"""The primitives that k-NN is written over, and the tables that its settings pick from."""

import numpy as np
import pytest

from cfcore import KNN
from cfcore.fast.switch import switch
from cfcore.fast.top_k import new_shortlist, top_k
from cfcore.methods.knn.formulas import FORMULAS
from cfcore.methods.knn.measures import MEASURES
from cfcore.methods.knn.peers import RANKINGS
from cfcore.settings import settings_by_path
from tests.samples import film_club


def test_top_k_is_the_start_of_a_stable_sort():
    random = np.random.RandomState(0)
    for _ in range(300):
        keys, k = random.choice([-1, 0, 0.5, 0.7, 1, np.nan], 20), random.randint(1, 12)
        candidates = random.permutation(20)[: random.randint(21)]
        defined = [n for n, v in enumerate(candidates) if not np.isnan(keys[v])]
        expected = sorted(sorted(defined, key=dict(enumerate(-keys[candidates])).get)[:k])
        places, count = top_k(k, candidates, keys, new_shortlist(20))
        assert (places.tolist(), count) == (expected, len(expected))


@pytest.mark.parametrize(
    ("path", "table"), [("similarity.measure", MEASURES), ("formula", FORMULAS), ("negatives", RANKINGS)]
)
def test_every_choice_has_its_entry(path, table):
    assert settings_by_path(KNN)[path].choices == tuple(table)


def test_a_switch_calls_the_option_that_is_asked_for():
    numbers = [1, 3, 2]
    switch([list.sort, list.reverse])(1, numbers)
    assert numbers == [2, 3, 1]


@pytest.mark.parametrize("unknown", [{"comparison": 99}, {"ranking": -1}])
def test_the_loop_takes_no_unknown_option_for_another(unknown, both_ways):
    search = KNN().fit(film_club()).search
    with pytest.raises(LookupError):
        search._replace(rules=search.rules._replace(**unknown)).neighborhood(0, 0)
