import numpy as np
import pytest

from foldlab.data.regression import simulate_regression, true_curve


def test_the_curve_is_the_published_formula():
    row = np.array([[2, 2, np.pi / 2, -9, 5, np.log(2), 7, np.pi, 3, 2]])
    assert true_curve(row) == pytest.approx([1 + 3 - 0.3 - 3 + 10 - 7 - 12])


def test_the_rows_have_the_published_distribution():
    inputs, targets = simulate_regression(100_000, np.random.default_rng(0))
    covariance = np.eye(10)
    for i, correlation in [(2, 0.5), (4, -0.5), (6, 0.2), (8, 0.9)]:
        covariance[i, i + 1] = covariance[i + 1, i] = correlation
    assert np.cov(inputs.T) == pytest.approx(covariance, abs=0.02)
    assert inputs.mean(axis=0)[:3] == pytest.approx([0.696, 0.286, 0.227], abs=0.02)
    assert np.mean((targets - true_curve(inputs)) ** 2) == pytest.approx(25, abs=0.5)
