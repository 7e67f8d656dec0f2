"""Lab 01: data splitting."""

from foldlab.ticks.labs.data_splitting.conclusions import SPLIT_JUDGEMENT, SPLIT_RESULT
from foldlab.ticks.labs.data_splitting.intervals import INTERVAL_COVERAGE, WILSON_INTERVAL
from foldlab.ticks.labs.data_splitting.naive_bayes import NAIVE_BAYES_FIT, NAIVE_BAYES_PREDICT
from foldlab.ticks.labs.data_splitting.splitting import CHOOSE_VOCABULARY, SPLIT_INDICES

TICKS = (
    SPLIT_INDICES,
    CHOOSE_VOCABULARY,
    NAIVE_BAYES_FIT,
    NAIVE_BAYES_PREDICT,
    WILSON_INTERVAL,
    SPLIT_RESULT,
    SPLIT_JUDGEMENT,
    INTERVAL_COVERAGE,
)
