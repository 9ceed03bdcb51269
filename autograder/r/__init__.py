"""Exercises in R: the R Markdown files, their data, and the reading of what students of R hand in."""
