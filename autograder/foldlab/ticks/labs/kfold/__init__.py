"""Lab 02: K-fold cross-validation."""

from foldlab.ticks.labs.kfold.conclusions import FOLD_VARIANCE, KFOLD_JUDGEMENT, KFOLD_RESULT
from foldlab.ticks.labs.kfold.folds import RANDOM_FOLDS, REPEATED_CROSS_VALIDATE
from foldlab.ticks.labs.kfold.loop import CROSS_VALIDATE, LEAVE_ONE_OUT

TICKS = (
    RANDOM_FOLDS,
    CROSS_VALIDATE,
    FOLD_VARIANCE,
    KFOLD_RESULT,
    REPEATED_CROSS_VALIDATE,
    KFOLD_JUDGEMENT,
    LEAVE_ONE_OUT,
)
