import numpy as np
import pytest

from foldlab.errors import FoldlabError
from foldlab.experiments.splits import derive_seed, estimates, split_plan, split_rows


def test_a_replication_is_31_fits():
    counts = split_plan([7])["method"].value_counts()
    assert counts.to_dict() == {"split": 1, "kfold": 5, "repeated": 25}


def test_five_folds_partition_the_rows_evenly():
    splits = [split_rows(103, 0, 4, "kfold", 0, fold) for fold in range(5)]
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(103))
    assert sorted(len(test) for _, test in splits) == [20, 20, 21, 21, 21]
    assert all(sorted([*train, *test]) == list(range(103)) for train, test in splits)


def test_no_two_fits_share_a_test_fold():
    plan = split_plan(range(6))
    folds = {
        split_rows(200, seed, *fit)[1].tobytes()
        for seed in (0, 1)
        for fit in plan.itertuples(index=False)
    }
    assert len(folds) == 2 * len(plan)


def test_seeds_never_change_because_recorded_results_depend_on_them():
    assert (
        derive_seed(0, "fit", 3)
        == derive_seed(np.int64(0), "fit", np.int32(3))
        == 3696112418029121048
    )
    assert split_rows(20, 0, 0, "split", 0, 0)[1].tolist() == [8, 9, 15, 18]


def test_an_estimate_is_the_mean_of_its_fits_and_waits_for_all_of_them():
    fits = split_plan([0, 1]).assign(score=lambda plan: plan["fold"] + 10 * plan["repeat"])
    assert estimates(fits[:-1], ["score"]).to_numpy().tolist() == [
        [0, "split", 0],
        [0, "kfold", 2],
        [0, "repeated", 22],
        [1, "split", 0],
        [1, "kfold", 2],
    ]


@pytest.mark.parametrize("count", [0, 10**9, 10**30])
def test_a_senseless_number_of_replications_is_refused(count):
    with pytest.raises(FoldlabError, match="replications"):
        split_plan(range(count))
