"""Lab 03: stratified folds, and scores for a rare class."""

from foldlab.ticks.labs.stratified.baseline import MAJORITY_BASELINE
from foldlab.ticks.labs.stratified.f1 import F1_OVER_FOLDS, F1_SCORE, PRECISION_RECALL
from foldlab.ticks.labs.stratified.folds import STRATIFIED_FOLDS
from foldlab.ticks.labs.stratified.judgement import STRATIFIED_JUDGEMENT
from foldlab.ticks.labs.stratified.results import IMBALANCED_RESULT, STRATIFIED_RESULT
from foldlab.ticks.labs.stratified.threshold import BEST_THRESHOLD

TICKS = (
    STRATIFIED_FOLDS,
    STRATIFIED_RESULT,
    MAJORITY_BASELINE,
    PRECISION_RECALL,
    F1_SCORE,
    F1_OVER_FOLDS,
    IMBALANCED_RESULT,
    STRATIFIED_JUDGEMENT,
    BEST_THRESHOLD,
)
