"""Lab 04's simulation of equal learners."""

import numpy as np
from sklearn.neighbors import NearestCentroid

from foldlab.experiments import false_alarms


def test_a_run_is_plain_cross_validation_of_two_nearest_mean_learners():
    features = np.random.default_rng(0).normal(size=(2, 2, 12, 5))
    wins = false_alarms._wins(features, 3, np.random.default_rng(1))
    folds = np.split(np.random.default_rng(1).permutation(12), 3)
    for fold, found in zip(folds, wins, strict=True):
        right = []
        for learner in features:
            train, test = np.delete(learner, fold, axis=1), learner[:, fold]
            model = NearestCentroid().fit(np.vstack(train), np.repeat([0, 1], 8))
            right.append(model.predict(np.vstack(test)) == np.repeat([0, 1], 4))
        assert found.tolist() == np.subtract(*right, dtype=int).tolist()


def test_only_uncorrected_tests_reject_far_too_often():
    p_values = false_alarms.null_p_values(200, 0, 500, np.random.default_rng(0))
    rates = (p_values <= 0.05).mean()
    assert rates["plain t, 5 × 10 folds"] > 0.3
    assert 0.07 < rates["McNemar, pooled over 10 folds"] < 0.16
    assert 0.07 < rates["plain t, 10 folds"] < 0.17
    assert rates["corrected t, 10 folds"] < 0.07
