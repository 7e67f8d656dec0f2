"""The splitters give partitions, and give every row the same chances."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldlab import reference
from foldlab.data.imbalanced import mostly_positive

quick = settings(max_examples=60, derandomize=True, database=None, deadline=None)


def spread(counts):
    return max(counts) - min(counts)


@quick
@given(st.integers(1, 200), st.floats(0, 1))
def test_a_split_uses_each_row_once(n, fraction):
    train, test = reference.split_indices(n, fraction, np.random.default_rng(n))
    assert sorted([*train, *test]) == list(range(n))
    assert abs(len(test) - n * fraction) <= 0.5


@quick
@given(st.integers(2, 15), st.integers(0, 100))
def test_random_folds_are_an_even_partition(k, extra):
    n = k + extra
    folds = reference.random_folds(n, k, np.random.default_rng(n))
    assert len(folds) == k
    assert sorted(np.concatenate(folds)) == list(range(n))
    assert spread([len(fold) for fold in folds]) <= 1
    assert reference.training_rows(n, folds[0]).tolist() == sorted(np.concatenate(folds[1:]))


@quick
@given(st.lists(st.sampled_from([0, 3, 3, 3, 4, 9]), min_size=12, max_size=80), st.integers(2, 12))
def test_stratified_folds_are_even_in_every_class_and_in_size(labels, k):
    folds = reference.stratified_folds(labels, k, np.random.default_rng(k))
    assert len(folds) == k
    assert sorted(np.concatenate(folds)) == list(range(len(labels)))
    assert spread([len(fold) for fold in folds]) <= 1
    for label in set(labels):
        assert spread([np.sum(np.take(labels, fold) == label) for fold in folds]) <= 1


@pytest.mark.parametrize(
    "test_rows",
    [
        lambda rng: reference.split_indices(12, 1 / 3, rng)[1],
        lambda rng: reference.random_folds(12, 3, rng)[0],
        lambda rng: reference.stratified_folds([0] * 3 + [1] * 9, 3, rng)[0],
    ],
    ids=["split", "random", "stratified"],
)
def test_every_row_is_as_likely_to_be_tested(test_rows):
    rng = np.random.default_rng(0)
    times = np.bincount(np.concatenate([test_rows(rng) for _ in range(2000)]), minlength=12)
    assert times / 2000 == pytest.approx([1 / 3] * 12, abs=0.04)


def test_the_imbalanced_sample_stratifies_exactly():
    labels = mostly_positive().labels
    folds = reference.stratified_folds(labels, 10, np.random.default_rng(0))
    assert [np.bincount(labels[fold]).tolist() for fold in folds] == [[4, 16]] * 10
