"""Generated example answers, right and wrong. The modules in tests/answers/ register them here."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from foldlab.ticks import find, ticks_of

_registered = []


@dataclass(frozen=True)
class Example:
    exercise: str
    mistake: str | None
    definition: Any

    @property
    def answer(self):
        """A function tick's answer is the definition itself; for others, what that returns."""
        return self.definition if find(self.exercise).kind == "function" else self.definition()

    def __str__(self):
        return f"{self.exercise}-{self.definition.__name__}"


def wrong(exercise, mistake):
    """Register an answer that must fail, on every seed, with the name `mistake`."""

    def register(definition):
        _registered.append(Example(exercise, mistake, definition))
        return definition

    return register


def right(exercise):
    """Register an answer that must pass on every seed."""
    return wrong(exercise, None)


@cache
def examples_of(lab):
    import_module(f"answers.{lab[3:]}")
    names = {tick.name for tick in ticks_of(lab)}
    return [example for example in _registered if example.exercise in names]
