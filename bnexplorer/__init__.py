"""Exact inference and exploration for discrete Bayesian networks."""
