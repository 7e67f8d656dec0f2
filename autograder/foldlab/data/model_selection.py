"""The 36 networks of the model selection study, and its recorded and published results."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from foldlab.data.results import read_results
from foldlab.resources import DATASETS_DIR

RECORD = DATASETS_DIR / "model_selection"
TEST = "test"  # the `method` of a fit that trains on every row and is scored on the test set
METHODS = {"split": "One split", "kfold": "5-fold", "repeated": "5 × 5-fold"}

# Kosko's results: in how many of 50 replications a method chose one of the best 1, or 5, networks.
PUBLISHED_REPLICATIONS = 50
PUBLISHED_HITS = {
    1: {"split": 3, "kfold": 6, "repeated": 7},
    5: {"split": 17, "kfold": 27, "repeated": 23},
}


def candidate_networks() -> pd.DataFrame:
    """The networks to choose among, by model number. `layers` counts the output layer."""
    grid = product([4, 5, 6, 7], [10, 20, 30], [0.001, 0.01, 0.1])
    return pd.DataFrame(grid, columns=["layers", "units", "decay"]).rename_axis("model")


def network_name(model: int) -> str:
    """A model number in words."""
    layers, units, decay = candidate_networks().loc[model]
    return f"{layers:g} layers of {units:g}, decay {decay:g}"


def recorded_fits() -> pd.DataFrame:
    """The recorded run of the full protocol: one row for each of its 63,000 fits."""
    return _record().copy()


def errors_of(fits: pd.DataFrame, method: str) -> np.ndarray:
    """One method's errors in the finished replications, shaped (replication, fit, model)."""
    own = fits[fits["method"] == method]
    table = own.pivot(index="replication", columns=["repeat", "fold", "model"], values="mse")
    finished = table.sort_index(axis="columns").dropna().to_numpy(copy=True)
    return finished.reshape(len(finished), -1, own["model"].nunique())


def recorded_errors(method: str) -> np.ndarray:
    """One method's errors in the recorded run, shaped (replication, fit, model)."""
    return errors_of(_record(), method)


def recorded_truth() -> np.ndarray:
    """Each model's error on the million test rows, averaged over its 200 recorded seeds."""
    return recorded_errors(TEST).mean(axis=(0, 1))


@cache
def _record() -> pd.DataFrame:
    return read_results(RECORD)
