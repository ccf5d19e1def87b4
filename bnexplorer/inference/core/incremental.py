"""An executor for plans that are run again and again, with a few sources changed each time.

On small tables, allocating and reshaping take longer than the arithmetic. So each table is
allocated once, and is filled by one numpy call whose arguments never change. As in `make`, that
call is made only if an operand is newer than the table.
"""

import math
from collections.abc import Callable, Container, Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnexplorer.inference.core.arithmetic import Arithmetic
from bnexplorer.inference.core.axes import AxisView, Form, ProductLayout, Shape
from bnexplorer.inference.core.factor import Contraction, Factor, Source
from bnexplorer.inference.core.plan import Plan
from bnexplorer.model import Table

Cells = NDArray[np.intp]

_FEW_TERMS = 1000  # are listed and summed in less time than numpy takes to set up its loops
_TERMS_PER_MATRIX = 50  # the same, against one more call to BLAS
_MOST_TERMS = 1 << 13
_MOST_GATHERED = 1 << 15  # a longer list of cells would take more memory than its speed is worth
_LONG_LOOP = 16


class Buffer:
    """A table's memory, and the call that fills it from one or two other buffers."""

    __slots__ = ("arguments", "function", "left", "right", "table", "version")
    function: Callable[..., object]
    arguments: tuple[Any, ...]
    left: "Buffer"
    right: "Buffer"

    def __init__(self, table: Table, version: int = 0) -> None:
        self.table, self.version = table, version


class Schedule(NamedTuple):
    """A plan, bound to one executor's buffers."""

    steps: list[Buffer]
    outputs: list[Table]


class IncrementalExecutor:
    """Keeps every table, and recomputes only those that depend on a source that has changed."""

    def __init__(self, arithmetic: Arithmetic, changing: Container[Factor]) -> None:
        """Only the `changing` sources may be reloaded."""
        self.arithmetic, self._changing = arithmetic, changing
        self._version = 1
        self._buffers: dict[Factor, Buffer] = {}
        self._steps: dict[Factor, list[Buffer]] = {}
        self._shared: dict[Hashable, Buffer] = {}
        """The constants and the rearranged copies, which several products may read."""
        self._terms: dict[ProductLayout, tuple[Cells | None, Cells | None] | None] = {}
        self._cells: dict[tuple[Shape, Shape | None], Cells] = {}

    def schedule(self, plan: Plan) -> Schedule:
        buffers = self._buffers
        for factor in plan.given:
            if factor not in buffers:
                buffers[factor] = self._given(factor)
        for c in plan.contractions:
            if c not in buffers:
                self._bind(c)
        steps = dict.fromkeys([step for c in plan.contractions for step in self._steps[c]])
        return Schedule(list(steps), [buffers[factor].table for factor in plan.outputs])

    def reload(self, source: Source) -> None:
        """Take in a source's new table."""
        if buffer := self._buffers.get(source):
            buffer.version = self._version = self._version + 1
            buffer.table[:] = self.arithmetic.table_of(source).ravel()

    def run(self, schedule: Schedule) -> Table:
        """The outputs, end to end in a new array."""
        now = self._version
        for step in schedule.steps:
            if step.left.version > step.version or step.right.version > step.version:
                step.function(*step.arguments)
                step.version = now
        return np.concatenate(schedule.outputs)

    def _given(self, factor: Factor) -> Buffer:
        if factor in self._changing:
            return Buffer(self.arithmetic.table_of(factor).flatten(), self._version)
        key = ("table", id(factor.table)) if isinstance(factor, Source) else ("ones", factor.cells)
        if key not in self._shared:
            self._shared[key] = Buffer(self.arithmetic.table_of(factor).ravel(), self._version)
        return self._shared[key]

    def _bind(self, c: Contraction) -> None:
        layout, kernels = c.layout, self.arithmetic.kernels
        left, right = self._buffers[c.left], self._buffers[c.right]
        steps = self._steps[c] = []
        if layout not in self._terms:
            listed = not self.arithmetic.logarithmic and _has_few_terms(layout)
            self._terms[layout] = _terms(layout) if listed else None
        if terms := self._terms[layout]:
            a, b = self._gathered(left, terms[0], steps), self._gathered(right, terms[1], steps)
            out = np.empty(layout.operations)
            steps.append(_step(out, a, b, np.multiply, a.table, b.table, out))
            if layout.operations > layout.cells:
                rows, out = out.reshape(-1, layout.cells), np.empty(layout.cells)
                steps.append(_step(out, a, b, np.ndarray.dot, np.ones(len(rows)), rows, out))
        else:
            a, x = self._viewed(left, layout.left, steps)
            b, y = self._viewed(right, layout.right, steps)
            x, y = (y, x) if layout.right_first else (x, y)
            out = np.empty(layout.cells)
            shape = _product_shape(layout.form, x.shape, y.shape)
            steps.append(_step(out, a, b, kernels[layout.form], x, y, out.reshape(shape)))
        self._buffers[c] = steps[-1]

    def _viewed(self, buffer: Buffer, view: AxisView, steps: list[Buffer]) -> tuple[Buffer, Table]:
        """The view, and the buffer that holds it: this one, or a rearranged copy."""
        if not view.copied:
            table = view.read(buffer.table)
            assert np.may_share_memory(table, buffer.table), "A copy would go stale."
            return buffer, table
        key = view.axes, view.permutation
        permuted = buffer.table.reshape(view.axes).transpose(view.permutation)
        if view.copied <= _MOST_GATHERED and permuted.shape[-1] < _LONG_LOOP:
            if key not in self._cells:
                self._cells[key] = _numbered(view).ravel()
            copy = self._gathered(buffer, self._cells[key], steps)
        else:
            if (buffer, key) not in self._shared:
                out = np.empty(view.copied)
                arguments = out.reshape(permuted.shape), ..., permuted
                self._shared[buffer, key] = _step(
                    out, buffer, buffer, np.ndarray.__setitem__, *arguments
                )
            steps.append(copy := self._shared[buffer, key])
        return copy, copy.table.reshape(view.shape)

    def _gathered(self, buffer: Buffer, cells: Cells | None, steps: list[Buffer]) -> Buffer:
        if cells is None:
            return buffer
        if (key := (buffer, id(cells))) not in self._shared:
            out = np.empty(cells.size)
            # In its default mode, `take` would go through a temporary array.
            arguments = buffer.table, cells, None, out, "wrap"
            self._shared[key] = _step(out, buffer, buffer, np.ndarray.take, *arguments)
        steps.append(self._shared[key])
        return self._shared[key]


def _step(
    table: Table, left: Buffer, right: Buffer, function: Callable[..., object], *arguments: Any
) -> Buffer:
    step = Buffer(table)
    step.left, step.right, step.function, step.arguments = left, right, function, arguments
    return step


def _product_shape(form: Form, a: Shape, b: Shape) -> Shape:
    if form is Form.STACK_LAST:
        return a[0], b[1], a[2]
    whole = tuple(map(max, a, b))
    return whole if form is Form.ENTRYWISE else (*whole[:-2], a[-2], b[-1])


def _has_few_terms(layout: ProductLayout) -> bool:
    if layout.form is Form.MATRIX:
        return False
    matrices = math.prod(layout.left.shape[:-2]) if layout.form is Form.STACK_FIRST else 0
    return layout.operations <= min(_FEW_TERMS + _TERMS_PER_MATRIX * matrices, _MOST_TERMS)


def _terms(layout: ProductLayout) -> tuple[Cells | None, Cells | None]:
    """The cell of each operand in every term of the product; None if that is the table itself.

    The terms lie in rows whose sum is the result.
    """
    order = -1 if layout.right_first else 1
    a, b = (_numbered(layout.left), _numbered(layout.right))[::order]
    if layout.form is Form.STACK_LAST:
        a, b = a.swapaxes(0, 1)[:, :, None], b[:, None]
    elif layout.form is Form.STACK_FIRST:
        stack = range(a.ndim - 2)
        a, b = a.transpose(-1, *stack, -2)[..., None], b.transpose(-2, *stack, -1)[..., None, :]
    shape = tuple(map(max, a.shape, b.shape))

    def listed(cells: Cells) -> Cells | None:
        every = np.empty(shape, np.intp)
        every[...] = cells
        unmoved = cells.shape == shape and (every.ravel() == np.arange(every.size)).all()
        return None if unmoved else every.ravel()

    left, right = (listed(a), listed(b))[::order]
    return left, right


def _numbered(view: AxisView) -> Cells:
    """The number of the table's cell at each place in the view."""
    return view.read(np.arange(math.prod(view.axes)))
