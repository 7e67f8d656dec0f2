"""Why does a classifier do worse on later reviews? The controls behind lab 06."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from foldlab import data
from foldlab.data.dated import DatedReviews, Findings
from foldlab.errors import FoldlabError
from foldlab.reference import NaiveBayes, drift, random_folds
from foldlab.reference.groups import (
    group_folds,
    group_totals,
    percentile_interval,
    resampled_totals,
)

Period = tuple[int, int]
_FOLDS = 10
_ROUNDS = 2000
_ALPHA = 0.05
_WORDS_SHOWN = 6
_LEAST_FILMS = 10  # with a positive review, and with a negative one


def measure(
    reviews: DatedReviews,
    make_model: Callable[[], Any] = NaiveBayes,
    old: Period = (2000, 2004),
    new: Period = (2015, 2016),
) -> Findings:
    """Compare two periods. `make_model` gives the system to train on the bundled reviews.

    The controls that train on the dated reviews themselves always use plain Naive Bayes.
    """
    if not old[0] <= old[1] < new[0] <= new[1]:
        raise FoldlabError(f"The old period, {_name(old)}, must end before the new, {_name(new)}.")
    early, late = _period(reviews, old), _period(reviews, new)
    unseen = late.take(~np.isin(late.films, early.films))
    if not _enough(unseen):
        raise FoldlabError(
            f"Too few films of {_name(new)} are absent from {_name(old)} to tell time from "
            'leakage. To ignore the films, read the file with film="" (--film "").'
        )
    frozen = NaiveBayes().fit(early.counts, early.labels)
    scored = {
        **_bundled_system(make_model, early, late),
        **_cross_validated(early),
        "new": _Score(late.labels, frozen.predict(late.counts), late.films, seed=2),
        "new, unseen films": _Score(
            unseen.labels, frozen.predict(unseen.counts), unseen.films, seed=3
        ),
    }
    gaps = {
        "source": scored["validation"].minus(scored["bundled on old"]),
        "time, bundled": scored["bundled on old"].minus(scored["bundled on new"]),
        "film leakage": scored["random folds"].minus(scored["folds by film"]),
        "time": scored["folds by film"].minus(scored["new, unseen films"]),
    }
    years, gaps["retraining"] = _by_year(reviews, frozen, old)
    search, words = _search_words(early, late)
    scores = {name: score.row() for name, score in scored.items()}
    return Findings(
        source=reviews.source,
        old=_name(old),
        new=_name(new),
        scores=pd.DataFrame.from_dict(scores, "index"),
        gaps=pd.DataFrame.from_dict(gaps, "index"),
        years=years,
        search=search,
        words=words,
    )


class _Score:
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

    def minus(self, other: "_Score") -> dict[str, float]:
        n = min(len(self.sizes), len(other.sizes))
        return _with_intervals({k: v[:n] - other.measures[k][:n] for k, v in self.measures.items()})


def _with_intervals(measures: dict[str, np.ndarray]) -> dict[str, float]:
    """Each array holds the observed value, then the resampled ones."""
    row = {}
    for name, values in measures.items():
        row[name] = values[0]
        row[f"{name}_low"], row[f"{name}_high"] = percentile_interval(values[1:])
    return row


def _name(period: Period) -> str:
    return str(period[0]) if period[0] == period[1] else f"{period[0]}–{period[1]}"


def _enough(reviews: DatedReviews) -> bool:
    films = (np.unique(reviews.films[reviews.labels == label]) for label in (0, 1))
    return min(map(len, films)) >= _LEAST_FILMS


def _period(reviews: DatedReviews, period: Period) -> DatedReviews:
    within = reviews.between(*period)
    if not _enough(within):
        raise FoldlabError(
            f"{_name(period)} has {len(within):,} reviews, and needs positive and negative ones of "
            f"at least {_LEAST_FILMS} films each. The reviews run from {reviews.years.min()} to "
            f"{reviews.years.max()}: choose the periods with old and new (--old, --new)."
        )
    return within


def _bundled_system(
    make_model: Callable[[], Any], early: DatedReviews, late: DatedReviews
) -> dict[str, _Score]:
    training, validation = data.training(), data.validation()
    system = make_model().fit(training.counts, training.labels)
    unknown_films = np.arange(len(validation))
    scored = {
        "validation": _Score(
            validation.labels, system.predict(validation.counts), unknown_films, seed=0
        )
    }
    for seed, (name, part) in enumerate({"old": early, "new": late}.items(), start=1):
        predictions = system.predict(data.count_words(part.texts))
        scored[f"bundled on {name}"] = _Score(part.labels, predictions, part.films, seed)
    return scored


def _cross_validated(early: DatedReviews) -> dict[str, _Score]:
    rng = np.random.default_rng(0)
    ways = {
        "random folds": random_folds(len(early), _FOLDS, rng),
        "folds by film": group_folds(early.films, _FOLDS, rng),
    }
    predict = NaiveBayes().predict_out_of_fold
    return {
        name: _Score(early.labels, predict(early.counts, early.labels, folds), early.films, seed=1)
        for name, folds in ways.items()
    }


def _by_year(
    reviews: DatedReviews, frozen: NaiveBayes, old: Period
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Each later year's new films: the frozen model, and the gain from a retrained one."""
    years = reviews.years
    rows, pooled = {}, []
    for train, test in drift.rolling_origin(years, old[1] + 1, window=old[1] - old[0] + 1):
        year = int(years[test[0]])
        part = reviews.take(test[~np.isin(reviews.films[test], reviews.films[years < year])])
        if not (_enough(part) and len(np.unique(reviews.labels[train])) == 2):
            continue
        retrained = NaiveBayes().fit(reviews.counts[train], reviews.labels[train])
        stale, fresh = frozen.predict(part.counts), retrained.predict(part.counts)
        rows[year] = _Score(part.labels, stale, part.films, seed=year).row()
        rows[year]["retrained"] = float(np.mean(fresh == part.labels))
        pooled.append([part.labels, stale, fresh, part.films])
    if not rows:
        return pd.DataFrame(), {"accuracy": np.nan}
    truth, stale, fresh, films = np.hstack(pooled)
    gain = _Score(truth, fresh, films, seed=4).minus(_Score(truth, stale, films, seed=4))
    return pd.DataFrame.from_dict(rows, "index"), gain


def _search_words(early: DatedReviews, late: DatedReviews) -> tuple[pd.DataFrame, pd.DataFrame]:
    """How many words pass each hurdle, and the few that flipped with the smallest p-values."""
    tried = drift.common_words(early.counts, late.counts)
    (old, old_variance), (new, new_variance) = (
        drift.word_polarity(part.counts[:, tried], part.labels) for part in (early, late)
    )
    # From a word in few films the jackknife can come out too small, so it may only add doubt.
    old_by_film = np.maximum(old_variance, _film_variance(early, tried))
    new_by_film = np.maximum(new_variance, _film_variance(late, tried))
    p = drift.change_p_values(old, old_variance, new, new_variance)
    p_by_film = drift.change_p_values(old, old_by_film, new, new_by_film)
    flipped = old * new < 0
    hurdles = {
        "tried": len(tried),
        "changed sign": flipped.sum(),
        "significant alone": np.sum(flipped & (p < _ALPHA)),
        "after correction": len(drift.polarity_flips(old, old_variance, new, new_variance, _ALPHA)),
        "counting films": len(drift.polarity_flips(old, old_by_film, new, new_by_film, _ALPHA)),
    }
    words = {
        str(early.vocabulary[tried[i]]): {
            **_mentions(early, tried[i], "old"),
            **_mentions(late, tried[i], "new"),
            "p_corrected": min(1.0, p[i] * len(tried)),
            "p_by_film": min(1.0, p_by_film[i] * len(tried)),
        }
        for i in sorted(np.flatnonzero(flipped), key=p.__getitem__)[:_WORDS_SHOWN]
    }
    return pd.DataFrame({"words": hurdles}), pd.DataFrame.from_dict(words, "index")


def _film_variance(part: DatedReviews, columns: np.ndarray) -> np.ndarray:
    """In blocks of words, since the work space is films by words."""
    blocks = np.array_split(columns, 1 + len(columns) * len(np.unique(part.films)) // 1_000_000)
    return np.concatenate(
        [drift.jackknife_variance(part.counts[:, b], part.labels, part.films) for b in blocks]
    )


def _mentions(part: DatedReviews, column: int, period: str) -> dict[str, int]:
    """Reviews that have the word: of each class, and of the film that has most of them."""
    has = part.counts[:, [column]].toarray().ravel() > 0
    classes = np.column_stack([part.labels[has] == 1, part.labels[has] == 0])
    by_film = group_totals(classes, part.films[has]).astype(int)
    names = ("positive", "negative", "top_positive", "top_negative")
    counts = [*by_film.sum(axis=0), *by_film[by_film.sum(axis=1).argmax()]]
    return {f"{period}_{name}": int(count) for name, count in zip(names, counts, strict=True)}
