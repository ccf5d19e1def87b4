"""How to lay out two tables so that one numpy call multiplies them and sums axes out.

Everything here is in terms of axis numbers, so one layout serves all the steps of that shape.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

Shape = tuple[int, ...]


class View(NamedTuple):
    """Read a table as `axes`, permute them if need be, and regroup them as `shape`."""

    axes: Shape
    permutation: Shape | None
    shape: Shape


class Layout(NamedTuple):
    left: View
    right: View
    sums: bool
    """Whether the views are multiplied as stacks of matrices, rather than entry by entry."""
    result_axes: Shape
    """Where each axis of the result comes from, counting the left's axes and then the right's."""
    shape: Shape
    cells: int
    operations: int
    """The number of multiplications."""
    copied: int
    """The cells that are moved to make the views."""


@lru_cache(maxsize=1 << 15)
def lay_out(left: Shape, right: Shape, partners: Shape, kept: tuple[bool, ...]) -> Layout:
    """Plan a product around the left table, the larger, which is moved as little as possible.

    `partners` gives the left axis that each right axis stands for, or -1 for none. `kept` says
    which left axes stay; only shared ones may be summed out.
    """
    sizes = left + right
    left_axes = range(len(left))
    right_axes = [axis if axis >= 0 else len(left) + i for i, axis in enumerate(partners)]
    inner = [axis for axis in left_axes if not kept[axis]]
    columns = [axis for axis in right_axes if axis >= len(left)]
    if inner:
        rows = [axis for axis in left_axes if axis not in partners]
        batch = [axis for axis in left_axes if axis in partners and kept[axis]]
        stack = [batch] if batch else []
        left_groups, right_groups = [*stack, inner, rows], [*stack, columns, inner]
        result = [*batch, *columns, *rows]
    else:
        left_groups = right_groups = [columns, *_runs(left_axes, partners)]
        result = [*columns, *left_axes]
    left_view, left_copied = _view(left_axes, left_groups, sizes)
    right_view, right_copied = _view(right_axes, right_groups, sizes)
    shape = tuple([sizes[axis] for axis in result])
    cells = math.prod(shape)
    operations = cells * math.prod([sizes[axis] for axis in inner])
    copied = left_copied + right_copied
    return Layout(
        left_view, right_view, bool(inner), tuple(result), shape, cells, operations, copied
    )


def _runs(axes: Sequence[int], shared: Shape) -> list[list[int]]:
    """Neighbouring axes that are all shared or all not, which numpy can treat as one."""
    runs: list[list[int]] = []
    for axis in axes:
        if runs and (axis in shared) == (runs[-1][-1] in shared):
            runs[-1].append(axis)
        else:
            runs.append([axis])
    return runs


def _view(axes: Sequence[int], groups: list[list[int]], sizes: Shape) -> tuple[View, int]:
    """The view with an axis per group, and the cells that it copies."""
    order: list[int] = []
    shape = []
    scattered = False
    for group in groups:
        size, previous = 1, None
        for axis in group:
            if axis in axes:
                place = axes.index(axis)
                scattered |= previous is not None and place != previous + 1
                order.append(place)
                size, previous = size * sizes[axis], place
        shape.append(size)
    permutation = None if order == sorted(order) else tuple(order)
    view = View(tuple([sizes[axis] for axis in axes]), permutation, tuple(shape))
    return view, math.prod(shape) if scattered else 0
