"""Hu and Liu's opinion lexicon."""

from functools import cache

import numpy as np

from foldlab.data.corpus import vocabulary
from foldlab.resources import DATASETS_DIR

LEXICON_FILE = DATASETS_DIR / "opinion_lexicon" / "lexicon.tsv"


def lexicon() -> dict[str, int]:
    """Each opinion word, with +1 if it is positive and -1 if it is negative."""
    rows = (line.split("\t") for line in LEXICON_FILE.read_text("utf-8").splitlines()[1:])
    return {word: int(sign) for word, sign in rows}


def polarity() -> np.ndarray:
    """+1, -1 or 0 for each word of `vocabulary()`, so that `counts @ polarity()` scores reviews."""
    return _polarity().copy()


@cache
def _polarity() -> np.ndarray:
    signs = lexicon()
    return np.array([signs.get(word, 0) for word in vocabulary()])
