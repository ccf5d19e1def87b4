"""Expected utilities as sums of products, planned for the one executor.

A stand-in variable numbers the layers of a sum. In layer 0 every utility counts as 1, which gives
the probability to divide by, and in layer i only the i-th utility counts. No utility is shifted or
subtracted, so one of -1e23 costs the others no precision.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bnexplorer.graphs.elimination import find_ordering
from bnexplorer.graphs.moral import interaction_graph
from bnexplorer.graphs.relevance import requisite_tables
from bnexplorer.inference.core.arithmetic import LOG_SUM_PRODUCT, SUM_PRODUCT, Arithmetic
from bnexplorer.inference.core.executor import Executor
from bnexplorer.inference.core.factor import Factor, Ones, Scope, Source, product
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.core.join_tree import Branch, JoinTree, grow
from bnexplorer.inference.core.plan import Plan, refuse_if_hopeless
from bnexplorer.inference.core.solver import TRUSTED_TOTAL, Solver
from bnexplorer.inference.decisions.diagram import Utility
from bnexplorer.inference.ve import sum_out_in_turn
from bnexplorer.model import ImpossibleEvidence, Table
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.progress import checkpoint

_LAYERS = -1
_NOTHING = Utility((), np.zeros(()), frozenset())
_SHARED_CELLS = 1 << 20  # utilities share an elimination while their layers hold no more than this


class Requisite(NamedTuple):
    """All that some utilities depend on, once some variables are known."""

    tables: tuple[int, ...]
    known: Scope
    """The known variables that matter, less those that a finding has settled."""
    mentioned: frozenset[int]
    """The variables whose findings matter."""


def requisite(findings: Findings, utilities: Iterable[Utility], known: Set[int]) -> Requisite:
    network, observed = findings.network, findings.observed.keys()
    targets = {v for utility in utilities for v in utility.scope}
    ancestral = ancestral_set(network, findings.informed.union(targets, known))
    tables = requisite_tables(network, targets, observed | known, ancestral)
    mentioned = targets.union(tables, *map(network.parents.__getitem__, tables))
    kept = [v for v in mentioned if v in known and v not in observed and network.sizes[v] > 1]
    return Requisite(tuple(sorted(tables)), tuple(sorted(kept)), frozenset(mentioned))


def instantiated(findings: Findings, utility: Utility) -> Utility:
    """The utility with each observed variable in its state."""
    observed = findings.observed
    if observed.keys().isdisjoint(utility.scope):
        return utility
    index = [observed.get(v, slice(None)) for v in utility.scope]
    scope = tuple([v for v in utility.scope if v not in observed])
    return Utility(scope, utility.table[(*index, ...)], utility.nodes)


def aligned(table: Table, scope: Scope, axes: Scope) -> Table:
    """The table with its axes in this order, and one of length 1 for each that it lacks."""
    shape = [table.shape[scope.index(v)] if v in scope else 1 for v in axes]
    return table.transpose([scope.index(v) for v in axes if v in scope]).reshape(shape)


def expected_sum(
    findings: Findings, utilities: Sequence[Utility], needed: Requisite, budget: int
) -> Table:
    """E[the sum of the utilities | the known variables, e], or 0 where that is impossible."""
    total = np.zeros([findings.network.sizes[v] for v in needed.known])
    for layers, _ in _in_batches(findings, utilities, needed.tables, needed.known, budget):
        total += layers.sum(axis=0)
    return total


def expected_values(findings: Findings, utilities: Sequence[Utility], budget: int) -> Table:
    """E[utility | e] for each. Raises `ImpossibleEvidence`."""
    scopes = [utility.scope for utility in utilities]
    # No m-separated table is pruned, since the findings may clash there.
    tables = sorted(ancestral_set(findings.network, findings.informed.union(*scopes)))
    batches = list(_in_batches(findings, utilities or [_NOTHING], tables, (), budget))
    if not all(possible for _, possible in batches):
        raise ImpossibleEvidence
    return np.concatenate([layers for layers, _ in batches])[: len(utilities)]


def _in_batches(
    findings: Findings,
    utilities: Sequence[Utility],
    tables: Iterable[int],
    kept: Scope,
    budget: int,
) -> Iterator[tuple[Table, bool]]:
    """`_expected` for as many of the utilities at a time as are worth one elimination."""
    sizes = findings.network.sizes
    utilities = [instantiated(findings, utility) for utility in utilities]
    factors = [factor for v in tables for factor in findings.factors(v)]
    largest = max([math.prod([sizes[v] for v in kept]), *(u.table.size for u in utilities)])
    together = max(1, math.isqrt(_SHARED_CELLS // largest))
    for start in range(0, len(utilities), together):
        checkpoint()
        yield _expected(factors, utilities[start : start + together], kept, budget)


def _expected(
    factors: Sequence[Source], utilities: Sequence[Utility], kept: Scope, budget: int
) -> tuple[Table, bool]:
    """E[utility | kept, e] for each, along a first axis; and whether the factors allow e at all."""
    scopes = [f.scope for f in factors] + [(_LAYERS, *utility.scope) for utility in utilities]
    shapes = [f.shape for f in factors] + [(len(utilities) + 1, *u.table.shape) for u in utilities]
    # Numbered afresh, the stages of a process and the answers to a question share one plan.
    variables = list(dict.fromkeys([v for scope in scopes for v in scope]))
    number = {v: place for place, v in enumerate(variables)}
    summation = _summation(
        tuple([tuple(map(number.__getitem__, scope)) for scope in scopes]),
        tuple(shapes),
        frozenset([number[v] for v in (_LAYERS, *kept) if v in number]),
    )
    refuse_if_hopeless(summation.ordering, budget)
    plan, sources = summation.plan, summation.sources
    plan.require(budget)
    [result] = plan.outputs

    def layers(arithmetic: Arithmetic, values: Sequence[Table]) -> Table:
        tables = list(map(arithmetic.table_of, factors))
        for place, table in enumerate(values, 1):
            layered = np.ones((len(values) + 1, *table.shape))
            layered[place] = table
            tables.append(arithmetic.encode(layered))
        executor = Executor(arithmetic)
        executor.tables.update(zip(sources, tables, strict=True))
        executor.run(plan)
        scope = tuple(map(variables.__getitem__, result.scope))
        return aligned(executor.table(result), scope, (_LAYERS, *kept))

    sums = layers(SUM_PRODUCT, [utility.table for utility in utilities])
    if sums[0].min() >= TRUSTED_TOTAL or _least_product(factors) >= TRUSTED_TOTAL:
        return sums[1:] / np.where(sums[0] > 0, sums[0], 1), bool(sums[0].any())
    # Logarithms have no sign, so gains and losses are summed apart.
    parts = []
    for sign in (1, -1):
        logs = layers(LOG_SUM_PRODUCT, [np.maximum(sign * u.table, 0) for u in utilities])
        parts.append(np.exp(logs[1:] - np.where(logs[0] > -math.inf, logs[0], 0)))
    return parts[0] - parts[1], bool(logs[0].max() > -math.inf)


def _least_product(factors: Iterable[Source]) -> float:
    """No product of their entries lies between 0 and this."""
    return math.prod(
        [f.table.min(where=f.table > 0, initial=1) if f.logs is None else 0 for f in factors]
    )


class _Summation:
    """How to sum all but `kept` out of tables of these shapes, which are bound to `sources`."""

    def __init__(
        self, scopes: tuple[Scope, ...], shapes: tuple[tuple[int, ...], ...], kept: frozenset[int]
    ) -> None:
        size_of: dict[int, int] = {}
        self.sources: list[Factor] = []
        for place, (scope, shape) in enumerate(zip(scopes, shapes, strict=True)):
            size_of.update(zip(scope, shape, strict=True))
            self.sources.append(Source(scope, np.broadcast_to(1.0, shape), place))
        self._sizes = [size_of[v] for v in range(len(size_of))]
        self.ordering = find_ordering(interaction_graph(scopes), self._sizes, keep=kept)

    @cached_property
    def plan(self) -> Plan:
        steps = sum_out_in_turn(self.sources, self.ordering.variables, self._sizes)
        return Plan([steps[-1].result])


_summation = lru_cache(maxsize=512)(_Summation)


def joint_posteriors(
    factors: Iterable[Factor], scopes: Collection[Scope], sizes: Sequence[int], budget: int
) -> dict[Scope, Table]:
    """The normalised product of the factors, summed down to each scope, in one propagation."""
    probes = {s: Branch.leaf(Ones(s, tuple([sizes[v] for v in s]))) for s in scopes if s}
    leaves = [*map(Branch.leaf, factors), *probes.values()]
    ordering = find_ordering(interaction_graph([leaf.variables for leaf in leaves]), sizes)
    refuse_if_hopeless(ordering, budget)
    rank = {v: place for place, v in enumerate(ordering.variables)}
    tree = JoinTree(grow(leaves, rank, sizes, {}))
    joints = [product(probe.upward, tree.downward(probe), set(s)) for s, probe in probes.items()]
    tables, _ = Solver(budget).solve(Plan([*joints, *tree.totals]))
    found = {
        scope: aligned(table.reshape(joint.shape), joint.scope, scope)
        for scope, joint, table in zip(probes, joints, tables, strict=False)
    }
    return {(): np.ones(()), **found}
