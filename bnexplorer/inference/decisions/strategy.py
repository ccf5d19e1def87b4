"""A policy for each open decision, and what follows from acting on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bnexplorer.inference.core.factor import Scope, Source
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.decisions.diagram import Utility
from bnexplorer.inference.decisions.expectation import (
    expected_values,
    instantiated,
    joint_posteriors,
)
from bnexplorer.inference.decisions.policy import Policy
from bnexplorer.model import ImpossibleEvidence, Network, Table, WeightedSum
from bnexplorer.model.ancestry import ancestral_set


@dataclass(frozen=True, eq=False)
class Strategy:
    """The best way to act, given some findings. Its questions raise `ImpossibleEvidence`."""

    model: Network
    findings: Findings
    """On the model as chance nodes, with the arcs into the intervened variables cut."""
    policies: dict[int, Policy]
    """Those of the decisions that are not fixed."""
    next_decision: int | None
    """The first of those that is still to be made."""
    past: dict[int, int]
    """The decisions that some finding comes after, each with such a finding's variable."""
    tables: dict[int, Utility]
    weights: dict[int, float]
    remaining: Sequence[Utility] | None
    """What backward induction leaves of the total, with the next decision's worth last.

    None if an open decision counts as made, so that it did not reach them all.
    """
    budget: int

    @property
    def expected_utility(self) -> float:
        if self.remaining is None:
            return self._total(left_out=frozenset())
        return math.fsum(self._values[: len(self.remaining)])

    @property
    def next_options(self) -> Table:
        """The expected total for each option of the next decision; NaN if it is ruled out."""
        assert self.next_decision is not None
        policy = self.policies[self.next_decision]
        if self.remaining is None:
            by_row = policy.utilities.reshape(policy.choices.size, -1)
            own: Table = (self.chances(self.next_decision).reshape(-1, 1) * by_row).sum(axis=0)
            return own + self._total(left_out=policy.value.nodes)
        count = len(self.remaining)
        return self._values[count:] + math.fsum(self._values[: count - 1])

    @cached_property
    def node_utilities(self) -> dict[int, float]:
        """The expected value of each utility node."""
        found = {}
        for v in self.model.topological_order:
            if v in self.tables:
                values, chances = self.outcomes(v)
                found[v] = float(values @ chances)
            elif isinstance(local := self.model.nodes[v].local, WeightedSum):
                terms = zip(local.weights, self.model.parents[v], strict=True)
                found[v] = math.fsum([weight * found[parent] for weight, parent in terms])
        return found

    def check_possible(self) -> None:
        """Raise if a finding that follows an open decision cannot occur after its best option."""
        if self.remaining is None:
            self._joints  # noqa: B018

    def outcomes(self, utility: int) -> tuple[Table, Table]:
        """The entries of a utility node's table that the findings leave, and their chances."""
        own = instantiated(self.findings, self.tables[utility])
        return own.table.ravel(), self._joints[own.scope].ravel()

    def chances(self, decision: int) -> Table:
        """How probable each state of an open decision's requisite information is."""
        observed, given = self.findings.observed, self.policies[decision].given
        chances = np.zeros(self.policies[decision].choices.shape)
        index = tuple([observed.get(v, slice(None)) for v in given])
        chances[index] = self._joints[tuple([v for v in given if v not in observed])]
        return chances

    @cached_property
    def _values(self) -> Table:
        """The expected value of each remaining term, and then of each of the next options."""
        assert self.remaining is not None
        options = []
        if self.next_decision is not None:
            policy = self.policies[self.next_decision]
            tables = np.moveaxis(policy.utilities, -1, 0)
            options = [Utility(policy.given, np.asarray(table), frozenset()) for table in tables]
        return expected_values(self.findings, [*self.remaining, *options], self.budget)

    def _total(self, left_out: frozenset[int]) -> float:
        own = self.node_utilities
        return math.fsum([w * own[v] for v, w in self.weights.items() if v not in left_out])

    @cached_property
    def _joints(self) -> dict[Scope, Table]:
        """The posterior of each utility's parents, and of each policy's requisite information."""
        findings, sizes = self.findings, self.findings.network.sizes
        terms = [*self.tables.values(), *(policy.value for policy in self.policies.values())]
        scopes = dict.fromkeys([instantiated(findings, term).scope for term in terms])
        factors = []
        for v in sorted(ancestral_set(findings.network, findings.informed.union(*scopes))):
            if v in self.policies and sizes[v] > 1:
                policy = self.policies[v]
                rule = instantiated(
                    findings, Utility((*policy.given, v), policy.table, frozenset())
                )
                factors.append(Source(rule.scope, rule.table, v))
            else:
                factors += findings.factors(v)
        try:
            return joint_posteriors(factors, scopes, sizes, self.budget)
        except ImpossibleEvidence:
            if not (
                made := [self.model.variables[v] for v in sorted(self.policies) if v in self.past]
            ):
                raise
            raise ImpossibleEvidence(
                "The findings cannot all hold under the best strategy. If another choice was "
                f"made at {' or '.join(map(repr, made))}, fix it."
            ) from None
