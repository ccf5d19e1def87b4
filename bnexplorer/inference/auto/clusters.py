"""Merging a join tree's tiny branches, where a numpy call costs more than its arithmetic."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from bnexplorer.inference.core.axes import Shape
from bnexplorer.inference.core.factor import Factor, Ones, Source, pair_off, product, sum_product
from bnexplorer.inference.core.join_tree import Branch, JoinTree
from bnexplorer.model import Table

_CLUSTER_CELLS = 500
_ALL_STATES = -1  # a stand-in variable, whose states are those of several variables end to end


class _Cluster(NamedTuple):
    """Part of a tree, whose products and sums are still to be arranged."""

    factors: list[Factor]
    branches: list[Branch]
    variables: frozenset[int]
    summed: frozenset[int] = frozenset()


class ClusteredTree(JoinTree):
    """A join tree in which each small cluster has one table, and sums its variables at once."""

    def __init__(self, roots: Sequence[Branch], sizes: Sequence[int]) -> None:
        self._sizes = sizes
        self._table_of: dict[frozenset[int], Branch] = {}
        super().__init__([self._close(self._gather(root)) for root in roots])

    def readouts(self) -> dict[tuple[int, ...], Factor]:
        """Factors that hold every variable's marginal, several end to end where that is quicker."""
        found = {}
        for summed, branch in self._table_of.items():
            joint = product(branch.upward, self.downward(branch), summed)
            matrix = Source((*joint.scope, _ALL_STATES), _marginaliser(joint.shape), _ALL_STATES)
            found[joint.scope] = product(joint, matrix, {_ALL_STATES})
        alone = self.variables - frozenset().union(*self._table_of)
        return found | {(v,): self.marginal(v) for v in alone}

    def _cells(self, variables: frozenset[int]) -> int:
        return math.prod(map(self._sizes.__getitem__, variables))

    def _gather(self, root: Branch) -> _Cluster:
        clusters: dict[Branch, _Cluster] = {}
        for branch in reversed(list(root.walk())):
            if not branch.children:
                clusters[branch] = _Cluster([branch.upward], [], branch.variables)
                continue
            parts = [clusters.pop(child) for child in branch.children]
            parts.sort(key=lambda part: -self._cells(part.variables))
            for place, part in enumerate(parts):
                if self._cells(parts[0].variables | parts[-1].variables) > _CLUSTER_CELLS:
                    closed = self._close(part)
                    parts[place] = _Cluster([], [closed], closed.variables)
            clusters[branch] = _Cluster(
                [factor for part in parts for factor in part.factors],
                [closed for part in parts for closed in part.branches],
                parts[0].variables | parts[-1].variables,
                branch.summed | parts[0].summed | parts[-1].summed,
            )
        return clusters[root]

    def _close(self, cluster: _Cluster) -> Branch:
        factors, branches, variables, summed = cluster
        sizes, join = self._sizes, partial(Branch.join, self._sizes)
        read_together = len(summed) > 1 and self._cells(variables) <= _CLUSTER_CELLS
        if read_together and (missing := summed.difference(*(f.variables for f in factors))):
            factors = [*factors, Ones(tuple(missing), tuple(sizes[v] for v in missing))]
        parts = pair_off(branches, join, sizes)
        if factors:
            table = Branch.leaf(sum_product(factors, variables, sizes))
            parts = [join(table, parts[0]), parts[1]] if len(parts) == 2 else [table, *parts]
        if read_together:
            self._table_of[summed] = parts[0]
        return join(*parts, summed=summed) if summed or len(parts) > 1 else parts[0]


@lru_cache(maxsize=256)
def _marginaliser(shape: Shape) -> Table:
    """The matrix of zeros and ones that takes a joint table to all its marginals."""
    states = np.indices(shape)
    return np.concatenate([np.eye(size)[states[axis]] for axis, size in enumerate(shape)], axis=-1)
