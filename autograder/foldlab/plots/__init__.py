"""The labs' figures. Those that only one lab needs are in a module named after it."""

from foldlab.plots.chart import Chart
from foldlab.plots.sliders import explore
from foldlab.plots.splits import draw_folds, draw_splits

__all__ = ["Chart", "draw_folds", "draw_splits", "explore"]
