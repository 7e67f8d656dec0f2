"""From a lab's one source in `solutions/` to its solved and its student notebook."""

from foldlab.authoring.release import CODE_STUB, build, student_notebook
from foldlab.authoring.source import source_notebook

__all__ = ["CODE_STUB", "build", "source_notebook", "student_notebook"]
