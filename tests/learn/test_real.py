"""The claims of the last chapter, against the MovieLens file itself and a solve in plain NumPy."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from cfcore.evaluation.splits import Split
from cfcore.tuned import BASELINE
from cfui.features.learn.chapters.real import FILMS, MODEL
from cfui.home import DATA
from cfui.lesson.movielens import CREDIT, movielens
from tests.learn.reading import figure, prose, right_answer


@cache
def table():
    return pd.read_csv(DATA / "movielens/ratings.csv.gz")


def test_sparsity_and_the_long_tail():
    text, people, films = prose("real"), table().userId.value_counts(), table().movieId.value_counts()
    cells = len(people) * len(films)
    assert "100,004 ratings, from 0.5 to 5 stars, given by 671 people to 9,066 films" in text and CREDIT in text
    assert f"{29 / 42:.0%} of the cells" in text and f"Only {len(table()) / cells:.1%} of the {cells:,} cells" in text
    assert len(table()) / cells < 1 / 50 and "fifty" in right_answer("real", "filled")
    assert f"with {films.max()} ratings, and the film in the middle of the line has just {films.median():.0f}" in text
    assert f"{(films == 1).sum():,} of its films have a single" in text and f"at least {people.min()} films" in text
    assert f"only the {(films >= 50).sum()} films with at least 50" in text
    for head in 100, 600, 8000:
        shares = (
            f"{100 * head / len(films):.0f} % of all films, and hold {100 * films[:head].sum() / len(table()):.0f} %"
        )
        assert shares in figure("real", "tail", head=head)
    corner = table().userId.isin(people.index[:30]) & table().movieId.isin(films.index[:50])
    assert f"1,500 cells: {corner.sum():,}" in figure("real", "window")
    assert 0.005 < int(figure("real", "window", window=1).split()[-2]) / 1500 < 0.03, "the random piece is typical"


@pytest.mark.parametrize("stars", [{}, {"alien": 3}, {"titanic": 5, "pretty_woman": 5, "matrix": 1, "star_wars": 2}])
def test_the_readers_lists(stars):
    films = movielens()
    model, rated = MODEL.fit(films), [films.item_index[FILMS[dial][1]] for dial in stars]
    anyone = films.mean + model.factors.item_bias
    A = np.column_stack([model.Q[rated], np.ones(len(rated))])
    penalty = np.diag([MODEL.reg] * MODEL.factors + [MODEL.reg_bias])
    *p, bias = np.linalg.solve(A.T @ A + penalty, A.T @ (np.array([*stars.values()]) - anyone[rated]))

    def listed(scores, form):
        best = [i for i in np.argsort(-scores) if films.item_counts[i] >= 50 and i not in rated][:4]
        return " ".join(f"{films.items[i]} {scores[i]:{form}}" for i in best)

    words = figure("real", "yours", **stars)
    assert listed(anyone + bias + model.Q @ p, ".2f") in words
    assert ("every stranger" in words) == (not stars) == ("adds most Rate a film" in words)
    assert words.index("adds most") < words.index("Your highest predictions")
    assert not stars or listed(model.Q @ p, "+.2f") in words


def test_every_film_to_rate_is_in_the_data():
    assert {title for _, title in FILMS.values()} <= set(movielens().items)


def test_the_small_model_knows_more_than_biases_do():
    training, test = Split(holdout=0.2).parts(movielens(), 0)
    names = np.array(test.users)[test.rows], np.array(test.items)[test.columns]
    own, biases = (np.sqrt(np.mean((test.values - s.fit(training).predict(*names)) ** 2)) for s in (MODEL, BASELINE))
    assert own < biases and f"RMSE is {own:.2f} stars" in prose("real")
    assert right_answer("real", "premiere").startswith("Neither")
