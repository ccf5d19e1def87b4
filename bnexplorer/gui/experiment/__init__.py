"""The experiments in the window: figures, their panel, and the network generator."""
