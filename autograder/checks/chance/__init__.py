"""Judging an answer that draws random numbers, by its results over many runs."""
