"""Scores for a set of predictions, and how far to trust them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


def accuracy(truth: ArrayLike, predictions: ArrayLike) -> float:
    return float(np.mean(np.asarray(truth) == np.asarray(predictions)))


def wilson_interval(correct: int, n: int, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's score interval for an accuracy of `correct` out of `n`."""
    low, high = stats.binomtest(int(correct), int(n)).proportion_ci(confidence, method="wilson")
    return float(low), float(high)


def fold_variance(scores: ArrayLike) -> float:
    """The mean squared distance of the scores from their mean."""
    return float(np.var(np.asarray(scores, dtype=float)))
