"""Lab 5: overtraining."""

from foldlab.ticks.labs.overtraining.climbing import HAND_TUNED_RULES, KEEP_IF_BETTER
from foldlab.ticks.labs.overtraining.committing import OVERTRAINING_RESULT
from foldlab.ticks.labs.overtraining.judging import OVERTRAINING_JUDGEMENT
from foldlab.ticks.labs.overtraining.nesting import NESTED_CROSS_VALIDATE
from foldlab.ticks.labs.overtraining.rationing import LADDER, THRESHOLDOUT
from foldlab.ticks.labs.overtraining.selecting import SELECT_INSIDE_FOLDS
from foldlab.ticks.labs.overtraining.words import CHARACTERISTIC_WORDS, SUSPECT_WORDS

TICKS = (
    HAND_TUNED_RULES,
    KEEP_IF_BETTER,
    CHARACTERISTIC_WORDS,
    SUSPECT_WORDS,
    SELECT_INSIDE_FOLDS,
    NESTED_CROSS_VALIDATE,
    LADDER,
    OVERTRAINING_JUDGEMENT,
    OVERTRAINING_RESULT,
    THRESHOLDOUT,
)
