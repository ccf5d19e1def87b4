"""Seeded questions for the analyses."""

from itertools import combinations

import numpy as np

from bnexplorer.model import Evidence, Network, Node
from tests.oracle import joint, random_finding, random_network


def random_evidence(network, rng, most=5):
    chosen = rng.permutation(len(network.nodes))[: rng.integers(most + 1)]
    return Evidence({network.variables[v]: random_finding(rng, network.nodes[v]) for v in chosen})


def questions(count, *, possible=True, **recipe):
    """A network, evidence and a target, which may itself have a finding."""
    seed = 0
    while count:
        seed += 1
        network, rng = random_network(seed, **recipe), np.random.default_rng(seed)
        evidence = random_evidence(network, rng)
        if joint(network, evidence).any() == possible:
            count -= 1
            yield network, evidence, str(rng.choice(network.variables))


def faint_witnesses(count=120):
    """A cause whose witnesses cancel out but for the first, at a P(e) far below any float."""
    nodes = [Node("cause", ["yes", "no"], [], [0.3, 0.7])]
    for i in range(count + 1):
        yes, no = (1e-5, 4e-5) if i % 2 else (4e-5, 1e-5)
        nodes.append(Node(f"w{i}", ["seen", "not"], ["cause"], [[yes, 1 - yes], [no, 1 - no]]))
    nodes.append(Node("test", ["plus", "minus"], ["cause"], [[0.9, 0.1], [0.2, 0.8]]))
    return Network(nodes), Evidence({f"w{i}": "seen" for i in range(count + 1)})


def entangled(count=50):
    """Findings that tie every pair of roots together, so that no memory holds an answer."""
    roots = [Node(f"r{i}", ["a", "b"], [], [0.5, 0.5]) for i in range(count)]
    table = [[0.9, 0.1], [0.4, 0.6], [0.3, 0.7], [0.2, 0.8]]
    ties = [
        Node(a.name + b.name, ["a", "b"], [a.name, b.name], table)
        for a, b in combinations(roots, 2)
    ]
    return Network(roots + ties), Evidence({tie.name: "a" for tie in ties})
