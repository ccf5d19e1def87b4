"""The ancestors of some variables."""

from collections.abc import Iterable

from bnexplorer.model.network import Network


def ancestral_set(network: Network, variables: Iterable[int]) -> set[int]:
    """The variables and all their ancestors. Whatever lies outside it is barren."""
    parents = network.parents
    found = set(variables)
    pending = list(found)
    for v in pending:
        for parent in parents[v]:
            if parent not in found:
                found.add(parent)
                pending.append(parent)
    return found


def ancestral_order(network: Network, variables: Iterable[int]) -> list[int]:
    """The same, parents first."""
    found = ancestral_set(network, variables)
    return [v for v in network.topological_order if v in found]
