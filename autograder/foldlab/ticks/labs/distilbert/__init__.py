"""The ticks of lab 08."""

from foldlab.ticks.labs.distilbert.audit import ERROR_BAR, LINKED_GROUPS, LOOKUP_PREDICT, SEEN_SHARE
from foldlab.ticks.labs.distilbert.findings import PROMPT_AUDIT, REFEREE_DECISIONS
from foldlab.ticks.labs.distilbert.padding import MEAN_POOL, PAD_BATCH

TICKS = (
    PAD_BATCH,
    MEAN_POOL,
    ERROR_BAR,
    LOOKUP_PREDICT,
    SEEN_SHARE,
    PROMPT_AUDIT,
    REFEREE_DECISIONS,
    LINKED_GROUPS,
)
