"""A student's working folder: its notebooks, and the progress made in them."""

from foldlab.workspace.progress import record_verdicts

__all__ = ["record_verdicts"]
