"""Repair a submission, run it, judge what it did and record the marks."""
