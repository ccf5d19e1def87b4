"""Forward samples of a network's equations themselves, before any intervals are laid over them."""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bnexplorer.model.ancestry import ancestral_order
from bnexplorer.model.domain import Numbers
from bnexplorer.model.equations.binding import bind, state_key, value_key
from bnexplorer.model.equations.evaluation import Source, draws, evaluate
from bnexplorer.model.equations.functions import Array
from bnexplorer.model.equations.points import shuffled_levels, stretched
from bnexplorer.model.local import Equation
from bnexplorer.model.local.base import Family
from bnexplorer.model.network import Network
from bnexplorer.model.node import Node
from bnexplorer.model.progress import checkpoint
from bnexplorer.model.rows import draw_states
from bnexplorer.model.value import Table

SAMPLES = 4096
"""Of each of three sorts: from the prior, with rare causes made common, and far into the tails."""
_REACH = 18.0
"""In log odds: to tails of about 1e-8."""


def family_of(network: Network, v: int) -> Family:
    nodes = network.nodes
    return Family(nodes[v].variable, tuple(nodes[u].variable for u in network.parents[v]))


def random_for(node: Node) -> np.random.RandomState:
    """A stream for each node, so that an edit elsewhere leaves its samples alone."""
    return np.random.RandomState(zlib.crc32(node.name.encode(errors="replace")))


def flattened(rows: Table) -> Table:
    """Half of each row is shared evenly among its possible states, so that rare ones turn up."""
    possible = rows > 0
    mixed: Table = (rows + possible / np.maximum(possible.sum(axis=1, keepdims=True), 1)) / 2
    return mixed


def equation_samples(network: Network, wanted: Iterable[int]) -> dict[int, Table]:
    """The values of each wanted equation: a row for each sort of sample."""
    equations = {v for v in wanted if network.nodes[v].local.discretised}
    values: dict[int, Array] = {}
    states: dict[int, NDArray[np.intp]] = {}
    found = {}
    for v in ancestral_order(network, equations):
        checkpoint()
        node, family, parents = network.nodes[v], family_of(network, v), network.parents[v]
        quantity, random = family.child.quantity, random_for(node)
        if isinstance(node.local, Equation):
            tree = bind(node.local.expression, family.child, node.local.arguments, family.parents)
            points: dict[Source, Array] = {
                draw: _levels(random, draw.function) for draw in draws(tree)
            }
            for place, u in enumerate(parents):
                points[value_key(place)], points[state_key(place)] = values[u], states[u] * 1.0
            drawn = np.broadcast_to(evaluate(tree, points), 3 * SAMPLES)
            if v in equations:
                found[v] = drawn.reshape(3, SAMPLES)
            low, high = quantity.limits if quantity.automatic else quantity.extent()
            values[v] = drawn.clip(low, high)
            states[v] = quantity.nearest_states(values[v])
            if isinstance(quantity, Numbers) and not quantity.automatic:
                values[v] = quantity.midpoints()[states[v]]
        else:
            given = np.array([states[u] for u in parents], np.intp).reshape(-1, 3 * SAMPLES)
            rows = node.local.rows_given(family, given)
            # A root can be set to a state that its prior rules out.
            rows = np.vstack([rows[:SAMPLES], flattened(rows[SAMPLES:] + 1e-9 * (not parents))])
            states[v] = draw_states(rows, _levels(random))
            lower, upper = (end[states[v]] for end in quantity.bounds())
            values[v] = lower + (upper - lower) * _levels(random)
    return found


def usable(values: Table) -> Table:
    """Without those that are undefined, or too large to square."""
    return values[np.abs(values) < 1e150]


def _levels(random: np.random.RandomState, distribution: str = "") -> Table:
    levels = np.concatenate([shuffled_levels(SAMPLES, random) for _ in range(3)])
    if distribution:
        is_cause = distribution in ("Bernoulli", "Discrete")
        start = SAMPLES if is_cause else 2 * SAMPLES
        far = start + np.flatnonzero(random.random_sample(len(levels) - start) < 0.3)
        levels[far] = stretched(levels[far], 2 * _REACH if is_cause else _REACH)
    return levels
