"""Why does a classifier do worse on later reviews? The controls behind lab 06."""

from foldlab.experiments.drift.committed import committed_setting
from foldlab.experiments.drift.study import measure

__all__ = ["committed_setting", "measure"]
