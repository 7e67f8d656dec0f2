"""Is system A better than system B? Every p-value here is two-sided."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from foldlab.errors import FoldlabError

_MOST_EXACT_PAIRS = 20


def count_outcomes(truth: ArrayLike, a: ArrayLike, b: ArrayLike) -> tuple[int, int, int]:
    """(plus, minus, ties): how many items only A gets right, only B does, and the rest."""
    a_right, b_right = np.equal(a, truth), np.equal(b, truth)
    plus, minus = int(np.sum(a_right > b_right)), int(np.sum(a_right < b_right))
    return plus, minus, len(a_right) - plus - minus


def sign_p_value(plus: Any, minus: Any, ties: Any = 0) -> Any:
    """The sign test from counts, or arrays of them. Each side gets half the ties, rounded up."""
    half = (ties + 1) // 2
    tail = special.bdtr(half + np.minimum(plus, minus), 2 * half + plus + minus, 0.5)
    return np.minimum(1.0, 2 * tail)


def sign_test(truth: ArrayLike, a: ArrayLike, b: ArrayLike) -> float:
    """The sign test with ties shared out, which costs most of its power."""
    return float(sign_p_value(*count_outcomes(truth, a, b)))


def mcnemar_test(truth: ArrayLike, a: ArrayLike, b: ArrayLike) -> float:
    """McNemar's exact test: the sign test with ties dropped."""
    plus, minus, _ = count_outcomes(truth, a, b)
    return float(sign_p_value(plus, minus))


def permutation_test(a: ArrayLike, b: ArrayLike, rounds: int, rng: np.random.Generator) -> float:
    """The paired permutation test of mean scores, from `rounds` random sets of swaps."""
    differences = np.subtract(a, b, dtype=float)
    signs = rng.choice([-1.0, 1.0], size=(rounds, len(differences)))
    return float((_as_extreme(signs @ differences, differences).sum() + 1) / (rounds + 1))


def exact_permutation_test(a: ArrayLike, b: ArrayLike) -> float:
    """The paired permutation test of mean scores, from every possible set of swaps."""
    differences = np.subtract(a, b, dtype=float)
    if len(differences) > _MOST_EXACT_PAIRS:
        raise FoldlabError(
            f"More than {_MOST_EXACT_PAIRS} pairs have too many sets of swaps to try them all. "
            "Use permutation_test, which samples them."
        )
    totals = np.zeros(1)
    for difference in differences:
        totals = np.concatenate([totals + difference, totals - difference])
    return float(_as_extreme(totals, differences).mean())


def corrected_t_test(differences: ArrayLike, n_train: int, n_test: int) -> float:
    """Nadeau and Bengio's t-test on the differences of scores from overlapping splits."""
    d = np.asarray(differences, dtype=float)
    return _t_p_value(d.mean(), (1 / len(d) + n_test / n_train) * d.var(ddof=1), len(d) - 1)


def five_by_two_test(differences: ArrayLike) -> float:
    """Dietterich's 5x2cv t-test. Each of five rows holds one 2-fold run's two differences."""
    d = np.asarray(differences, dtype=float)
    return _t_p_value(d[0, 0], d.var(axis=1, ddof=1).mean(), len(d))


def holm(p_values: ArrayLike) -> np.ndarray:
    """Holm's adjusted p-values, in the order given."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def _as_extreme(totals: np.ndarray, differences: np.ndarray) -> np.ndarray:
    """Which totals are as far from zero as the real one. Rounding must not break a tie."""
    return np.abs(totals) >= abs(differences.sum()) - 1e-12 * np.abs(differences).sum()


def _t_p_value(estimate: float, variance: float, degrees_of_freedom: int) -> float:
    if variance == 0:
        return float(estimate == 0)
    return float(2 * special.stdtr(degrees_of_freedom, -abs(estimate) / np.sqrt(variance)))
