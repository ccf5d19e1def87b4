"""Join trees shaped for the executor, for questions that cost enough to repay it."""

from collections.abc import Sequence
from random import Random

from bnexplorer.graphs.dtree import DTree
from bnexplorer.inference.join_tree import Branch

_SECONDS_PER_MOVE = 1e-6
_COOLING = (0.1, 0.0)
# BLAS does about this many multiplications in the time that it takes to move a table's cell.
_TABLE_WEIGHT = 10


def refined_tree(
    leaves: Sequence[Branch], ordering: Sequence[int], sizes: Sequence[int], seconds: float
) -> list[Branch]:
    """The roots of the ordering's tree, after about `seconds` of rearranging its products."""
    dtree = DTree([leaf.variables for leaf in leaves], sizes, ordering)
    dtree.anneal(seconds / _SECONDS_PER_MOVE, _COOLING, _TABLE_WEIGHT, Random(0))
    branches = dict(enumerate(leaves))
    for node, summed in dtree.bottom_up():
        if node >= len(leaves):
            a, b = dtree.children[node]
            branches[node] = Branch.join(sizes, branches[a], branches[b], summed=summed)
        elif summed:
            branches[node] = Branch.join(sizes, leaves[node], summed=summed)
    return [branches[root] for root in dtree.roots]
