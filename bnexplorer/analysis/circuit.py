"""One plan that carries many cases at once, and reads marginals or derivatives off its tree.

The cases are the states of a stand-in variable, which is in every evidence factor and is
eliminated last. P(e) is linear in each factor, so a leaf's downward message is its derivative
with respect to that factor (Darwiche, 2003). Nothing is divided out, so zeros need no care.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnexplorer.inference.auto.global_ordering import GlobalOrdering
from bnexplorer.inference.budget import default_budget
from bnexplorer.inference.core.arithmetic import LOG_SUM_PRODUCT, Arithmetic
from bnexplorer.inference.core.executor import Executor
from bnexplorer.inference.core.factor import Factor, Source, product
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.core.join_tree import Branch, JoinTree
from bnexplorer.inference.core.plan import BYTES_PER_CELL, Plan, refuse_if_hopeless
from bnexplorer.inference.core.refinement import refined_tree
from bnexplorer.inference.core.solver import run_without_underflow
from bnexplorer.inference.garbage_collection import collector_paused
from bnexplorer.model import Evidence, ImpossibleEvidence, Network, Table, TooLarge
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.progress import checkpoint
from bnexplorer.ordering.search import OrderingSearch, SearchSettings

Places = NDArray[np.intp]

_CELLS_PER_RUN = 1 << 21  # more cases at once would only spill out of the processor's cache
_MOST_CASES_PER_RUN = 1024
_COPIES_OF_A_CELL = 8  # in two messages and their rearrangements, with room to spare
_RETAINED_CELLS = 1 << 10
_MOST_OPERATIONS_FOR_ANY_EVIDENCE = 10**7
_MOST_SEARCH_SECONDS = 5


class Readout(Enum):
    MARGINAL = "P(x, e) for each state x"
    FINDING = "the derivative of P(e) for each entry of the evidence factor"
    TABLE = "the derivative of P(e) for each entry of the table"


class CircuitSpec(NamedTuple):
    """Which variables a circuit takes findings on, what it reads out, and for how many cases."""

    weighed: tuple[int, ...]
    """The variables that have an evidence factor, which may differ from case to case."""
    readout: Readout
    read: tuple[int, ...]
    cases: int
    instantiated: Evidence = Evidence()
    """Observations that every case shares, on other variables."""

    @classmethod
    def splitting(
        cls, findings: Findings, variable: int, readout: Readout, read: tuple[int, ...], cases: int
    ) -> "CircuitSpec":
        """For `Circuit.run_split`, where the cases differ only in this variable."""
        names = findings.network.variables
        shared = findings.observed.keys() - {variable}
        weighed = tuple(findings.weights.keys() - shared | {variable})
        observations = Evidence({names[v]: findings.entered[v] for v in shared})
        return cls(weighed, readout, read, cases, observations)


class Circuit:
    """One plan that answers many cases at once. See `weights` and `results` for its layout."""

    @collector_paused()
    def __init__(self, network: Network, spec: CircuitSpec, memory_budget: int | None) -> None:
        budget = default_budget() if memory_budget is None else memory_budget
        self._findings = findings = Findings(network, spec.instantiated)
        needed = ancestral_set(network, findings.informed.union(spec.weighed, spec.read))
        tables = {v: findings.table(v) for v in sorted(needed)}
        scopes = [table.scope for table in tables.values()]
        search = OrderingSearch(scopes, network.sizes, SearchSettings(queries=spec.cases))
        refuse_if_hopeless(search.best, budget)
        ordering = search.run(_MOST_SEARCH_SECONDS)

        room = min(_CELLS_PER_RUN, budget // (_COPIES_OF_A_CELL * BYTES_PER_CELL))
        # No factor may have an axis of length 1, so a single case is run twice over.
        self.width = max(2, min(spec.cases, room // (ordering.cells + 1), _MOST_CASES_PER_RUN))
        self._case, self._sizes = len(network.nodes), (*network.sizes, self.width)
        self._evidence_factors = {v: self._evidence_factor(v) for v in spec.weighed}
        self.weights = end_to_end(spec.weighed, [network.sizes[v] for v in spec.weighed])
        self._states = sum(network.sizes[v] for v in spec.weighed)

        factors = [*tables.values(), *self._evidence_factors.values()]
        leaves = {f: Branch(f.variables | {self._case}, f.cells, None, upward=f) for f in factors}
        order = [*ordering.variables, self._case]
        tree = JoinTree(refined_tree(list(leaves.values()), order, self._sizes, seconds=0))
        outputs: list[tuple[Factor, Sequence[int]]] = []
        for v in spec.read:
            if spec.readout is Readout.TABLE:
                outputs.append((tree.downward(leaves[tables[v]]), (*network.parents[v], v)))
            elif spec.readout is Readout.FINDING:
                outputs.append((tree.downward(leaves[self._evidence_factors[v]]), (v,)))
            else:
                leaf = leaves[self._evidence_factors.get(v, tables[v])]
                outputs.append((product(leaf.upward, tree.downward(leaf), {v, self._case}), (v,)))
        outputs.append((tree.marginal(self._case), ()))

        self._plan = Plan([factor for factor, _ in outputs], retain=_RETAINED_CELLS)
        self._plan.require(budget)
        places = list(self._lay_out(outputs))
        self.results = end_to_end(spec.read, map(len, places[:-1]))
        self._places = np.concatenate(places)

    @property
    def operations(self) -> int:
        """The multiplications in one run, which carries `width` cases."""
        return self._plan.operations

    def run(self, weights: Table) -> tuple[Table, Table]:
        """The logarithms of the readouts and of P(e), with a column per case.

        `weights` has a row for each state of the weighed variables. None may exceed 1.
        """
        logs, in_logarithms = run_without_underflow(
            lambda arithmetic, cases: self._in_chunks(
                arithmetic.encode(weights[:, cases]), arithmetic
            ),
            lambda found: found[-1],
        )
        with np.errstate(divide="ignore"):
            np.log(logs, out=logs, where=~in_logarithms)
        return logs[:-1], logs[-1]

    def run_split(
        self,
        findings: Findings,
        variable: int | None = None,
        allowed: NDArray[np.bool_] | None = None,
        *,
        in_logarithms: bool = False,
    ) -> tuple[Table, Table]:
        """The same for one set of findings, split into a case for each state of a variable.

        `allowed` splits it otherwise, with a row for each state and a column for each case. Only
        the sum of the cases is kept from underflow, unless all is done `in_logarithms`.

        Raises:
            ImpossibleEvidence: Every case is impossible.
        """
        if allowed is None:
            allowed = np.eye(1 if variable is None else self._sizes[variable], dtype=bool)
        weights = np.zeros((self._states, allowed.shape[1]))
        for v in findings.weights.keys() & self.weights.keys():
            weights[self.weights[v]] = findings.log_weights(v)[:, None]
        if variable is not None:
            weights[self.weights[variable]][~allowed] = -np.inf
        if in_logarithms:
            logs = self._in_chunks(weights, LOG_SUM_PRODUCT)
        else:
            logs, retried = run_without_underflow(
                lambda arithmetic, _: self._in_chunks(
                    weights if arithmetic.logarithmic else np.exp(weights), arithmetic
                ),
                lambda found: np.full(found.shape[1], found[-1].max()),
            )
            logs = logs if retried.any() else LOG_SUM_PRODUCT.encode(logs)
        if logs[-1].max() == -np.inf:
            raise ImpossibleEvidence
        return logs[:-1], logs[-1]

    def _in_chunks(self, weights: Table, arithmetic: Arithmetic) -> Table:
        """The outputs for weights that are already in this arithmetic."""
        cases = weights.shape[1]
        found = np.empty((len(self._places), cases))
        zero = arithmetic.encode(np.zeros(1))
        for start in range(0, cases, self.width):
            checkpoint()
            chunk = weights.take(np.arange(start, start + self.width), axis=1, mode="clip")
            executor = Executor(arithmetic)
            for v, factor in self._evidence_factors.items():
                executor.tables[factor] = chunk[self.weights[v]]
            executor.run(self._plan)
            tables = map(executor.tables.__getitem__, self._plan.outputs)
            entries = np.concatenate([zero, *tables], axis=None)
            found[:, start : start + self.width] = entries[self._places[:, : cases - start]]
        return found

    def _evidence_factor(self, variable: int) -> Source:
        scope = (variable, self._case) if self._sizes[variable] > 1 else (self._case,)
        return Source(scope, np.ones([self._sizes[v] for v in scope]), variable, is_finding=True)

    def _lay_out(self, outputs: Iterable[tuple[Factor, Sequence[int]]]) -> Iterator[Places]:
        """Where each entry over the variables is, once the outputs follow a zero end to end."""
        observed, start = self._findings.observed, 1
        for factor, variables in outputs:
            axes = [v for v in (*variables, self._case) if self._sizes[v] > 1]
            free = [v for v in axes if v not in observed]
            cells = np.arange(start, start + factor.cells).reshape(factor.shape)
            cells = cells.transpose([factor.scope.index(v) for v in free if v in factor.scope])
            places = np.zeros([self._sizes[v] for v in axes], np.intp)
            places[tuple(observed.get(v, slice(None)) for v in axes)] = cells.reshape(
                [self._sizes[v] if v in factor.scope else 1 for v in free]
            )
            yield places.reshape(-1, self.width)
            start += factor.cells


def end_to_end(variables: Iterable[int], lengths: Iterable[int]) -> dict[int, slice]:
    bounds = [0, *accumulate(lengths)]
    return dict(zip(variables, map(slice, bounds, bounds[1:]), strict=True))


def circuit_for(network: Network, spec: CircuitSpec, memory_budget: int | None) -> Circuit:
    """A circuit that serves the spec: on a small network, one that serves any evidence."""
    whole = _for_any_evidence(network, spec.readout, spec.cases, memory_budget)
    return whole or Circuit(network, spec, memory_budget)


@lru_cache(maxsize=8)
def _for_any_evidence(
    network: Network, readout: Readout, cases: int, memory_budget: int | None
) -> Circuit | None:
    if GlobalOrdering(network, None).operations > _MOST_OPERATIONS_FOR_ANY_EVIDENCE:
        return None
    everything = tuple(range(len(network.nodes)))
    try:
        return Circuit(network, CircuitSpec(everything, readout, everything, cases), memory_budget)
    except TooLarge:
        return None
