"""Reviews with a date and a film: downloaded, a user's own, or simulated."""

from foldlab.data.dated.findings import Findings, recorded_findings
from foldlab.data.dated.own import read_reviews
from foldlab.data.dated.planted import no_drift, planted_drift
from foldlab.data.dated.reviews import DatedReviews
from foldlab.data.dated.tomatoes import rotten_tomatoes

__all__ = [
    "DatedReviews",
    "Findings",
    "no_drift",
    "planted_drift",
    "read_reviews",
    "recorded_findings",
    "rotten_tomatoes",
]
