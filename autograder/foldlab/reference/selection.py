"""Choosing among models, and measuring how good the choices were."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import bootstrap, rankdata


def stacked_forward(
    inputs: np.ndarray, weights: Sequence[np.ndarray], biases: Sequence[np.ndarray]
) -> np.ndarray:
    """The predictions, shaped (network, row), of a stack of ReLU networks on the same inputs."""
    signal = np.broadcast_to(inputs, (len(weights[0]), *inputs.shape))
    for weight, bias in zip(weights, biases, strict=True):
        output = np.einsum("nri,nio->nro", signal, weight) + bias[:, None]
        signal = output.clip(min=0)
    return output[..., 0]


def selected_models(errors: ArrayLike) -> np.ndarray:
    """Each replication's lowest mean error, from errors shaped (replication, fit, model)."""
    return np.mean(np.asarray(errors), axis=1).argmin(axis=1)


def hit_rate(choices: ArrayLike, true_errors: ArrayLike, top: int) -> float:
    """The share of choices that are among the `top` models with the lowest true error."""
    return float(np.mean(rankdata(true_errors, method="min")[np.asarray(choices)] <= top))


def selection_regret(choices: ArrayLike, true_errors: ArrayLike) -> np.ndarray:
    """How much more error each choice has than the best model."""
    errors = np.asarray(true_errors)
    return errors[np.asarray(choices)] - errors.min()


def successive_halving(errors: np.ndarray, checkpoints: Sequence[int]) -> tuple[int, int]:
    """The winner, and the fits used, when the worse half drop out at each checkpoint.

    `errors` is shaped (fit, model). A checkpoint is the number of fits each survivor has had.
    """
    fits_used = np.zeros(errors.shape[1], dtype=int)
    survivors = np.arange(errors.shape[1])
    for fits in checkpoints:
        fits_used[survivors] = fits
        ranked = survivors[np.argsort(errors[:fits, survivors].mean(axis=0))]
        survivors = np.array_split(ranked, 2)[0]
    return int(survivors[0]), int(fits_used.sum())


def mean_interval(values: ArrayLike) -> tuple[float, float]:
    """A 95% percentile bootstrap interval for the mean of two or more values. It is repeatable."""
    result = bootstrap((values,), np.mean, method="percentile", rng=np.random.default_rng(0))
    return float(result.confidence_interval.low), float(result.confidence_interval.high)
