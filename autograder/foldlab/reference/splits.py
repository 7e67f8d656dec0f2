"""Ways to divide rows between training and testing. Folds are lists of test indices."""

import numpy as np
from numpy.typing import ArrayLike


def split_indices(
    n: int, test_fraction: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The training rows and the test rows of a random split of `n` rows."""
    test, train = np.split(rng.permutation(n), [round(n * test_fraction)])
    return train, test


def random_folds(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    """`k` random folds of `n` rows, whose sizes differ by at most one."""
    return np.array_split(rng.permutation(n), k)


def stratified_folds(labels: ArrayLike, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    """`k` random folds, among which each class's count differs by at most one."""
    classes = np.asarray(labels)
    shuffled = rng.permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    return [by_class[fold::k] for fold in range(k)]


def training_rows(n: int, fold: ArrayLike) -> np.ndarray:
    """The rows, of `n`, that are not in `fold`."""
    return np.delete(np.arange(n), np.asarray(fold, dtype=int))
