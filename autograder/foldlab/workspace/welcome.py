"""The page that `foldlab start` opens in front of the next lab."""

import json
from pathlib import Path

from foldlab.files import write_atomically
from foldlab.resources import LABS_DIR
from foldlab.workspace.progress import STATE_DIR, LabProgress, next_lab, progress

WELCOME = "Welcome.md"
_PAGE = """\
# Welcome to foldlab

Is your model really any good? These labs teach you how to tell. Each takes 60 to 90 minutes.

**Next step:** {next_step}

{labs}

## How it works

- Run a cell with **Shift+Enter**. Fill in each `# YOUR CODE HERE`, then run the check under it.
- A check that fails names your mistake. Try again as often as you like.
- `foldlab.hint("exercise_name")` gives a hint, and another each time you ask.
- Pass every check but the starred one, and the lab's tick is yours.
- Studying alone? After a pass, compare with the model answer, in the repository's `solutions/`.

This list dates from when you last started. For your progress now, run `!foldlab status` in a cell.
"""


def write_welcome(folder: Path) -> None:
    """Bring the page up to date, unless the student has written on it."""
    page, ours = folder / WELCOME, folder / STATE_DIR / WELCOME
    if page.exists() and not (ours.exists() and ours.read_bytes() == page.read_bytes()):
        return
    labs = progress(folder)
    upcoming = next_lab(labs)
    step = (
        f"open [{_title(upcoming.lab)}]({upcoming.lab}.ipynb) and work down to "
        f"`{upcoming.remaining[0]}`."
        if upcoming
        else "you have every tick. Try the starred exercises."
    )
    lines = (f"{number}. {_line(lab)}" for number, lab in enumerate(labs, 1))
    text = _PAGE.format(next_step=step, labs="\n".join(lines))
    write_atomically(page, text)
    write_atomically(ours, text)


def _line(lab: LabProgress) -> str:
    state = f"{lab.passed} of {len(lab.required)}" if lab.remaining else "✓"
    return f"[{_title(lab.lab)}]({lab.lab}.ipynb) ({state})"


def _title(lab: str) -> str:
    """The notebook's first heading, which reads "# Lab 2: Title", without its number."""
    heading = json.loads((LABS_DIR / f"{lab}.ipynb").read_bytes())["cells"][0]["source"][0]
    return str(heading.split(": ", 1)[-1].strip("# \n"))
