"""Two periods compared, with one control for each thing besides time that differs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldlab import data
from foldlab.data.dated import DatedReviews, Findings
from foldlab.data.dated.findings import Setting, row_name
from foldlab.errors import FoldlabError
from foldlab.experiments.drift.score import Score
from foldlab.experiments.drift.words import search_words
from foldlab.reference import NaiveBayes, drift, random_folds, stratified_folds
from foldlab.reference.groups import group_folds
from foldlab.reference.tuning import CANDIDATES

Period = tuple[int, int]
_FOLDS = 10
_LEAST_FILMS = 10  # with a positive review, and with a negative one


def measure(
    reviews: DatedReviews,
    settings: Sequence[Setting] = CANDIDATES[:1],
    old: Period = (2000, 2004),
    new: Period = (2015, 2016),
) -> Findings:
    """Compare two periods. Each (alpha, presence) is a Naive Bayes to train on the bundled reviews.

    The controls that train on the dated reviews themselves always use plain Naive Bayes.
    """
    if not old[0] <= old[1] < new[0] <= new[1]:
        raise FoldlabError(
            f"The periods {_name(old)} and {_name(new)} must each run forwards, "
            "and the old must end before the new begins."
        )
    early, late = _period(reviews, old), _period(reviews, new)
    unseen = late.take(~np.isin(late.films, early.films))
    if not _enough(unseen):
        raise FoldlabError(
            f"Too few films of {_name(new)} are absent from {_name(old)} to tell time from "
            'leakage. To ignore the films, read the file with film="" (--film "").'
        )
    scores, gaps = _bundled_systems(settings, early, late)
    frozen = NaiveBayes().fit(early.counts, early.labels)
    scores |= _cross_validated(early)
    for name, part, seed in (("new", late, 2), ("new, unseen films", unseen, 3)):
        scores[name] = Score(part.labels, frozen.predict(part.counts), part.films, seed)
    gaps["film leakage"] = scores["random folds"].minus(scores["folds by film"])
    gaps["time"] = scores["folds by film"].minus(scores["new, unseen films"])
    years, gains = _by_year(reviews, frozen, old)
    search, words = search_words(early, late)
    return Findings(
        source=reviews.source,
        old=_name(old),
        new=_name(new),
        scores=pd.DataFrame.from_dict({k: score.row() for k, score in scores.items()}, "index"),
        gaps=pd.DataFrame.from_dict(gaps | gains, "index"),
        years=years,
        search=search,
        words=words,
    )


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


def _bundled_systems(
    settings: Sequence[Setting], early: DatedReviews, late: DatedReviews
) -> tuple[dict[str, Score], dict[str, dict[str, float]]]:
    """Scores at home and away, and the gaps between them. The bundled reviews name no films."""
    training, validation, both = data.training(), data.validation(), data.development()
    folds = stratified_folds(both.labels, _FOLDS, np.random.default_rng(0))
    early_counts, late_counts = data.count_words(early.texts), data.count_words(late.texts)
    scores: dict[str, Score] = {}
    gaps = {}
    for setting in settings:
        model = NaiveBayes(*setting)
        held_out = model.fit(training.counts, training.labels).predict(validation.counts)
        out_of_fold = model.predict_out_of_fold(both.counts, both.labels, folds)
        model.fit(both.counts, both.labels)
        rows = {
            "validation": Score(validation.labels, held_out, np.arange(len(validation)), seed=0),
            "cross-validation": Score(both.labels, out_of_fold, np.arange(len(both)), seed=0),
            "bundled on old": Score(early.labels, model.predict(early_counts), early.films, seed=1),
            "bundled on new": Score(late.labels, model.predict(late_counts), late.films, seed=2),
        }
        scores |= {row_name(name, setting): score for name, score in rows.items()}
        _, home, away, later = rows.values()
        gaps[row_name("source", setting)] = home.minus(away)
        gaps[row_name("time, bundled", setting)] = away.minus(later)
    return scores, gaps


def _cross_validated(early: DatedReviews) -> dict[str, Score]:
    rng = np.random.default_rng(0)
    ways = {
        "random folds": random_folds(len(early), _FOLDS, rng),
        "folds by film": group_folds(early.films, _FOLDS, rng),
    }
    predict = NaiveBayes().predict_out_of_fold
    return {
        name: Score(early.labels, predict(early.counts, early.labels, folds), early.films, seed=1)
        for name, folds in ways.items()
    }


def _by_year(
    reviews: DatedReviews, frozen: NaiveBayes, old: Period
) -> tuple[pd.DataFrame, dict[str, dict[str, float]]]:
    """Each later year's new films: the frozen model, and the gains from retraining every year."""
    years = reviews.years
    rows, pooled = {}, []
    for recent, test in drift.rolling_origin(years, old[1] + 1, window=old[1] - old[0] + 1):
        year = int(years[test[0]])
        part = reviews.take(test[~np.isin(reviews.films[test], reviews.films[years < year])])
        if not (_enough(part) and len(np.unique(reviews.labels[recent])) == 2):
            continue
        retrained = (
            NaiveBayes().fit(reviews.counts[train], reviews.labels[train])
            for train in (recent, np.flatnonzero((years >= old[0]) & (years < year)))
        )
        predictions = [model.predict(part.counts) for model in (frozen, *retrained)]
        rows[year] = Score(part.labels, predictions[0], part.films, seed=year).row()
        pooled.append([part.labels, part.films, *predictions])
    if not rows:
        return pd.DataFrame(), {}
    truth, films, *systems = np.hstack(pooled)
    stale, on_recent, on_all = (Score(truth, each, films, seed=4) for each in systems)
    return pd.DataFrame.from_dict(rows, "index"), {
        "retraining on recent years": on_recent.minus(stale),
        "retraining on all years": on_all.minus(stale),
    }
