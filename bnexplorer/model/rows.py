"""Numbering a table's rows: one for each combination of parent states, the first parent slowest.

numpy's `ravel_multi_index` would do, but a node can have more parents than numpy has axes.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from bnexplorer.model.value import Table

Index = TypeVar("Index", int, NDArray[Any])


def row_index(states: Iterable[Index], sizes: Iterable[int], start: Index) -> Index:
    """The row for these parent states. `start` is 0, or an array of zeros for many rows at once."""
    row = start
    for state, size in zip(states, sizes, strict=True):
        row = row * size + state
    return row


def row_states(row: Index, sizes: Sequence[int]) -> list[Index]:
    """The state of each parent in a row, or in each of an array of rows."""
    states = []
    for size in reversed(sizes):
        states.append(row % size)
        row = row // size
    return states[::-1]


def draw_states(rows: Table, levels: Table) -> NDArray[np.intp]:
    """A state for each row of weights: the one at which they add up past a share below 1."""
    totals = rows.cumsum(axis=1)
    states: NDArray[np.intp] = (totals > levels[:, None] * totals[:, -1:]).argmax(axis=1)
    return states
