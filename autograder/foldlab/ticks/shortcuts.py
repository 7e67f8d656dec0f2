"""Notices when an answer hands its work to the library call that the exercise asks it to build.

Calls are watched as they happen, so an alias is seen and a student's own function of the same
name is not accused.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType

REFERENCE = "foldlab.reference"


@contextmanager
def watching_for(shortcuts: Sequence[str], used: list[str]) -> Iterator[None]:
    """Append to `used` each of `shortcuts` (`package.name`) that the caller's callee runs."""
    wanted = {(name.split(".")[0], name.split(".")[-1]): name for name in shortcuts}

    def on_event(frame: FrameType, event: str, _: object) -> None:
        if event != "call" or used:
            return
        module, name = _module(frame), frame.f_code.co_qualname.split(".")[0]
        shortcut = wanted.get((module.split(".")[0], name))
        if module.startswith(REFERENCE):
            shortcut = f"{REFERENCE}.{name}"
        if shortcut and _on_behalf_of_answer(frame):
            used.append(shortcut)

    previous = sys.getprofile()
    if previous is not None:  # A profiler owns the hook, and could not be put back.
        yield
        return
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(None)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", ""))


def _on_behalf_of_answer(called: FrameType) -> bool:
    """False for what a tick's own spy or probe calls, and for a module that is being imported."""
    frame: FrameType | None = called
    while frame is not None and not _module(frame).startswith("foldlab.ticks"):
        if frame.f_code.co_name == "<module>":
            return False
        frame = frame.f_back
    return frame is not None and _module(frame) == "foldlab.ticks.observation"
