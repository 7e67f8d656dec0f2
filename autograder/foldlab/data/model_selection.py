"""The 36 networks of the model selection study, and its recorded results."""

from itertools import product

import pandas as pd

TEST = "test"  # the `method` of a fit that trains on every row and is scored on the test set


def candidate_networks() -> pd.DataFrame:
    """The networks to choose among, by model number. `layers` counts the output layer."""
    grid = product([4, 5, 6, 7], [10, 20, 30], [0.001, 0.01, 0.1])
    return pd.DataFrame(grid, columns=["layers", "units", "decay"]).rename_axis("model")
