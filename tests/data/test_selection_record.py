"""Lab 07's prose quotes this record. If it is rebuilt, the prose must change with these figures."""

import pytest

from foldlab.data import model_selection as study
from foldlab.reference.selection import hit_rate, selected_models, selection_regret


def test_the_record_holds_the_whole_protocol():
    shapes = {method: study.recorded_errors(method).shape for method in study.METHODS}
    assert shapes == {"split": (50, 1, 36), "kfold": (50, 5, 36), "repeated": (50, 25, 36)}
    assert study.recorded_errors("test").size == 200 * 36
    assert set(study.recorded_fits()["tier"]) == {"full"}


@pytest.mark.parametrize(
    ("method", "hits", "mean", "worst"),
    [("split", 0.08, 2.89, 37.25), ("kfold", 0.12, 0.86, 3.12), ("repeated", 0.18, 0.72, 1.51)],
)
def test_the_record_gives_the_quoted_figures(method, hits, mean, worst):
    choices, truth = selected_models(study.recorded_errors(method)), study.recorded_truth()
    regrets = selection_regret(choices, truth)
    measured = hit_rate(choices, truth, 1), regrets.mean(), regrets.max()
    assert measured == pytest.approx((hits, mean, worst), abs=0.005)
