"""A small product as a list of its terms, which numpy multiplies and adds in flat loops."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnexplorer.inference.core.axes import AxisView, Form, ProductLayout, Shape

Cells = NDArray[np.intp]
"""Places in a flat table."""

_FEW_TERMS = 1000  # are listed and summed in less time than numpy takes to set up its loops
_TERMS_PER_MATRIX = 50  # the same, against one more call to BLAS
_MOST_TERMS = 1 << 13


class Terms(NamedTuple):
    """Each operand's cell in every term, or None if those are just its cells in order.

    The terms lie in rows, each as long as the result, whose sum is the result.
    """

    left: Cells | None
    right: Cells | None


def terms_if_few(layout: ProductLayout) -> Terms | None:
    if layout.form is Form.MATRIX:
        return None
    matrices = math.prod(layout.left.shape[:-2]) if layout.form is Form.STACK_FIRST else 0
    if layout.operations > min(_FEW_TERMS + _TERMS_PER_MATRIX * matrices, _MOST_TERMS):
        return None
    left, right = cells_of(layout.left), cells_of(layout.right)
    if layout.right_first:
        right, left = _summed_axis_first(layout.form, right, left)
    else:
        left, right = _summed_axis_first(layout.form, left, right)
    shape = tuple(map(max, left.shape, right.shape))
    return Terms(_listed(left, shape), _listed(right, shape))


def cells_of(view: AxisView) -> Cells:
    """The table's cell at each place in the view."""
    return view.read(np.arange(math.prod(view.axes)))


def _summed_axis_first(form: Form, a: Cells, b: Cells) -> tuple[Cells, Cells]:
    """Two operands that broadcast to the axis that is summed, if any, and then the result's."""
    if form is Form.STACK_LAST:  # ikn, kjn -> kijn
        return a.swapaxes(0, 1)[:, :, None], b[:, None]
    if form is Form.STACK_FIRST:  # ...ik, ...kj -> k...ij
        stack = range(a.ndim - 2)
        return a.transpose(-1, *stack, -2)[..., None], b.transpose(-2, *stack, -1)[..., None, :]
    return a, b


def _listed(cells: Cells, shape: Shape) -> Cells | None:
    every = np.empty(shape, np.intp)
    every[...] = cells
    in_order = cells.shape == shape and (every.ravel() == np.arange(every.size)).all()
    return None if in_order else every.ravel()
