"""An influence diagram's solution, as its user reads it: options, policies and what to find out."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bnexplorer.inference.budget import default_budget
from bnexplorer.inference.compile import decision_solver
from bnexplorer.inference.core.distributions import normalised
from bnexplorer.inference.decisions.diagram import decision_order, implied_arcs, information
from bnexplorer.inference.decisions.strategy import Strategy
from bnexplorer.model import BNExplorerError, Evidence, Kind, Network, Table, TooLarge
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.progress import checkpoint
from bnexplorer.model.rows import row_index, row_states

MOST_RULES = 5000

_ROUNDING = 1e-13


@dataclass(frozen=True)
class PolicyRule:
    """What to choose in one situation."""

    states: tuple[str, ...]
    option: str
    probability: float
    """Of the situation, under the best strategy."""
    margin: float
    """How much more the option is expected to be worth there than the next best; NaN if none."""


@dataclass(frozen=True, eq=False)
class SolvedDecision:
    """One decision, solved."""

    decision: str
    utilities: Table | None
    """The expected total if it were fixed at each option; NaN for one that is ruled out.

    None if it is made, or was left out of the comparison.
    """
    probabilities: Table
    """How often each option is taken."""
    fixed: bool
    made: bool
    """Whether a finding comes after it, so that its options are no longer open."""
    given: tuple[str, ...]
    """The variables that the choice turns on, in the situations that can arise."""
    rules: tuple[PolicyRule, ...]
    """One for each of their states that can arise, up to the `MOST_RULES` likeliest."""
    situations: int
    """How many can arise."""


@dataclass(frozen=True, eq=False)
class SolvedDiagram:
    """An influence diagram's best strategy, and its expected utility."""

    expected_utility: float
    choices: tuple[SolvedDecision, ...]
    """In the order in which they are made."""
    next_decision: str | None
    """The first that is neither fixed nor made."""
    order_is_chosen: bool
    """Whether the arcs leave that order open, so that it follows the order of the nodes."""
    implied_arcs: tuple[tuple[str, str], ...]
    """The informational arcs that no forgetting adds."""


def decide(
    network: Network,
    evidence: Evidence,
    *,
    compare: Collection[str] | None = None,
    memory_budget: int | None = None,
) -> SolvedDiagram:
    """The best strategy of an influence diagram. To observe a decision is to fix the choice.

    Args:
        network: An influence diagram.
        evidence: Findings of any kind.
        compare: The decisions whose options to compare, besides the next one; by default, all.
            Each of those options takes another solution.
        memory_budget: In bytes; by default, half of what is free.

    Raises:
        BNExplorerError: The network has no utility node.
        ImpossibleEvidence: P(e) is 0.
        TooLarge: It needs more memory than `memory_budget`, in bytes.

    Example:
        >>> from bnexplorer.workspace.gallery import sample
        >>> oil = sample("oil").load()
        >>> [rule.option for rule in decide(oil, Evidence()).choices[1].rules]
        ['yes', 'yes', 'no']
    """
    model, evidence = network.unroll(), Evidence(evidence)
    strategy = best_strategy(model, evidence, memory_budget)
    expected_utility, order = strategy.expected_utility, decision_order(model)
    choices: list[SolvedDecision] = []
    for name in order:
        checkpoint("Comparing the options", len(choices) / len(order))
        v, solver = model.index(name), decision_solver(model)
        made = v in strategy.past
        wanted = compare is None or name in compare or v == strategy.next_decision
        utilities = solver.options(evidence, strategy.budget, v) if wanted and not made else None
        if v in strategy.policies:
            choices.append(_open_choice(strategy, v, utilities))
        else:
            taken = strategy.findings.weights[v].copy()
            choices.append(SolvedDecision(name, utilities, taken, True, made, (), (), 0))
    ordered = all(
        model.index(first) in ancestral_set(model, [model.index(second)])
        for first, second in pairwise(order)
    )
    ahead = next((c.decision for c in choices if not (c.fixed or c.made)), None)
    arcs = tuple(implied_arcs(model))
    return SolvedDiagram(expected_utility, tuple(choices), ahead, not ordered, arcs)


def best_strategy(model: Network, evidence: Evidence, memory_budget: int | None) -> Strategy:
    if not model.of_kind(Kind.UTILITY):
        raise BNExplorerError("The network has no utility node, so no option is worth more.")
    model.check(evidence)
    budget = default_budget() if memory_budget is None else memory_budget
    return decision_solver(model).solve(evidence, budget)


def value_of_knowing(
    network: Network, evidence: Evidence, decision: str, *, memory_budget: int | None = None
) -> dict[str, float]:
    """The expected value of perfect information: what it is worth to know each variable first.

    It covers the chance variables that the decision does not know, and that neither it nor a
    later one affects, the most valuable first. One that is out of reach has NaN.

    Args:
        decision: The decision before which each variable would be known.
        memory_budget: In bytes; by default, half of what is free.

    Raises:
        BNExplorerError: The decision is fixed, or a finding comes after it.
        ImpossibleEvidence: P(e) is 0.
        TooLarge: It needs more memory than `memory_budget`, in bytes.

    Example:
        >>> from bnexplorer.workspace.gallery import sample
        >>> oil = sample("oil").load()
        >>> round(value_of_knowing(oil, Evidence(), "Test")["Oil"], 6)
        32.5
    """
    model, evidence = network.unroll(), Evidence(evidence)
    strategy, solver = best_strategy(model, evidence, memory_budget), decision_solver(model)
    at, now = model.index(decision), strategy.expected_utility
    if at not in strategy.policies or at in strategy.past:
        raise BNExplorerError(f"{decision!r} is not an open decision, so no news can change it.")
    known = information(model)
    skipped = {*map(model.index, known[decision]), *strategy.findings.observed}
    for later in strategy.policies:
        if model.variables[later] not in known[decision]:
            skipped |= solver.affected_by(evidence, later)
    candidates = [v for v in map(model.index, model.of_kind(Kind.CHANCE)) if v not in skipped]
    values: dict[str, float] = {}
    for v in candidates:
        checkpoint("Supposing that each variable is known", len(values) / len(candidates))
        try:
            gain = solver.solve_knowing(evidence, strategy.budget, v, at).expected_utility - now
        except TooLarge:
            gain = math.nan
        values[model.variables[v]] = 0.0 if gain <= _ROUNDING * abs(now) else gain
    return dict(sorted(values.items(), key=lambda item: -np.nan_to_num(item[1])))


def _open_choice(strategy: Strategy, decision: int, utilities: Table | None) -> SolvedDecision:
    model, policy = strategy.model, strategy.policies[decision]
    node, chances = model.nodes[decision], strategy.chances(decision).ravel()
    rows = np.flatnonzero(chances)
    chances, chosen = chances[rows], policy.choices.ravel()[rows]
    columns = dict(zip(policy.given, row_states(rows, policy.choices.shape), strict=True))

    def situations(variables: list[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """A row for each distinct state of the variables, and which of those each row is."""
        sizes = [model.sizes[v] for v in variables]
        keys = row_index([columns[v] for v in variables], sizes, np.zeros_like(rows))
        return np.unique(keys, return_index=True, return_inverse=True)[1:]

    given = sorted(policy.given, key=model.topological_order.index)
    for v in list(given):  # The earliest go first, since a later variable often repeats them.
        first, group = situations(rest := [u for u in given if u != v])
        if (chosen[first][group] == chosen).all():
            given = rest
    first, group = situations(given)
    totals = np.bincount(group, chances)
    by_option = policy.utilities.reshape(policy.choices.size, -1)[rows].T
    worth = np.column_stack([np.bincount(group, chances * u) / totals for u in by_option])
    rules = []
    for at in np.sort(np.argsort(-totals, kind="stable")[:MOST_RULES]):
        option = chosen[first[at]]
        runner_up = np.fmax.reduce(np.delete(worth[at], option), initial=math.nan)
        states = tuple(model.nodes[v].states[columns[v][first[at]]] for v in given)
        margin = float(worth[at, option] - runner_up)
        margin = 0.0 if margin <= _ROUNDING * abs(worth[at, option]) else margin
        rules.append(
            PolicyRule(states, node.states[option], float(totals[at] / totals.sum()), margin)
        )
    taken = normalised(np.bincount(chosen, chances, len(node.states)).astype(float))
    names = tuple(model.variables[v] for v in given)
    made = decision in strategy.past
    return SolvedDecision(
        node.name, utilities, taken, False, made, names, tuple(rules), len(totals)
    )
