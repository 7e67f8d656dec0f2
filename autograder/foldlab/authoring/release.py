"""A solved notebook becomes the student's, by the steps that nbgrader's own release takes."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions, ComputeChecksums, LockCells

from foldlab.authoring.source import source_notebook
from foldlab.files import write_atomically
from foldlab.resources import LABS_DIR

# nbgrader's stub raises, which would greet a student with a traceback. The check says it better.
CODE_STUB = "# YOUR CODE HERE"


def student_notebook(lab: str) -> NotebookNode:
    notebook = source_notebook(lab)
    for step in (LockCells(), ClearSolutions(code_stub={"python": CODE_STUB}), ComputeChecksums()):
        notebook, _ = step.preprocess(notebook, {})
    return notebook


def build(labs: list[str], *, check: bool = False, out: Path = LABS_DIR) -> list[Path]:
    """Bring student notebooks up to date, or with `check` only look. Returns the stale ones."""
    stale = []
    for lab in labs:
        path = out / f"{lab}.ipynb"
        content = (nbformat.writes(student_notebook(lab)) + "\n").encode()
        if not path.exists() or path.read_bytes() != content:
            stale.append(path)
            if not check:
                write_atomically(path, content)
    return stale
