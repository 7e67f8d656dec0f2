"""What a tick is: cases, a way to observe an answer on them, and a judge of what was seen."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Kind = Literal["function", "result", "interpretation"]


@dataclass(frozen=True)
class Rng:
    """Stands for a generator among a case's arguments: each call gets a fresh one."""

    seed: int

    def __repr__(self) -> str:
        return f"np.random.default_rng({self.seed})"


class Case:
    """One input. Arguments are passed by position, in the order given here.

    `facts` is whatever else the probe or the judge needs; the answer is not called with it.
    """

    def __init__(self, facts: dict[str, Any] | None = None, **args: Any) -> None:
        self.args = args
        self.facts = facts or {}
        self.secret = False


@dataclass(frozen=True)
class Trial:
    """A case, and the plain data that the answer gave on it. That may have any type or shape."""

    case: Case
    got: Any


@dataclass(frozen=True)
class Mistake:
    """A short name and a sentence or two. The text never quotes a case, so anyone may see it."""

    name: str
    explanation: str


class Wrong(Exception):
    """Raised by a judge. `evidence` completes a sentence that starts with the failing call."""

    def __init__(
        self, mistake: Mistake, evidence: str = "", *, case: Case | None = None, picture: str = ""
    ) -> None:
        super().__init__(mistake.name)
        self.mistake = mistake
        self.evidence = evidence
        self.case = case
        self.picture = picture


Call = Callable[..., Any]
Judge = Callable[[Sequence[Trial]], None]


def call_once(call: Call, case: Case) -> Any:
    """The usual probe: what the answer returns."""
    return call()


def each(judge_one: Callable[[Case, Any], object]) -> Judge:
    """Make a judge that takes the trials one at a time, smallest first."""

    def judge(trials: Sequence[Trial]) -> None:
        for trial in trials:
            try:
                judge_one(trial.case, trial.got)
            except Wrong as wrong:
                wrong.case = wrong.case or trial.case
                raise

    return judge


def in_turn(*judges: Judge) -> Judge:
    """Make a judge that reports the first complaint of any of `judges`."""

    def judge(trials: Sequence[Trial]) -> None:
        for one in judges:
            one(trials)

    return judge


@dataclass(frozen=True, kw_only=True)
class Tick:
    """One exercise's check. docs/authoring.md explains each field."""

    name: str
    hints: Sequence[str]
    takeaway: str
    ask: str = ""
    judge: Judge
    kind: Kind = "function"
    starred: bool = False
    examples: Callable[[], Iterable[Case]] = lambda: [Case()]
    cases: Callable[[np.random.Generator], Iterable[Case]] = lambda rng: []
    probe: Callable[[Call, Case], Any] = call_once
    on_error: Callable[[Case, str], Mistake | None] = lambda case, error: None
    shortcuts: Sequence[str] = ()
    question: Callable[[], str] | None = None

    @property
    def points(self) -> int:
        """The exercise's nbgrader points. Starred exercises are optional and carry none."""
        return 0 if self.starred else 1


def cases_for(tick: Tick, seed: int) -> list[Case]:
    """The tick's fixed examples, then its random cases, which are marked as secret."""
    drawn = list(tick.cases(np.random.default_rng([seed, *tick.name.encode()])))
    for case in drawn:
        case.secret = True
    return [*tick.examples(), *drawn]
