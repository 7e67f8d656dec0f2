"""The labs in order, and their ticks. A lab's module is imported when it is first needed."""

from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from foldlab.errors import FoldlabError
from foldlab.ticks.tick import Tick

LABS: tuple[str, ...] = (
    "01_data_splitting",
    "02_kfold",
    "03_stratified",
    "04_significance",
    "05_overtraining",
    "06_wayne_rooney",
    "07_model_selection",
    "08_distilbert",
)


def lab_named(name: str) -> str:
    """The lab that a user means by `02_kfold`, `02_kfold.ipynb`, `kfold`, `02` or `2`."""
    wanted = Path(name).name.lower().removesuffix(".ipynb")
    for lab in LABS:
        if wanted in (lab, lab[3:]) or wanted.zfill(2) == lab[:2]:
            return lab
    raise FoldlabError(f"There is no lab called {name!r}. The labs are {', '.join(LABS)}.")


def ticks_of(lab: str) -> tuple[Tick, ...]:
    """A lab's ticks, in the order of its notebook."""
    return tuple(import_module(f"foldlab.ticks.labs.{lab_named(lab)[3:]}").TICKS)


def find(name: str) -> Tick:
    """The tick of the exercise called `name`."""
    known = []
    for lab in LABS:
        for tick in ticks_of(lab):
            if tick.name == name:
                return tick
            known.append(tick.name)
    similar = get_close_matches(str(name), known, n=1)
    advice = f"Did you mean {similar[0]!r}?" if similar else "Give its name, in quotes."
    raise FoldlabError(f"There is no exercise called {name!r}. {advice}")
