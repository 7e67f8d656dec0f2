"""Redraws a figure as sliders move."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from foldlab.plots.chart import Chart


def explore(draw: Callable[..., Chart], **choices: Sequence[Any]) -> None:
    """Show `draw`'s figure, with a slider over the `choices` for each named argument.

    A slider starts at the argument's default, if that is among its choices.
    """
    import ipywidgets
    from IPython.display import display

    parameters = inspect.signature(draw).parameters
    sliders = {}
    for name, values in choices.items():
        default = parameters[name].default
        sliders[name] = ipywidgets.SelectionSlider(
            options=list(values),
            value=default if default in values else values[0],
            description=name.replace("_", " "),
            continuous_update=False,
            style={"description_width": "initial"},
            layout={"width": "28em"},
        )
    output = ipywidgets.interactive_output(lambda **chosen: display(draw(**chosen)), sliders)
    display(ipywidgets.VBox([*sliders.values(), output]))
