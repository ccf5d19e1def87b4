"""Which variables a query can do without: Propositions 1 and 2 of Zhang (1998)."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from bnexplorer.model import Evidence, Network
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.intervention import as_observations, mutilated


def neighbourhood(network: Network, variables: Iterable[str], steps: int = 1) -> frozenset[str]:
    """What lies within some steps in the moral graph. One step adds the Markov blanket."""
    found = rim = set(map(network.index, variables))
    for _ in range(steps):
        families = rim.union(*(network.children[v] for v in rim))
        rim = families.union(*(network.parents[v] for v in families)) - found
        found = found | rim
    return frozenset(network.variables[v] for v in found)


def requisite_tables(
    network: Network, targets: Iterable[int], observed: Container[int], ancestral: Container[int]
) -> set[int]:
    """The variables whose tables bear on the targets.

    This is a walk over the moral graph of the ancestral set that stops at observations. An
    unobserved variable that it does not reach is m-separated.
    """
    parents, children = network.parents, network.children
    pending = [v for v in targets if v not in observed]
    reached = set(pending)
    tables: set[int] = set()
    for v in pending:
        for child in (v, *children[v]):
            if child in ancestral and child not in tables:
                tables.add(child)
                for member in (child, *parents[child]):
                    if member not in reached and member not in observed:
                        reached.add(member)
                        pending.append(member)
    return tables


@dataclass(frozen=True)
class Relevance:
    """Every variable is in exactly one of `kept`, `barren` and `separated`."""

    targets: frozenset[str]
    observed: frozenset[str]
    kept: frozenset[str]
    barren: frozenset[str]
    separated: frozenset[str]
    idle_findings: frozenset[str]
    """The variables whose findings cannot change any target's posterior."""

    def reason(self, variable: str, network: Network | None = None) -> str:
        """Why the variable is pruned or kept, in a sentence. The network supplies titles."""
        target = "the targets"
        if len(self.targets) == 1:
            [name] = self.targets
            target = network.node(name).label if network else name
        if variable in self.barren:
            return f"Barren: it leads neither to {target} nor to a finding, so it sums out to 1."
        if variable in self.separated:
            return (
                f"M-separated: once barren nodes are gone, no path in the moral graph "
                f"reaches {target} from it without passing an observed node."
            )
        if variable in self.targets:
            return "Kept: it is a target."
        if variable in self.idle_findings:
            return f"Observed, but given the other findings it cannot affect {target}."
        if variable in self.observed:
            return f"Observed, and it bears on {target}."
        return f"Kept: a path in the moral graph reaches {target} past no observed node."


def relevance(
    network: Network, targets: str | Iterable[str], evidence: Evidence | Iterable[str] = ()
) -> Relevance:
    """Which variables a query can do without, as barren or m-separated, and which it keeps.

    Args:
        targets: The variables asked about.
        evidence: The findings, or just the names of the observed variables.

    Raises:
        UnknownName: There is no such variable.

    Example:
        >>> from bnexplorer import Node
        >>> rain = Node("Rain", ["yes", "no"], [], [0.2, 0.8])
        >>> wet = Node("Wet", ["yes", "no"], ["Rain"], [[0.9, 0.1], [0.1, 0.9]])
        >>> relevance(Network([rain, wet]), "Rain").barren
        frozenset({'Wet'})
    """

    def numbers(names: str | Iterable[str]) -> set[int]:
        return set(map(network.index, [names] if isinstance(names, str) else names))

    def names(variables: Iterable[int]) -> frozenset[str]:
        return frozenset(network.variables[v] for v in variables)

    wanted = numbers(targets)
    observed = findings = numbers(evidence)
    if isinstance(evidence, Mapping):
        evidence = Evidence.of(evidence)
        network = mutilated(network, evidence)
        observed = numbers(as_observations(evidence).observed)
    ancestral = ancestral_set(network, wanted | findings | network.evidence_carriers)
    tables = requisite_tables(network, wanted, observed, ancestral)
    mentioned = tables.union(wanted, *(network.parents[v] for v in tables))
    return Relevance(
        targets=names(wanted),
        observed=names(observed),
        kept=names(tables | observed),
        barren=frozenset(network.variables) - names(ancestral),
        separated=names(ancestral - tables - observed),
        idle_findings=names(findings - mentioned),
    )
