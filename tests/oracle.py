"""Random networks, and answers by brute-force enumeration that share no code with the engines."""

import numpy as np

from bnexplorer.model import Likelihood, Network, Node, Observed, RuledOut


def random_network(seed, variables=7, most_parents=3, most_states=3, zeros=0.15):
    """Listed out of topological order, with some zero entries and some one-state variables."""
    rng = np.random.default_rng(seed)
    sizes = [
        1 if rng.random() < 0.08 else rng.integers(2, most_states + 1) for _ in range(variables)
    ]
    nodes = []
    for v, size in enumerate(sizes):
        parents = rng.permutation(v)[: rng.integers(most_parents + 1)]
        table = rng.random((int(np.prod([sizes[p] for p in parents])), size))
        table[rng.random(table.shape) < zeros] = 0
        table[table.sum(axis=1) == 0, 0] = 1
        table /= table.sum(axis=1, keepdims=True)
        nodes.append(
            Node(f"v{v}", [f"s{i}" for i in range(size)], [f"v{p}" for p in parents], table)
        )
    return Network([nodes[v] for v in rng.permutation(variables)])


def random_finding(rng, node):
    kind, state = rng.random(), node.states[rng.integers(len(node.states))]
    if kind < 0.7 or len(node.states) == 1:
        return Observed(state)
    if kind < 0.85:
        return RuledOut((state,))
    return Likelihood(tuple(3 * rng.random(len(node.states))))


def joint(network, evidence=None):
    """P(x, e) for every x, with an axis per variable in the network's order."""
    operands = []
    for v, node in enumerate(network.nodes):
        family = [*network.parents[v], v]
        operands += [node.table.reshape([network.sizes[u] for u in family]), family]
    total = np.einsum(*operands, list(range(len(network.nodes))))
    for name, finding in (evidence or {}).items():
        shape = [-1 if other == name else 1 for other in network.variables]
        total = total * finding.vector(network.node(name)).reshape(shape)
    return total


def posteriors(network, evidence=None):
    table = joint(network, evidence)
    axes = list(range(table.ndim))
    return {
        name: np.einsum(table, axes, [v]) / table.sum() for v, name in enumerate(network.variables)
    }
