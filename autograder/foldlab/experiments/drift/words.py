"""The search for words whose polarity flipped between two periods."""

import numpy as np
import pandas as pd

from foldlab.data.dated import DatedReviews
from foldlab.reference import NaiveBayes, drift
from foldlab.reference.groups import group_totals

_ALPHA = 0.05
_WORDS_SHOWN = 6


def search_words(early: DatedReviews, late: DatedReviews) -> tuple[pd.DataFrame, pd.DataFrame]:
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
            **_damage(early, late, tried[i]),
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


def _damage(early: DatedReviews, late: DatedReviews, column: int) -> dict[str, int]:
    """Of the later reviews with the word, how many an old model misjudges: with it, and without."""
    rows = late.counts[:, [column]].nonzero()[0]
    every = np.arange(len(early.vocabulary))
    errors = {}
    for name, known in (("errors", every), ("errors_without", np.delete(every, column))):
        model = NaiveBayes().fit(early.counts[:, known], early.labels)
        errors[name] = int(np.sum(model.predict(late.counts[rows][:, known]) != late.labels[rows]))
    return errors
