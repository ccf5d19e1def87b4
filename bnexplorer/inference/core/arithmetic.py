"""The number systems that a plan can be run in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from bnexplorer.inference.core.axes import Form
from bnexplorer.inference.core.factor import Factor, Source
from bnexplorer.model import Table

_BLOCK_CELLS = 1 << 18
_FEW_TERMS = 512  # summed one by one in less time than it takes to scale them for BLAS
_SMALLEST_EXPONENT = -700  # exp of this is still a normal float

Kernel = Callable[..., Table]
"""Takes two tables and, as numpy's functions do, perhaps a third to write their product into."""


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """How numbers are stored, multiplied and summed out: a semiring and its kernels."""

    encode: Callable[[Table], Table]
    """From probabilities."""
    kernels: Mapping[Form, Kernel]
    logarithmic: bool = False

    def table_of(self, factor: Factor) -> Table:
        """The table of a factor that is given, not computed."""
        if not isinstance(factor, Source):
            return self.encode(np.ones(factor.cells))
        if self.logarithmic and factor.logs is not None:
            return factor.logs
        return self.encode(factor.table)


def _log(table: Table) -> Table:
    with np.errstate(divide="ignore"):
        return np.log(table)


def _semiring_matmul(add: np.ufunc, a: Table, b: Table) -> Table:
    """The matrix product of logarithms with `add` for the sum, a block of terms at a time."""
    shape = np.broadcast_shapes(a[..., :1].shape, b[..., :1, :].shape)
    total = np.full(shape, -np.inf)
    block = max(1, _BLOCK_CELLS // total.size)
    for start in range(0, a.shape[-1], block):
        terms = a[..., start : start + block, None] + b[..., None, start : start + block, :]
        add(total, add.reduce(terms, axis=-2), out=total)
    return total


def _scaled(logs: Table, axis: int | None) -> tuple[Table, Table, float]:
    """The logarithms less their largest along an axis, that largest, and the least that is left."""
    top = logs.max(axis=axis, keepdims=True)
    top[top == -np.inf] = 0
    scaled = logs - top
    return scaled, top, np.where(scaled > -np.inf, scaled, 0).min()


def _log_matmul(a: Table, b: Table) -> Table:
    if max(a.size * b.shape[-1], b.size * a.shape[-2]) <= _FEW_TERMS:
        sums: Table = np.logaddexp.reduce(a[..., None] + b[..., None, :, :], axis=-2)
        return sums
    # One scale for a whole table is far quicker to find than one for each row, and mostly enough.
    for row_axis, column_axis in ((None, None), (-1, -2)):
        left, left_top, left_least = _scaled(a, row_axis)
        right, right_top, right_least = _scaled(b, column_axis)
        if left_least + right_least > _SMALLEST_EXPONENT:  # No term underflows, so BLAS will do.
            total = _log(np.exp(left, out=left) @ np.exp(right, out=right))
            total += left_top
            total += right_top
            return total
    return _semiring_matmul(np.logaddexp, a, b)


def _in_logarithms(matmul: Callable[[Table, Table], Table]) -> Arithmetic:
    def stack_first(a: Table, b: Table, out: Table | None = None) -> Table:
        if out is None:
            return matmul(a, b)
        out[...] = matmul(a, b)
        return out

    def stack_last(*tables: Table) -> Table:
        return stack_first(*[table.transpose(2, 0, 1) for table in tables]).transpose(1, 2, 0)

    kernels: list[Kernel] = [np.add, stack_first, stack_first, stack_last]
    return Arithmetic(_log, dict(zip(Form, kernels, strict=True)), logarithmic=True)


def _stack_last(a: Table, b: Table, out: Table | None = None) -> Table:
    product: Table = np.einsum("ikn,kjn->ijn", a, b, out=out)
    return product


SUM_PRODUCT = Arithmetic(
    np.asarray,
    {
        Form.ENTRYWISE: np.multiply,
        Form.MATRIX: np.ndarray.dot,  # half as costly to call as `matmul`
        Form.STACK_FIRST: np.matmul,
        Form.STACK_LAST: _stack_last,
    },
)
LOG_SUM_PRODUCT = _in_logarithms(_log_matmul)
LOG_MAX_PRODUCT = _in_logarithms(partial(_semiring_matmul, np.maximum))
