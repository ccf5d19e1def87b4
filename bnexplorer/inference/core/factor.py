"""Factors as expressions: each is a given table, or the product of two others summed down.

Building one computes nothing, yet says exactly what computing it will cost.
"""

import math
from bisect import insort
from collections.abc import Callable, Iterable, Sequence, Set
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter
from typing import Protocol, TypeVar

from bnexplorer.inference.core.axes import ProductLayout, Shape, lay_out
from bnexplorer.model import Table

Scope = tuple[int, ...]

_PARTNERS_CONSIDERED = 8
_SUMMED_IN_STAGES = 1 << 12
_LONG_ROW = 64


class Factor:
    """A function of the variables in `scope`, whose table has its axes in that order."""

    __slots__ = ("cells", "scope", "shape", "variables")
    scope: Scope
    variables: frozenset[int]
    shape: Shape
    cells: int


class Source(Factor):
    """A given table: that of `variable`, or of the finding on it."""

    __slots__ = ("is_finding", "logs", "table", "variable")

    def __init__(
        self,
        scope: Scope,
        table: Table,
        variable: int,
        *,
        is_finding: bool = False,
        logs: Table | None = None,
    ) -> None:
        self.scope, self.variables = scope, frozenset(scope)
        self.shape, self.cells = table.shape, table.size
        self.table, self.variable, self.is_finding = table, variable, is_finding
        self.logs = logs
        """The table's logarithms, if some of its entries are too small for a float."""


class Ones(Factor):
    """The constant 1 over a scope."""

    __slots__ = ()

    def __init__(self, scope: Scope, shape: Shape) -> None:
        self.scope, self.variables = scope, frozenset(scope)
        self.shape, self.cells = shape, math.prod(shape)


class Contraction(Factor):
    """Two factors multiplied, with the shared variables outside `keep` summed out."""

    __slots__ = ("layout", "left", "right")

    def __init__(self, left: Factor, right: Factor, keep: Set[int]) -> None:
        if left.cells < right.cells:
            left, right = right, left
        layout, self.scope, self.variables = _arrange(
            left.scope, left.shape, right.scope, right.shape, frozenset(keep)
        )
        self.shape, self.cells = layout.shape, layout.cells
        self.left, self.right, self.layout = left, right, layout


@lru_cache(maxsize=1 << 13)
def _arrange(
    left: Scope, left_shape: Shape, right: Scope, right_shape: Shape, keep: frozenset[int]
) -> tuple[ProductLayout, Scope, frozenset[int]]:
    """A product's layout and scope. One question's products mostly recur in the next."""
    partners = tuple([left.index(v) if v in left else -1 for v in right])
    layout = lay_out(left_shape, right_shape, partners, tuple(map(keep.__contains__, left)))
    scope = tuple(map((left + right).__getitem__, layout.result_axes))
    return layout, scope, frozenset(scope)


def forget_layouts() -> None:
    """Let the next plan start cold, as a fair timing needs."""
    _arrange.cache_clear()
    lay_out.cache_clear()


ONE = Ones((), ())


def product(a: Factor, b: Factor, keep: Set[int]) -> Factor:
    """The product, with every variable outside `keep` summed out."""
    if a is ONE or b is ONE:
        return marginal(b if a is ONE else a, keep)
    if not a.variables ^ b.variables <= keep:
        a, b = marginal(a, b.variables | keep), marginal(b, a.variables | keep)
    return Contraction(a, b, keep)


def marginal(factor: Factor, keep: Set[int]) -> Factor:
    """The factor with every variable outside `keep` summed out."""
    if factor.variables <= keep:
        return factor
    if factor.cells > _SUMMED_IN_STAGES:
        # Scattered axes would have to be copied together; neighbours are summed where they lie.
        first = next(axis for axis, v in enumerate(factor.scope) if v not in keep)
        run = list(takewhile(lambda v: v not in keep, factor.scope[first:]))
        rest = factor.variables.difference(run)
        if not rest <= keep and math.prod(factor.shape[first + len(run) :]) >= _LONG_ROW:
            return marginal(marginal(factor, rest), keep)
    # As a product with ones a sum goes to BLAS, and the executor needs no second operation.
    summed = {v: size for v, size in zip(factor.scope, factor.shape, strict=True) if v not in keep}
    return Contraction(factor, Ones(tuple(summed), tuple(summed.values())), keep)


def sum_product(factors: Sequence[Factor], keep: Set[int], sizes: Sequence[int]) -> Factor:
    """The product of all the factors, summed down to `keep` in its last multiplication."""
    if len(factors) > 2:
        factors = pair_off(factors, _multiply, sizes)
    if len(factors) == 2:
        return product(factors[0], factors[1], keep)
    return marginal(factors[0], keep) if factors else ONE


def _multiply(a: Factor, b: Factor) -> Factor:
    return b if a is ONE else a if b is ONE else Contraction(a, b, a.variables | b.variables)


class Scoped(Protocol):
    """Anything with variables and a size, such as a factor or a branch of a join tree."""

    variables: frozenset[int]
    cells: int


T = TypeVar("T", bound=Scoped)
_cells = attrgetter("cells")


def pair_off(items: Iterable[T], join: Callable[[T, T], T], sizes: Sequence[int]) -> list[T]:
    """Join the smallest item to its cheapest partner, until no more than two are left."""
    pool = sorted(items, key=_cells)
    while len(pool) > 2:
        smallest = pool.pop(0)
        best, least = 0, math.inf
        for place, other in enumerate(pool[:_PARTNERS_CONSIDERED]):
            if other.cells >= least:
                break
            cells = other.cells
            for v in smallest.variables - other.variables:
                cells *= sizes[v]
            if cells < least:
                best, least = place, cells
        insort(pool, join(smallest, pool.pop(best)), key=_cells)
    return pool
