"""Lab 07's study: how often does each validation method choose the best of 36 networks?"""

from foldlab.experiments.model_selection.protocol import replicate
from foldlab.experiments.model_selection.summary import summarise

__all__ = ["replicate", "summarise"]
