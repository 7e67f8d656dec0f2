"""The reference methods of lab 6, held against libraries and against simulations."""

import numpy as np
import pytest
from scipy import stats
from scipy.stats.contingency import odds_ratio
from sklearn.model_selection import TimeSeriesSplit

from foldlab.data.dated import no_drift
from foldlab.reference import drift, groups


def test_a_rolling_origin_is_a_time_series_split_when_years_are_equal():
    years = np.repeat(np.arange(2000, 2008), 5)
    theirs = TimeSeriesSplit(4, test_size=5, max_train_size=15).split(years)
    np.testing.assert_equal(drift.rolling_origin(years, 2004, 3), list(theirs))


def test_polarity_is_the_log_odds_ratio_with_halves_added():
    counts = np.repeat([[3], [1], [0], [0]], [41, 3, 100, 56], axis=0)
    labels = np.repeat([1, 0, 1, 0], [41, 3, 100, 56])
    (polarity,), (variance,) = drift.word_polarity(counts, labels)
    doubled = odds_ratio([[83, 7], [201, 113]], kind="sample")  # whole numbers, in the same ratios
    low, high = np.log(doubled.confidence_interval())
    assert polarity == pytest.approx(np.log(doubled.statistic))
    assert variance == pytest.approx(2 * ((high - low) / 2 / stats.norm.ppf(0.975)) ** 2)


def test_a_common_word_is_in_enough_reviews_of_each_period():
    old, new = [[9, 1, 1], [0, 1, 1]], [[1, 1, 1], [1, 0, 1]]
    assert drift.common_words(old, new, least=2).tolist() == [2]


def test_a_change_of_class_balance_alone_flips_few_words_and_none_after_the_correction():
    rng = np.random.default_rng(0)
    rates = rng.uniform(0.05, 0.2, (2, 2000))
    labels = [(rng.random(600) < share).astype(int) for share in (0.4, 0.75)]
    old, new = (drift.word_polarity(rng.random((600, 2000)) < rates[y], y) for y in labels)
    assert 0.03 < np.mean(drift.change_p_values(*old, *new) < 0.05) < 0.06
    assert drift.polarity_flips(*old, *new, 0.05).size == 0


def test_resampled_totals_agree_with_scipy():
    rng = np.random.default_rng(0)
    right, films = no_drift(rng)
    totals = groups.resampled_totals(right, films, 4000, rng)
    theirs = stats.bootstrap(
        [right.reshape(20, -1).sum(axis=1, dtype=float)], np.sum, method="percentile", rng=rng
    )
    assert groups.percentile_interval(totals) == pytest.approx(theirs.confidence_interval, abs=3)


def test_only_resampling_films_comes_near_its_promise():
    rng = np.random.default_rng(0)
    covered = []
    for right, films in (no_drift(rng) for _ in range(150)):
        samples = (groups.resampled_totals(right, g, 150, rng) for g in (films, np.arange(300)))
        intervals = map(groups.percentile_interval, samples)
        covered.append([low <= 0.75 * 300 <= high for low, high in intervals])
    by_film, by_review = np.mean(covered, axis=0)
    assert by_film > 0.86
    assert by_review < 0.76
