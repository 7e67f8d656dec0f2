"""The two replications and the runner that they share. Only this package imports torch."""
