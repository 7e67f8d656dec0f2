"""The model answers, run from their lab's source with its set-up cells and without its demos."""

from functools import cache

from foldlab.authoring import source_notebook


@cache
def graded_sources(lab):
    """The source of each set-up and answer cell, by its grade_id."""
    roles = ((cell, cell.metadata.get("nbgrader")) for cell in source_notebook(lab).cells)
    return {role.grade_id: cell.source for cell, role in roles if role and not role.grade}


@cache
def solved_namespace(lab):
    namespace = {"__name__": "__main__"}
    for name, source in graded_sources(lab).items():
        exec(compile(source, f"<{name}>", "exec"), namespace)
    return namespace
