"""Can distilBERT tell GPT-2 from distilGPT-2? The replication behind lab 08."""

from foldlab.experiments.distilbert.study import replicate
from foldlab.experiments.distilbert.summary import summarise

__all__ = ["replicate", "summarise"]
