"""The kit's data. Labels are integer arrays: 1 for a positive review, 0 for a negative one."""

from foldlab.data.corpus import Reviews, count_words, development, training, validation, vocabulary
from foldlab.data.opinion_words import lexicon, polarity

__all__ = [
    "Reviews",
    "count_words",
    "development",
    "lexicon",
    "polarity",
    "training",
    "validation",
    "vocabulary",
]
