"""The reference implementation: what ticks compare with, and what later labs build on."""

from foldlab.reference.classifiers import NaiveBayes, lexicon_predict
from foldlab.reference.scores import accuracy, fold_variance, wilson_interval
from foldlab.reference.splits import random_folds, stratified_folds, training_rows

__all__ = [
    "NaiveBayes",
    "accuracy",
    "fold_variance",
    "lexicon_predict",
    "random_folds",
    "stratified_folds",
    "training_rows",
    "wilson_interval",
]
