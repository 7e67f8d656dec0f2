"""Runs an answer on its cases and records plain data. Nothing here decides right or wrong."""

import copy
import dis
import inspect
import io
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from foldlab.ticks.plain import MAX_VALUES, TooLarge, plain
from foldlab.ticks.shortcuts import watching_for
from foldlab.ticks.tick import Case, Rng, Tick
from foldlab.ticks.time_limit import OutOfTime, run_limited
from foldlab.ticks.verdict import NOT_ATTEMPTED

SECONDS = 5.0
_WATCHED_CASES = 2  # Watching for shortcuts slows an answer down, so only small cases are watched.
_SHOWN_CHARACTERS = 300
_LIBRARIES = (
    str(Path(__file__).parents[1]),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)
_EMPTY_BODY = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE", "POP_TOP"}

Observation = dict[str, Any]


class _Stop(BaseException):
    """Ends an observation early, for a reason that the judge will put into words."""

    def __init__(self, reason: str, detail: str = "") -> None:
        self.record = {"reason": reason, "detail": detail[:_SHOWN_CHARACTERS]}


class _Printed(io.StringIO):
    """Keeps the start of what an answer prints."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, _SHOWN_CHARACTERS - self.tell())])
        return len(text)


def observe(
    tick: Tick, answer: Any, cases: Sequence[Case], seconds: float = SECONDS
) -> Observation:
    """Try `answer` on each case, allowing it `seconds` of processor time for each.

    The result holds `values` and `printed`, one for each case tried, and `stopped`: None, or why
    the case after the last value gave none.
    """
    seen: Observation = {"values": [], "printed": [], "stopped": None}
    for index, case in enumerate(cases):
        printed = _Printed()
        try:
            with redirect_stdout(printed), redirect_stderr(_Printed()), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                seen["values"].append(_try(tick, answer, case, index < _WATCHED_CASES, seconds))
        except _Stop as stop:
            seen["stopped"] = stop.record
        seen["printed"].append(printed.getvalue())
        if seen["stopped"]:
            break
    return seen


def _try(tick: Tick, answer: Any, case: Case, watched: bool, seconds: float) -> Any:
    used: list[str] = []

    def work() -> Any:
        if _is_blank(answer):
            raise _Stop(NOT_ATTEMPTED)
        if tick.kind != "function":
            return plain(answer)
        with watching_for(tick.shortcuts, used) if watched else nullcontext():
            value = tick.probe(_caller(answer, case), case)
        if used:
            raise _Stop("shortcut", used[0])
        return plain(value)

    try:
        return run_limited(work, seconds)
    except (_Stop, KeyboardInterrupt):
        raise
    except NotImplementedError:
        raise _Stop(NOT_ATTEMPTED) from None
    except TooLarge:
        raise _Stop("too_large") from None
    except OutOfTime as error:
        stop = _Stop("timeout")
        stop.record["line"] = _students_line(error)
        raise stop from None
    except BaseException as error:
        stop = _Stop("shortcut", used[0]) if used else _Stop("exception", str(error))
        stop.record |= {"type": type(error).__name__, "line": _students_line(error)}
        raise stop from None


def _caller(answer: Any, case: Case) -> Callable[..., Any]:
    """The `call` that a probe gets. Its keywords replace arguments, and are not copied."""
    if not callable(answer):
        raise _Stop("not_a_function", type(answer).__name__)

    def call(**replacements: Any) -> Any:
        copies = {
            name: copy.deepcopy(value)
            for name, value in case.args.items()
            if name not in replacements
        }
        arguments = [
            np.random.default_rng(value.seed) if isinstance(value, Rng) else value
            for value in (case.args | copies | replacements).values()
        ]
        try:
            result = answer(*arguments)
        except TypeError:
            _check_signature(answer, list(case.args | replacements))
            raise
        if isinstance(result, Iterator):
            result = list(islice(result, MAX_VALUES + 1))
        if result is None:
            raise _Stop("returns_nothing")
        for name, value in copies.items():
            if _differs(value, case.args[name]):
                raise _Stop("changed_input", name)
        return result

    return call


def _check_signature(answer: Any, names: list[str]) -> None:
    try:
        inspect.signature(answer).bind(*names)
    except (TypeError, ValueError):
        raise _Stop("wrong_signature", ", ".join(names)) from None


def _differs(after: Any, before: Any) -> bool:
    if isinstance(before, np.ndarray):
        return not np.array_equal(after, before, equal_nan=before.dtype.kind == "f")
    if hasattr(before, "toarray"):
        return bool(after.shape != before.shape or (after != before).nnz)
    if isinstance(before, list | tuple):
        return len(after) != len(before) or any(map(_differs, after, before))
    if isinstance(before, dict):
        return after.keys() != before.keys() or any(_differs(after[k], before[k]) for k in before)
    if hasattr(before, "equals"):
        return not before.equals(after)
    return isinstance(before, int | float | str | set) and bool(after != before)


def _is_blank(answer: Any) -> bool:
    """True for the `...` of an unfilled answer, and for a function that is only a docstring."""
    if not inspect.isfunction(answer):
        return answer is ... or answer is None
    return all(
        step.opname in _EMPTY_BODY and (step.opname == "RESUME" or step.argval in (None, ...))
        for step in dis.get_instructions(answer)
    )


def _students_line(error: BaseException) -> str:
    """The innermost line of the traceback that is in neither a library nor the kit."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.line and not frame.filename.startswith(_LIBRARIES):
            return frame.line[:_SHOWN_CHARACTERS]
    return ""
