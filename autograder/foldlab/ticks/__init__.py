"""Checks of a student's work, in three parts: `cases_for`, `observe` and `judge`."""

from typing import Any

from foldlab.ticks.judgement import judge
from foldlab.ticks.observation import observe
from foldlab.ticks.registry import LABS, find, lab_named, ticks_of
from foldlab.ticks.tick import Case, Tick, cases_for
from foldlab.ticks.verdict import NOT_ATTEMPTED, Verdict

__all__ = [
    "LABS",
    "NOT_ATTEMPTED",
    "Case",
    "Tick",
    "Verdict",
    "assess",
    "cases_for",
    "find",
    "judge",
    "lab_named",
    "observe",
    "preload",
    "ticks_of",
]


def assess(name: str, answer: Any, seed: int = 0) -> Verdict:
    """The verdict on `answer` to the exercise `name`. A wrong answer does not raise."""
    tick = find(name)
    cases = cases_for(tick, seed)
    return judge(tick, cases, observe(tick, answer, cases))


def preload() -> None:
    """Import every lab's ticks and read the bundled reviews, ahead of forking."""
    from foldlab.data import development, polarity  # slow, and most commands do without it

    for lab in LABS:
        ticks_of(lab)
    development()
    polarity()
