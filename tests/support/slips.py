"""Registers a family of example answers that differ by one slip each."""

from support.examples import wrong


def variants(exercise, build, *slips):
    """Register `build(slip)` as a wrong answer named `slip`, and `build(None)` as a right one."""
    for slip in (None, *slips):
        answer = build(slip)
        answer.__name__ = slip or "without_a_slip"
        wrong(exercise, slip)(answer)
