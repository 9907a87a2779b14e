"""Seeded random matrices and settings, against the naive oracle."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cfcore import MF, Moment, Ratings, Replay
from tests import oracle
from tests.samples import predict_all, random_baseline, random_knn, random_matrix, random_mf

pytestmark = pytest.mark.usefixtures("both_ways")


def draws(count, most=7):
    for seed in range(count):
        random = np.random.RandomState(seed)
        matrix = random_matrix(random, most)
        yield random, matrix, Ratings.from_matrix(matrix, missing=None)


def naive_run(matrix, spec):
    random = np.random.RandomState(spec.seed)
    P, Q = (random.normal(0, 0.1, (count, spec.factors)) for count in np.shape(matrix))
    return oracle.Factorization(matrix, spec, P, Q)


def naive_predictions(naive):
    return [[naive.predict(u, i) for i in range(len(naive.Q))] for u in range(len(naive.P))]


def test_baseline_matches_the_oracle():
    for random, matrix, ratings in draws(60):
        spec = random_baseline(random)
        mean, users, items = oracle.baseline(matrix, spec)
        assert_allclose(predict_all(spec.fit(ratings)), mean + np.add.outer(users, items), atol=1e-10)


def test_knn_matches_the_oracle():
    for random, matrix, ratings in draws(500):
        spec = random_knn(random)
        expected, fallback = oracle.knn(matrix, spec)
        assert_allclose(predict_all(spec.fit(ratings)), expected, atol=1e-9, err_msg=f"{spec} {matrix}")
        assert_array_equal(spec.fit(ratings).estimate_all().fallback, fallback)


def test_knn_matches_the_oracle_when_work_is_shared_among_cores(monkeypatch):
    monkeypatch.setattr("cfcore.fast.compiler.WORTH_THREADS", 0)
    monkeypatch.setattr("cfcore.fast.compiler.CORES", 3)
    for random, matrix, ratings in draws(12, most=18):
        spec = random_knn(random)
        assert_allclose(predict_all(spec.fit(ratings)), oracle.knn(matrix, spec)[0], atol=1e-9)


def test_factorization_matches_the_oracle():
    for random, matrix, ratings in draws(200):
        spec = random_mf(random)
        model, naive = spec.fit(ratings), naive_run(matrix, spec)
        objective = [naive.objective()]
        for _ in range(spec.steps):
            naive.als_iteration() if spec.solver == "als" else naive.sgd_epoch()
            objective.append(naive.objective())
        assert_allclose(predict_all(model), naive_predictions(naive), atol=1e-8, err_msg=str(spec))
        assert_allclose(model.history["objective"], objective, atol=1e-8)


@pytest.mark.parametrize("shape", [(3, 300), (40, 6)])
def test_als_matches_the_oracle_on_long_and_short_rows(shape):
    matrix = np.random.RandomState(0).randint(1, 6, shape).tolist()
    spec = MF(factors=9, steps=2, biases="learned", reg_bias=3)
    naive = naive_run(matrix, spec)
    naive.als_iteration(), naive.als_iteration()
    assert_allclose(predict_all(spec.fit(Ratings.from_matrix(matrix))), naive_predictions(naive), atol=1e-8)


def test_shuffled_epochs_read_each_rating_once_and_match_the_oracle():
    reordered = 0
    for random, matrix, ratings in draws(25, most=5):
        spec = random_mf(random, solver="sgd", order="shuffled", steps=2)
        replay, naive = Replay(spec, ratings), naive_run(matrix, spec)
        for step in range(2):
            updates = [replay.last_update(replay.move(Moment(step), n + 1)) for n in range(len(ratings))]
            order = [(update.row, update.column, update.rating) for update in updates]
            assert sorted(order) == naive.cells
            reordered += order != naive.cells
            naive.sgd_epoch(order)
        assert_allclose(predict_all(spec.fit(ratings)), naive_predictions(naive), atol=1e-9)
    assert reordered > 25


def test_explanations_add_up_to_the_prediction():
    for random, _, ratings in draws(150):
        for spec in random_baseline(random), random_knn(random), random_mf(random):
            model = spec.fit(ratings)
            for user, item in [(ratings.users[-1], ratings.items[0]), ("?", ratings.items[0]), (ratings.users[0], "?")]:
                why = model.explain(user, item)
                assert sum(why.terms.values()) == pytest.approx(model.predict([user], [item], clip=False)[0], abs=1e-10)
                assert why.fallback or "?" not in (user, item)


def test_neighbor_contributions_and_pair_workings_add_up():
    for random, matrix, ratings in draws(200):
        spec = random_knn(random)
        model = spec.fit(ratings)
        why = model.explain_cell(0, 0)
        assert why.candidates.contribution.sum() == pytest.approx(why.terms["what"], abs=1e-9)
        compared = oracle.transpose(matrix) if spec.by == "item" else matrix
        for other, name in zip(why.candidates.positions, why.candidates.names, strict=True):
            pair, expected = (
                model.explain_similarity(model.compared.users[0], name),
                oracle.similarity(compared, spec, 0, other),
            )
            assert bool(pair.undefined) == np.isnan(expected)
            if not pair.undefined:
                by_hand = pair.products.sum() / (pair.own.norm * pair.other.norm) * pair.factor
                assert by_hand == pytest.approx(expected, abs=1e-9)


def test_als_never_raises_the_objective_even_for_one_solve():
    for random, _, ratings in draws(40):
        replay = Replay(random_mf(random, solver="als", reg=random.choice([0, 0.1, 1]), steps=3), ratings)
        moments = [replay.move(Moment(0), n) for n in range(3 * replay.updates_per_step + 1)]
        objective = [replay.training.loss(replay.factors_at(moment)).objective for moment in moments]
        assert (np.diff(objective) <= 1e-8).all()


def test_single_steps_compose_exactly_to_fit_and_rewind_exactly():
    for random, _, ratings in draws(30, most=4):
        spec = random_mf(random, order=random.choice(["rows", "shuffled"]).item(), steps=2)
        replay, moment, seen = Replay(spec, ratings), Moment(0), []
        while moment != replay.end:
            seen.append(replay.factors_at(moment))
            moment = replay.move(moment, 1)
            update = replay.last_update(moment)
            if spec.solver == "sgd":  # each update starts where the one before ended
                assert_array_equal(update.before.Q, seen[-1].Q)
                assert_array_equal(update.after.Q, replay.factors_at(moment).Q)
            else:
                assert_allclose(update.gradient(update.after), 0, atol=1e-9)
                assert_allclose(update.gram @ update.after, update.moment, atol=1e-9)
        assert_array_equal(predict_all(replay.model_at(moment)), predict_all(spec.fit(ratings)))
        for earlier in reversed(seen):
            moment = replay.move(moment, -1)
            assert_array_equal(replay.factors_at(moment).P, earlier.P)
            assert_array_equal(replay.factors_at(moment).Q, earlier.Q)


def test_moments_between_checkpoints_are_exact():
    for random, _, ratings in draws(4):
        spec = random_mf(random, steps=130, order="shuffled")
        assert_array_equal(Replay(spec, ratings).factors_at(Moment(77)).P, replace(spec, steps=77).fit(ratings).P)


def test_an_sgd_epoch_follows_the_numerical_gradient():
    for random, matrix, ratings in draws(30, most=4):
        spec = random_mf(random, solver="sgd", steps=1, learning_rate=1e-7)
        trained, naive = spec.fit(ratings).factors, naive_run(matrix, spec)
        moved = [(naive.P, trained.P), (naive.Q, trained.Q), (naive.Y, trained.Y)]
        moved += [(naive.bu, trained.user_bias), (naive.bi, trained.item_bias)] * (spec.biases == "learned")
        for before, after in moved:
            for index in np.ndindex(after.shape):
                before[index] += 1e-5
                higher = naive.objective()
                before[index] -= 2e-5
                slope = (higher - naive.objective()) / 2e-5
                before[index] += 1e-5
                assert (after[index] - before[index]) / 1e-7 == pytest.approx(-slope / 2, abs=1e-4)
