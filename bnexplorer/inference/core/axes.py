"""How to lay out two tables so that one numpy call multiplies them and sums axes out.

Everything here is in terms of axis numbers, so one layout serves all the steps of that shape.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Shape = tuple[int, ...]
Groups = list[list[int]]
Number = TypeVar("Number", bound=np.generic)

_SMALL_CELLS = 1 << 11  # below this, how a table is laid out hardly matters
_CELLS_PER_BLAS_CALL = 48  # as many cells can be copied in the time of one call
_TINY_PRODUCT = 64  # multiplications that take less time than calling BLAS for them
_TALL_STACK = 50
_LONG_LOOP = 16


class Form(IntEnum):
    """The operation that two views are made for."""

    ENTRYWISE = 0
    MATRIX = 1
    STACK_FIRST = 2
    """Products of matrices, which the first axes number."""
    STACK_LAST = 3
    """Products of matrices, which the last axis numbers."""


@dataclass(slots=True, eq=False)
class AxisView:
    """Read a table as `axes`, permute them if need be, and regroup them as `shape`."""

    axes: Shape
    permutation: Shape | None
    shape: Shape
    copied: int
    """The cells that this moves."""

    def read(self, table: NDArray[Number]) -> NDArray[Number]:
        if self.permutation:
            table = table.reshape(self.axes).transpose(self.permutation)
        return table.reshape(self.shape)


@dataclass(slots=True, eq=False)
class ProductLayout:
    """How two tables are viewed so that one numpy call gives their product."""

    left: AxisView
    right: AxisView
    form: Form
    right_first: bool
    result_axes: Shape
    """Where each axis of the result comes from, counting the left's axes and then the right's."""
    shape: Shape
    cells: int
    operations: int
    """The number of multiplications."""
    copied: int
    """The cells that are moved to make the views."""


@lru_cache(maxsize=1 << 15)
def lay_out(left: Shape, right: Shape, partners: Shape, kept: tuple[bool, ...]) -> ProductLayout:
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
        form, right_first = Form.ENTRYWISE, False
        left_groups = right_groups = result_groups = _loops(sizes, columns, batch, rows)
    elif batch and _is_tall_and_thin(sizes, batch, rows + inner + columns):
        form, right_first = Form.STACK_LAST, True
        batch.sort(key=left.__getitem__)  # later copies are quick if the last axis is long
        left_groups, right_groups = [inner, rows, batch], [columns, inner, batch]
        result_groups = [columns, rows, batch]
    else:
        stack, rows = _matrices(left, batch, inner, rows)
        form = Form.STACK_FIRST if stack else Form.MATRIX
        right_first = not rows or inner[-1] < rows[-1]  # a copy is quickest if the last stays last
        if right_first:
            left_groups, right_groups = [*stack, inner, rows], [*stack, columns, inner]
            result_groups = [*stack, columns, rows]
        else:
            left_groups, right_groups = [*stack, rows, inner], [*stack, inner, columns]
            result_groups = [*stack, rows, columns]
    a, b = _view(range(len(left)), left, left_groups), _view(right_axes, right, right_groups)
    result = tuple([axis for group in result_groups for axis in group])
    shape = tuple(map(sizes.__getitem__, result))
    cells = math.prod(shape)
    operations = cells * _cells(inner, sizes)
    return ProductLayout(
        a, b, form, right_first, result, shape, cells, operations, a.copied + b.copied
    )


def _is_tall_and_thin(sizes: Shape, stack: list[int], within: list[int]) -> bool:
    """Whether one loop along the stack would beat a call to BLAS for each of its matrices."""
    return _cells(stack, sizes) >= _TALL_STACK and _cells(within, sizes) <= _TINY_PRODUCT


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


def _view(axes: Sequence[int], sizes: Shape, groups: Groups) -> AxisView:
    """The view of a table with an axis per group."""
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
    return AxisView(sizes, permutation, tuple(shape), math.prod(sizes) if scattered else 0)
