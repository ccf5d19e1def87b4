"""Exact inference: planners, and the one executor that runs their plans."""
