"""The model answers, run from their lab's source with its set-up cells and without its demos."""

from functools import cache

from foldlab.authoring import source_notebook


@cache
def graded_sources(lab):
    """The source of each set-up and answer cell, by its grade_id."""
    roles = ((cell, cell.metadata.get("nbgrader")) for cell in source_notebook(lab).cells)
    return {role.grade_id: cell.source for cell, role in roles if role and not role.grade}


def solved_namespace(lab):
    return _namespaces(lab)[None]


def namespace_before(lab, exercise):
    """The names that exist when an exercise's cell starts."""
    return _namespaces(lab)[exercise]


@cache
def _namespaces(lab):
    namespace, before = {"__name__": "__main__"}, {}
    for name, source in graded_sources(lab).items():
        before[name] = dict(namespace)
        exec(compile(source, f"<{name}>", "exec"), namespace)
    return before | {None: namespace}
