"""An executor for plans that are run again and again, with a few sources changed each time.

On small tables, allocating and reshaping take longer than the arithmetic. So each table is
allocated once, and is filled by one numpy call whose arguments never change. As in `make`, that
call is made only if an operand is newer than the table.

A product takes up to four such steps: a copy of each operand in the order that it needs, the
multiplication, and the sum.
"""

from collections.abc import Callable, Container, Hashable
from typing import Any, NamedTuple, Self

import numpy as np

from bnexplorer.inference.core.arithmetic import Arithmetic, Kernel
from bnexplorer.inference.core.axes import AxisView, Form, ProductLayout, Shape
from bnexplorer.inference.core.factor import Contraction, Factor, Source
from bnexplorer.inference.core.plan import Plan
from bnexplorer.inference.core.terms import Cells, Terms, cells_of, terms_if_few
from bnexplorer.model import Table

_MOST_GATHERED = 1 << 15  # a longer list of cells would take more memory than its speed is worth
_LONG_LOOP = 16


class Buffer:
    """A flat table, and the version of the sources that it was last filled from."""

    __slots__ = ("arguments", "function", "left", "right", "table", "version")

    def __init__(self, table: Table, version: int = 0) -> None:
        self.table, self.version = table, version

    def filled_by(
        self, function: Callable[..., object], *arguments: Any, reading: tuple["Buffer", "Buffer"]
    ) -> Self:
        """Make this a step: the call is due whenever a buffer that it reads is newer."""
        self.function, self.arguments = function, arguments
        self.left, self.right = reading
        return self


class Schedule(NamedTuple):
    """A plan, bound to one executor's buffers."""

    steps: list[Buffer]
    """Each after those that it reads."""
    outputs: list[Table]


class IncrementalExecutor:
    """Keeps every table, and recomputes only those that depend on a source that has changed."""

    def __init__(self, arithmetic: Arithmetic, changing: Container[Factor]) -> None:
        """Only the `changing` sources may be reloaded."""
        self.arithmetic, self._changing = arithmetic, changing
        self._version = 1
        self._buffers: dict[Factor, Buffer] = {}
        self._steps: dict[Contraction, list[Buffer]] = {}
        # What several products have in common is made once.
        self._constants: dict[Hashable, Buffer] = {}
        self._copies: dict[Hashable, Buffer] = {}
        self._terms: dict[ProductLayout, Terms | None] = {}
        self._cells: dict[tuple[Shape, Shape | None], Cells] = {}

    def schedule(self, plan: Plan) -> Schedule:
        """Allocate whatever the plan needs and no earlier one did. Nothing is computed yet."""
        buffers = self._buffers
        for factor in plan.given:
            if factor not in buffers:
                buffers[factor] = self._given(factor)
        for c in plan.contractions:
            if c not in buffers:
                own = self._steps[c] = self._steps_for(c)
                buffers[c] = own[-1]
        steps = dict.fromkeys([step for c in plan.contractions for step in self._steps[c]])
        return Schedule(list(steps), [buffers[factor].table for factor in plan.outputs])

    def reload(self, source: Source) -> None:
        """Take in a source's new table."""
        if buffer := self._buffers.get(source):
            buffer.version = self._version = self._version + 1
            buffer.table[:] = self.arithmetic.table_of(source).ravel()

    def run(self, schedule: Schedule) -> Table:
        """The outputs, end to end in a new array, which no later run touches."""
        now = self._version
        for step in schedule.steps:
            if step.left.version > step.version or step.right.version > step.version:
                step.function(*step.arguments)
                step.version = now
        return np.concatenate(schedule.outputs)

    def _given(self, factor: Factor) -> Buffer:
        if factor in self._changing:  # It gets memory of its own, for `reload` to overwrite.
            return Buffer(self.arithmetic.table_of(factor).flatten(), self._version)
        key = ("table", id(factor.table)) if isinstance(factor, Source) else ("ones", factor.cells)
        if key not in self._constants:
            self._constants[key] = Buffer(self.arithmetic.table_of(factor).ravel(), self._version)
        return self._constants[key]

    def _steps_for(self, c: Contraction) -> list[Buffer]:
        """The copies that the operands need, if any, and then the steps that make the product."""
        layout, left, right = c.layout, self._buffers[c.left], self._buffers[c.right]
        if layout not in self._terms:
            self._terms[layout] = None if self.arithmetic.logarithmic else terms_if_few(layout)
        if terms := self._terms[layout]:
            a, b = self._gathered(left, terms.left), self._gathered(right, terms.right)
            steps = _term_by_term(a, b, layout.cells)
        else:
            a, b = self._rearranged(left, layout.left), self._rearranged(right, layout.right)
            steps = [_in_one_call(self.arithmetic.kernels[layout.form], a, b, layout)]
        if b is not right:
            steps.insert(0, b)
        if a is not left:
            steps.insert(0, a)
        return steps

    def _rearranged(self, buffer: Buffer, view: AxisView) -> Buffer:
        """A copy in the view's order, or the buffer itself if it can be viewed where it lies."""
        if not view.copied:
            return buffer
        order = view.axes, view.permutation
        permuted = buffer.table.reshape(view.axes).transpose(view.permutation)
        if view.copied <= _MOST_GATHERED and permuted.shape[-1] < _LONG_LOOP:
            if order not in self._cells:
                self._cells[order] = cells_of(view).ravel()
            return self._gathered(buffer, self._cells[order])
        if (key := (buffer, order)) not in self._copies:
            out = np.empty(view.copied)
            self._copies[key] = Buffer(out).filled_by(
                out.reshape(permuted.shape).__setitem__, ..., permuted, reading=(buffer, buffer)
            )
        return self._copies[key]

    def _gathered(self, buffer: Buffer, cells: Cells | None) -> Buffer:
        """A copy of these cells, or the buffer itself for None."""
        if cells is None:
            return buffer
        if (key := (buffer, id(cells))) not in self._copies:
            out = np.empty(cells.size)
            # In its default mode, `take` would go through a temporary array.
            self._copies[key] = Buffer(out).filled_by(
                np.ndarray.take, buffer.table, cells, None, out, "wrap", reading=(buffer, buffer)
            )
        return self._copies[key]


def _term_by_term(a: Buffer, b: Buffer, cells: int) -> list[Buffer]:
    """The steps that multiply two lists of terms, and add the products up into so many cells."""
    out = np.empty(a.table.size)
    products = Buffer(out).filled_by(np.multiply, a.table, b.table, out, reading=(a, b))
    if out.size == cells:
        return [products]
    rows, sums = out.reshape(-1, cells), np.empty(cells)
    ones = np.ones(len(rows))
    return [products, Buffer(sums).filled_by(np.ndarray.dot, ones, rows, sums, reading=(a, b))]


def _in_one_call(kernel: Kernel, a: Buffer, b: Buffer, layout: ProductLayout) -> Buffer:
    x, y = _viewed(a, layout.left), _viewed(b, layout.right)
    if layout.right_first:
        x, y = y, x
    out = np.empty(layout.cells)
    shape = _product_shape(layout.form, x.shape, y.shape)
    return Buffer(out).filled_by(kernel, x, y, out.reshape(shape), reading=(a, b))


def _viewed(buffer: Buffer, view: AxisView) -> Table:
    """The view of a buffer that has been rearranged, if the view needs that."""
    table = buffer.table.reshape(view.shape) if view.copied else view.read(buffer.table)
    assert np.may_share_memory(table, buffer.table), "A copy would go stale."
    return table


def _product_shape(form: Form, a: Shape, b: Shape) -> Shape:
    if form is Form.STACK_LAST:
        return a[0], b[1], a[2]
    whole = tuple(map(max, a, b))
    return whole if form is Form.ENTRYWISE else (*whole[:-2], a[-2], b[-1])
