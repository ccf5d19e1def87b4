"""Walks through pruning, elimination and message passing, told from the engines' own plans."""
