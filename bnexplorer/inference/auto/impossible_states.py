"""Leaving out the states that can never occur, whatever the evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from bnexplorer.inference.core.findings import full_table
from bnexplorer.inference.engine import AnswerGroup, Engine
from bnexplorer.model import (
    CPT,
    Answer,
    ImpossibleEvidence,
    Likelihood,
    Network,
    Node,
    Observed,
    Table,
)

Mask = NDArray[np.bool_]

# Every answer has to be padded out again, so a slight reduction costs more than it saves.
_SHARE_OF_ENTRIES_LEFT = 0.8


def without_impossible_states(network: Network, engine_for: Callable[[Network], Engine]) -> Engine:
    """An engine for the network, which works on a smaller one if that is much smaller."""
    smaller, possible = _reduce(network)
    if not possible:
        return engine_for(network)
    return _ReducedEngine(network, smaller, possible, engine_for)


def _reduce(network: Network) -> tuple[Network, dict[int, Mask]]:
    possible: dict[int, Mask] = {}  # only for the variables that lose a state
    tables: dict[int, Table] = {}
    for v in network.topological_order:
        table, parents = full_table(network, v), network.parents[v]
        if not possible.keys().isdisjoint(parents):
            masks = [
                possible[p] if p in possible else np.ones(network.sizes[p], bool) for p in parents
            ]
            table = tables[v] = table[reduce(lambda a, b: (a[:, None] & b).ravel(), masks)]
        if np.count_nonzero(table[0]) < network.sizes[v]:
            mask = np.ones(len(table)).dot(table) > 0
            if 0 < np.count_nonzero(mask) < network.sizes[v]:
                possible[v], tables[v] = mask, table[:, mask]
    before = sum(map(network.table_size, range(len(network.nodes))))
    saved = sum(network.table_size(v) - table.size for v, table in tables.items())
    if before - saved >= _SHARE_OF_ENTRIES_LEFT * before:
        return network, {}
    nodes = list(network.nodes)
    for v, table in tables.items():
        node = nodes[v]
        if v in possible:
            states = list(compress(node.states, possible[v]))
            nodes[v] = Node(
                node.name, states, node.parents, table, carries_evidence=node.carries_evidence
            )
        else:  # It keeps its domain, which a child's equation or a finding may need.
            nodes[v] = replace(node, local=CPT(table))
    return Network(nodes), possible


class _ReducedEngine(Engine):
    """Passes questions to an engine for the smaller network, and pads its answers with zeros."""

    def __init__(
        self,
        network: Network,
        smaller: Network,
        possible: dict[int, Mask],
        engine_for: Callable[[Network], Engine],
    ) -> None:
        self._possible, self._engine_for, self._inner = possible, engine_for, engine_for(smaller)
        self._contradicted: set[int] = set()
        super().__init__(network, self._inner.budget)

    def set_tables(self, network: Network) -> None:
        self.network = self.findings.network = network
        smaller, self._possible = _reduce(network)
        if smaller.structure == self._inner.network.structure:
            self._inner.set_tables(smaller)
        else:
            self._inner = self._engine_for(smaller)
            for variable in self.findings.entered:
                self._invalidate(variable)

    def _invalidate(self, variable: int) -> None:
        finding = self.findings.entered.get(variable)
        self._contradicted.discard(variable)
        if finding is not None and variable in self._possible:
            weights = finding.vector(self.network.nodes[variable])[self._possible[variable]]
            if not weights.any():
                self._contradicted.add(variable)
                finding = None
            elif not isinstance(finding, Observed):
                finding = Likelihood(weights)
        self._inner.set_finding(variable, finding)

    def posteriors(self, targets: Sequence[int]) -> list[Table]:
        return list(map(self._padded, targets, self._if_possible().posteriors(targets)))

    def posteriors_in_turn(self, targets: Sequence[int], patient: bool) -> Iterator[AnswerGroup]:
        for group in self._if_possible().posteriors_in_turn(targets, patient):
            yield {
                v: a if a.refusal else Answer(self._padded(v, a.required()))
                for v, a in group.items()
            }

    def posteriors_given(
        self, variable: int, states: Sequence[int], targets: Sequence[int]
    ) -> list[Table]:
        if (mask := self._possible.get(variable)) is not None:
            states = (mask.cumsum() - 1)[states].tolist()
        tables = self._if_possible().posteriors_given(variable, states, targets)
        return [self._padded(v, rows.T).T for v, rows in zip(targets, tables, strict=True)]

    def log_evidence(self) -> float:
        return self._if_possible().log_evidence()

    def _if_possible(self) -> Engine:
        if self._contradicted:
            raise ImpossibleEvidence
        return self._inner

    def _padded(self, variable: int, posterior: Table) -> Table:
        """The posterior, whose states lie along the first axis, with a 0 for each state lost."""
        if (mask := self._possible.get(variable)) is None:
            return posterior
        padded = np.zeros(mask.shape + posterior.shape[1:])
        padded[mask] = posterior
        return padded
