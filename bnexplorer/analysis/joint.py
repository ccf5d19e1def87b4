"""Several variables at once: their joint posterior, and the most probable explanation."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bnexplorer.inference.budget import default_budget
from bnexplorer.inference.compile import WIDE_GATE, compile_model
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.core.plan import Plan, refuse_if_hopeless
from bnexplorer.inference.core.solver import Solver
from bnexplorer.inference.engine_cache import cached_inference
from bnexplorer.inference.ve import sum_out_in_turn
from bnexplorer.model import BNExplorerError, Evidence, Likelihood, Network, Table
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.display import format_count
from bnexplorer.ordering.search import OrderingSearch, SearchSettings

MOST_JOINT_STATES = 1_000_000
MOST_JOINT_VARIABLES = 32
_MOST_SEARCH_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Joint:
    """The joint posterior of a few variables."""

    variables: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    table: Table
    """With an axis per variable."""

    @property
    def most_probable(self) -> tuple[dict[str, str], float]:
        """The best joint state, with every other variable summed out, and its probability."""
        [(states, probability)] = self.ranked(1)
        return dict(zip(self.variables, states, strict=True)), probability

    def ranked(self, count: int | None = None) -> list[tuple[tuple[str, ...], float]]:
        """The joint states and their probabilities, the most probable first."""
        best = np.argsort(-self.table, axis=None, kind="stable")[:count]
        columns = zip(self.states, np.unravel_index(best, self.table.shape), strict=True)
        names = [[states[i] for i in column.tolist()] for states, column in columns]
        return list(zip(zip(*names, strict=True), self.table.take(best).tolist(), strict=True))


def joint_posterior(
    network: Network,
    evidence: Evidence,
    variables: Iterable[str],
    *,
    memory_budget: int | None = None,
) -> Joint:
    """P(variables | evidence), by eliminating everything else.

    Args:
        variables: They give the axes of the table, in order.
        memory_budget: In bytes; by default, half of what is free.

    Raises:
        BNExplorerError: There are over 32 variables, or over a million joint states.
        ImpossibleEvidence: P(e) is 0.
        TooLarge: It needs more memory than `memory_budget`, in bytes.

    Example:
        >>> from bnexplorer.workspace.gallery import sample
        >>> asia, xray = sample("asia").load(), Evidence({"X-ray": "abnormal"})
        >>> joint_posterior(asia, xray, ["Smoker", "Lung cancer"]).most_probable[0]
        {'Smoker': 'yes', 'Lung cancer': 'yes'}
    """
    network, evidence = compile_model(network, evidence, WIDE_GATE)
    names = (variables,) if isinstance(variables, str) else tuple(dict.fromkeys(variables))
    wanted, sizes = list(map(network.index, names)), network.sizes
    shape = [sizes[v] for v in wanted]
    if not 0 < len(wanted) <= MOST_JOINT_VARIABLES:
        raise BNExplorerError(f"A joint posterior needs 1 to {MOST_JOINT_VARIABLES} variables.")
    if math.prod(shape) > MOST_JOINT_STATES:
        raise BNExplorerError(
            f"These variables have {format_count(math.prod(shape))} joint states, "
            f"over the limit of {MOST_JOINT_STATES:,}: choose fewer."
        )
    findings = Findings(network, evidence)
    for v in findings.observed.keys() & wanted:  # as a likelihood, it keeps its axis
        findings.set(v, Likelihood(findings.weights[v]))
    tables = sorted(ancestral_set(network, findings.informed.union(wanted)))
    factors = [factor for v in tables for factor in findings.factors(v)]
    kept = [v for v in wanted if sizes[v] > 1]

    budget = default_budget() if memory_budget is None else memory_budget
    search = OrderingSearch([kept, *(f.scope for f in factors)], sizes, SearchSettings(queries=1))
    refuse_if_hopeless(search.best, budget)
    others = [v for v in search.run(_MOST_SEARCH_SECONDS).variables if v not in kept]
    result = sum_out_in_turn(factors, others, sizes)[-1].result
    [flat], _ = Solver(budget).solve(Plan([result]))
    table = flat.reshape(result.shape).transpose([result.scope.index(v) for v in kept])
    return Joint(names, tuple(map(network.states, names)), table.reshape(shape))


@dataclass(frozen=True)
class MostProbable:
    """The most probable explanation (MPE)."""

    assignment: dict[str, str]
    """A state for every variable that is not observed outright."""
    log10_joint: float
    """log10 P(assignment, e)."""
    log10_posterior: float
    """log10 P(assignment | e)."""


def explanation(
    network: Network, evidence: Evidence, *, memory_budget: int | None = None
) -> MostProbable:
    """The most probable explanation, with its probability given the evidence.

    Args:
        evidence: Findings of any kind.
        memory_budget: In bytes; by default, half of what is free.

    Raises:
        ImpossibleEvidence: P(e) is 0.
        TooLarge: It needs more memory than `memory_budget`, in bytes.

    Example:
        >>> from bnexplorer.workspace.gallery import sample
        >>> asia, xray = sample("asia").load(), Evidence({"X-ray": "abnormal"})
        >>> explanation(asia, xray).assignment["Lung cancer"]
        'yes'
    """
    inference = cached_inference(network, Evidence(evidence), memory_budget)
    log10_evidence, best = inference.log10_evidence(), inference.mpe()
    return MostProbable(
        best.assignment, best.log10_joint, min(0.0, best.log10_joint - log10_evidence)
    )
