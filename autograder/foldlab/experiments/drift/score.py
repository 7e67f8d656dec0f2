"""A score, or the gap between two, with an interval that resamples films."""

import numpy as np

from foldlab.reference.groups import percentile_interval, resampled_totals

_ROUNDS = 2000


class Score:
    """Accuracy and balanced accuracy, as observed and in bootstrap samples of whole films.

    Scores of the same reviews share a seed, and so their samples: their difference is paired.
    """

    def __init__(
        self, truth: np.ndarray, predictions: np.ndarray, films: np.ndarray, seed: int
    ) -> None:
        classes = np.column_stack([truth == 0, truth == 1])
        tallies = np.hstack([classes & (predictions == truth)[:, None], classes])
        samples = resampled_totals(tallies, films, _ROUNDS, np.random.default_rng(seed))
        samples = samples[samples[:, 2:].all(axis=1)]  # A sample may miss a small class.
        self.right, self.sizes = np.hsplit(np.vstack([tallies.sum(axis=0), samples]), 2)
        self.films = len(np.unique(films))
        self.measures = {
            "accuracy": self.right.sum(axis=1) / self.sizes.sum(axis=1),
            "balanced": (self.right / self.sizes).mean(axis=1),
        }

    def row(self) -> dict[str, float]:
        sizes, recalls = self.sizes[0], self.right[0] / self.sizes[0]
        return {
            "reviews": int(sizes.sum()),
            "films": self.films,
            "positive": sizes[1] / sizes.sum(),
            "baseline": sizes.max() / sizes.sum(),
            "recall_negative": recalls[0],
            "recall_positive": recalls[1],
        } | _with_intervals(self.measures)

    def minus(self, other: "Score") -> dict[str, float]:
        n = min(len(self.sizes), len(other.sizes))
        return _with_intervals({k: v[:n] - other.measures[k][:n] for k, v in self.measures.items()})


def _with_intervals(measures: dict[str, np.ndarray]) -> dict[str, float]:
    """Each array holds the observed value, then the resampled ones."""
    row = {}
    for name, values in measures.items():
        row[name] = values[0]
        row[f"{name}_low"], row[f"{name}_high"] = percentile_interval(values[1:])
    return row
