"""Code that travels inside notebooks. It may need only NumPy, matplotlib and IPython.

A module of ours travels too if one of these imports it, at the top, with `from autograder... import`.
"""
