"""Runs R code in the same supervised, confined processes as Python's, with R loaded into them as a library."""
