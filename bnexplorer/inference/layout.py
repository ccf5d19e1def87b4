"""How to lay out two tables so that one numpy call multiplies them and sums axes out.

Everything here is in terms of axis numbers, so one layout serves all the steps of that shape.
"""

import math
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Shape = tuple[int, ...]
Groups = list[list[int]]

_SMALL_CELLS = 1 << 11  # below this, how a table is laid out hardly matters
_CELLS_PER_BLAS_CALL = 48  # as many cells can be copied in the time of one call
_LONG_LOOP = 16
_GATHERED_CELLS = 1500


class Form(Enum):
    ENTRYWISE = "left * right"
    LEFT_FIRST = "left @ right"
    RIGHT_FIRST = "right @ left"


class View(NamedTuple):
    """Read a table as `axes`, permute them if need be, and regroup them as `shape`."""

    axes: Shape
    permutation: Shape | None
    shape: Shape
    gather: NDArray[np.intp] | None = None
    """The same view as a list of cells to gather."""


class Layout(NamedTuple):
    left: View
    right: View
    form: Form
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
    rows: list[int] = []
    batch: list[int] = []
    inner: list[int] = []
    for axis, stays in enumerate(kept):
        (inner if not stays else batch if axis in partners else rows).append(axis)
    right_axes = [axis if axis >= 0 else len(left) + i for i, axis in enumerate(partners)]
    columns = [axis for axis in right_axes if axis >= len(left)]
    if not inner:
        form = Form.ENTRYWISE
        left_groups = right_groups = result_groups = _loops(sizes, columns, batch, rows)
    else:
        stack, rows = _matrices(left, batch, inner, rows)
        if rows and inner[-1] > rows[-1]:  # a copy is quickest if the last axis stays last
            form = Form.LEFT_FIRST
            left_groups, right_groups = [*stack, rows, inner], [*stack, inner, columns]
            result_groups = [*stack, rows, columns]
        else:
            form = Form.RIGHT_FIRST
            left_groups, right_groups = [*stack, inner, rows], [*stack, columns, inner]
            result_groups = [*stack, columns, rows]
    left_view, left_copied = _view(range(len(left)), left, left_groups)
    right_view, right_copied = _view(right_axes, right, right_groups)
    result = tuple([axis for group in result_groups for axis in group])
    shape = tuple(map(sizes.__getitem__, result))
    cells = math.prod(shape)
    operations, copied = cells * _cells(inner, sizes), left_copied + right_copied
    return Layout(left_view, right_view, form, result, shape, cells, operations, copied)


def _matrices(
    left: Shape, batch: list[int], inner: list[int], rows: list[int]
) -> tuple[Groups, list[int]]:
    """The axes that number the matrices, and the left's own axes that go inside each."""
    cells, last = math.prod(left), len(left) - 1
    if cells > _SMALL_CELLS and rows and len(_runs(inner, ())) == 1:
        # BLAS can read matrices where they lie, if one of their two axes is the table's last.
        runs = _runs(rows, ())
        run = max(runs, key=lambda run: _cells(run, left)) if inner[-1] == last else runs[-1]
        if last in (inner[-1], run[-1]) and _cells(run + inner, left) >= _CELLS_PER_BLAS_CALL:
            return _runs(sorted({*batch, *rows}.difference(run)), batch), run
    return [batch] if batch else [], rows


def _loops(sizes: Shape, columns: list[int], batch: list[int], rows: list[int]) -> Groups:
    """The axes of an entry-by-entry product. numpy is only quick if the last group is long."""
    runs = _runs(sorted(batch + rows), batch)
    if columns and runs and _cells(runs[-1], sizes) < _LONG_LOOP:
        return sorted([columns, batch, rows], key=lambda group: _cells(group, sizes))
    return [columns, *runs]


def _cells(axes: list[int], sizes: Shape) -> int:
    return math.prod(map(sizes.__getitem__, axes))


def _runs(axes: list[int], shared: Sequence[int]) -> Groups:
    """Neighbouring axes that are all shared or all not, which numpy can treat as one."""
    runs: Groups = []
    for axis in axes:
        if runs and runs[-1][-1] == axis - 1 and (axis in shared) == (axis - 1 in shared):
            runs[-1].append(axis)
        else:
            runs.append([axis])
    return runs


def _view(axes: Sequence[int], sizes: Shape, groups: Groups) -> tuple[View, int]:
    """The view of a table with an axis per group, and the cells that making it copies."""
    order: list[int] = []
    shape = []
    scattered = False
    for group in groups:
        size = 1
        for axis in group:
            if axis in axes:
                place = axes.index(axis)
                if size > 1 and place != order[-1] + 1:
                    scattered = True
                order.append(place)
                size *= sizes[place]
        shape.append(size)
    permutation = None if order == sorted(order) else tuple(order)
    return View(sizes, permutation, tuple(shape)), math.prod(sizes) if scattered else 0


def gathering(layout: Layout) -> Layout:
    """The layout made quicker to run, for a small product that will be run many times.

    On tiny tables the calls are all that costs. One gather stands for three reshaping calls,
    and operands of equal shape spare numpy from setting up a broadcast.
    """
    left, right = layout.left, layout.right
    common = np.broadcast_shapes(left.shape, right.shape) if layout.form is Form.ENTRYWISE else None

    def gathered(view: View) -> View:
        shape = common or view.shape
        if math.prod(shape) > _GATHERED_CELLS or (shape == view.shape and not view.permutation):
            return view
        cells = np.arange(math.prod(view.axes)).reshape(view.axes)
        cells = (cells.transpose(view.permutation) if view.permutation else cells).reshape(
            view.shape
        )
        return view._replace(gather=np.broadcast_to(cells, shape).copy())

    return layout._replace(left=gathered(left), right=gathered(right))
