"""Finds the system that a student committed to in lab 5, so that lab 6 costs no second look."""

from foldlab import data
from foldlab.data import sealed
from foldlab.data.dated.findings import Setting
from foldlab.reference import NaiveBayes
from foldlab.reference.tuning import CANDIDATES

_USUAL_WINNER = (3, True)


def committed_setting() -> Setting:
    """The first of lab 5's candidates to have met the sealed reviews, or else the usual winner."""
    reviews = data.development()
    looks = {
        number: setting
        for setting in CANDIDATES
        if (number := sealed.look_number(NaiveBayes(*setting).fit(reviews.counts, reviews.labels)))
    }
    return looks[min(looks)] if looks else _USUAL_WINNER
