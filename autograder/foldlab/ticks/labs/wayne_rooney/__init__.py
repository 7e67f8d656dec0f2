"""Lab 6: the Wayne Rooney test."""

from foldlab.ticks.labs.wayne_rooney.findings import DRIFT_JUDGEMENT, DRIFT_RESULT
from foldlab.ticks.labs.wayne_rooney.gap import GAP_INTERVAL
from foldlab.ticks.labs.wayne_rooney.splits import FILM_FOLDS, ROLLING_ORIGIN, TEMPORAL_SPLIT
from foldlab.ticks.labs.wayne_rooney.words import JACKKNIFE_VARIANCE, POLARITY_FLIPS

TICKS = (
    TEMPORAL_SPLIT,
    FILM_FOLDS,
    GAP_INTERVAL,
    DRIFT_RESULT,
    ROLLING_ORIGIN,
    POLARITY_FLIPS,
    DRIFT_JUDGEMENT,
    JACKKNIFE_VARIANCE,
)
