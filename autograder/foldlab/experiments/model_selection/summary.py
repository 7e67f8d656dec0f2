"""A run's hit rates and regret, beside the published figures."""

import numpy as np
import pandas as pd

from foldlab.data.model_selection import (
    METHODS,
    PUBLISHED_HITS,
    PUBLISHED_REPLICATIONS,
    TEST,
    errors_of,
)
from foldlab.errors import FoldlabError
from foldlab.experiments.model_selection.protocol import TIERS, plan_fits
from foldlab.reference import wilson_interval
from foldlab.reference.selection import hit_rate, mean_interval, selected_models, selection_regret

FEWEST_FOR_INTERVAL = 10  # a bootstrap of fewer replications is far too narrow


def summarise(fits: pd.DataFrame) -> pd.DataFrame:
    """One column for each method, with 95% intervals, from the finished replications.

    The truth is their mean test error.
    """
    if not fits.empty:
        tier = TIERS[fits["tier"].iloc[0]]
        due = len(plan_fits([0], tier.test_fits, tier.settings.rows))
        fits = fits[fits.groupby("replication")["mse"].transform("size") == due]
    if fits.empty:
        raise FoldlabError("No replication has finished all its fits yet. Resume the run first.")
    truth = errors_of(fits, TEST).mean(axis=(0, 1))
    return pd.DataFrame(
        {
            method: _column(method, selected_models(errors_of(fits, method)), truth)
            for method in METHODS
        }
    )


def _column(method: str, choices: np.ndarray, truth: np.ndarray) -> dict[str, str]:
    n = len(choices)
    column = {"replications": str(n)}
    for top, name in {1: "chose the best", 5: "chose a top five"}.items():
        column[name] = _rate(round(n * hit_rate(choices, truth, top)), n)
        column[f"{name}, published"] = _rate(PUBLISHED_HITS[top][method], PUBLISHED_REPLICATIONS)
    regret = selection_regret(choices, truth)
    column["mean regret"] = f"{regret.mean():.2f}"
    if n >= FEWEST_FOR_INTERVAL:
        column["mean regret"] += " ({:.2f} to {:.2f})".format(*mean_interval(regret))
    column["worst regret"] = f"{regret.max():.2f}"
    return column


def _rate(hits: int, n: int) -> str:
    low, high = wilson_interval(hits, n)
    return f"{hits / n:.0%} ({100 * low:.0f} to {100 * high:.0f})"
