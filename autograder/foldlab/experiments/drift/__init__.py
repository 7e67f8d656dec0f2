"""Why does a classifier do worse on later reviews? The controls behind lab 06."""

from foldlab.experiments.drift.study import SETTINGS, measure

__all__ = ["SETTINGS", "measure"]
