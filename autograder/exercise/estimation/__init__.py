"""Fits on plain arrays, for counts, survival times, strata and ordered outcomes.

Like the linear and logistic fits, they use NumPy and not statsmodels: the audit then compares two independent
computations, a new statsmodels cannot move a mark, and grading does not wait for its import.
"""
