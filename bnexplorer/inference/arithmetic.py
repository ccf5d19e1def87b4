"""The number systems that a plan can be run in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bnexplorer.model import Table

_BLOCK_CELLS = 1 << 18
_SMALLEST_EXPONENT = -700  # exp of this is still a normal float


@dataclass(frozen=True)
class Arithmetic:
    encode: Callable[[Table], Table]
    """From probabilities."""
    multiply: Callable[[Table, Table], Table]
    matmul: Callable[[Table, Table], Table]


def _log(table: Table) -> Table:
    with np.errstate(divide="ignore"):
        return np.log(table)


def _matmul(a: Table, b: Table) -> Table:
    result: Table = a.dot(b) if a.ndim == 2 else a @ b  # `dot` costs half as much to call
    return result


def _semiring_matmul(add: np.ufunc, a: Table, b: Table) -> Table:
    """The matrix product of logarithms with `add` for the sum, a block of terms at a time."""
    shape = np.broadcast_shapes(a[..., :1].shape, b[..., :1, :].shape)
    total = np.full(shape, -np.inf)
    block = max(1, _BLOCK_CELLS // total.size)
    for start in range(0, a.shape[-1], block):
        terms = a[..., start : start + block, None] + b[..., None, start : start + block, :]
        add(total, add.reduce(terms, axis=-2), out=total)
    return total


def _scaled(logs: Table, axis: int) -> tuple[Table, Table, float]:
    """The logarithms less their largest along an axis, that largest, and the least that is left."""
    top = logs.max(axis=axis, keepdims=True)
    top[top == -np.inf] = 0
    scaled = logs - top
    return scaled, top, scaled.min(where=scaled > -np.inf, initial=0)


def _log_matmul(a: Table, b: Table) -> Table:
    (a, a_top, a_least), (b, b_top, b_least) = _scaled(a, -1), _scaled(b, -2)
    if a_least + b_least > _SMALLEST_EXPONENT:  # no term can underflow, so BLAS may do it
        total = _log(np.exp(a, out=a) @ np.exp(b, out=b))
    else:
        total = _semiring_matmul(np.logaddexp, a, b)
    total += a_top
    total += b_top
    return total


SUM_PRODUCT = Arithmetic(np.asarray, np.multiply, _matmul)
LOG_SUM_PRODUCT = Arithmetic(_log, np.add, _log_matmul)
LOG_MAX_PRODUCT = Arithmetic(_log, np.add, lambda a, b: _semiring_matmul(np.maximum, a, b))
