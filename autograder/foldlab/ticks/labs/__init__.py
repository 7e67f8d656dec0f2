"""One package for each lab, which lists its `TICKS` in the order of the notebook."""
