"""Diagnosis: the faults by their probability, and the tests by what they would tell about them.

A test's information is the sum, over the faults, of its mutual information with each. A fault
counts with a state for each of its faulty states, and one for all the rest.

One pass over the network gives a fault's joint with every test, however many tests there are. The
faults are taken from the most uncertain down, so the first few settle the ranking.
"""

import math
from collections.abc import Collection, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

import numpy as np

from bnexplorer.analysis.roles import diagnostic_tests, faulty_states, marked_faults
from bnexplorer.analysis.value_of_information import divergence, entropy, shift, supposing
from bnexplorer.inference.engine_cache import cached_inference
from bnexplorer.model import (
    BNExplorerError,
    Evidence,
    ImpossibleEvidence,
    Network,
    Node,
    Table,
    TooLarge,
    UnknownName,
)
from bnexplorer.model.progress import checkpoint

FaultyState = tuple[str, str]
"""A variable and one of its states."""

_SECONDS_BETWEEN_RESULTS = 2


@dataclass(frozen=True)
class Fault:
    """One faulty state, and how probable it is."""

    variable: str
    state: str
    probability: float
    before: float
    """Its probability before the last change in the findings: NaN if it had none."""

    @property
    def change(self) -> float:
        return self.probability - self.before


@dataclass(frozen=True, eq=False)
class DiagnosticTest:
    """What one test would tell about the faults, and what it costs."""

    variable: str
    information: float
    """The bits that its result is expected to tell about each fault, added up."""
    cost: float
    probabilities: Table
    """How probable each result is."""

    @property
    def value(self) -> float:
        """The information for each unit of cost, where even a free test takes one unit."""
        return self.information / (1 + max(self.cost, 0))


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """The faults by probability, and the tests by what they would tell."""

    faults: tuple[Fault, ...]
    """Every faulty state, the most probable first."""
    tests: tuple[DiagnosticTest, ...]
    """Those whose result is not known, the highest `value` first."""
    entropy: float
    """The bits of uncertainty in the faults asked about, added up. No test can tell more."""
    counted: int
    """How many faults the tests' information covers, from the most uncertain down."""
    uncertain: int
    """How many it covers once it is complete."""


def diagnose(
    network: Network,
    evidence: Evidence,
    about: Collection[FaultyState | str] = (),
    before: Evidence | None = None,
    *,
    memory_budget: int | None = None,
) -> Diagnosis:
    """Rank the faults and the tests, as the nodes' annotations mark them.

    Args:
        network: If it marks no test, every leaf that is not a fault is one.
        evidence: Findings of any kind.
        about: The faults, or the pairs of a fault and a state, that the tests should tell about;
            by default, all.
        before: The findings to compare with; by default, all but the last.
        memory_budget: In bytes; by default, half of what is free.

    Raises:
        BNExplorerError: No variable is marked as a fault.
        UnknownName: Something in `about` is not a fault.
        ImpossibleEvidence: P(e) is 0.
        TooLarge: It needs more memory than the budget.

    Example:
        >>> from bnexplorer.workspace.gallery import sample
        >>> car = sample("car")
        >>> diagnose(car.load(), car.evidence).faults[0].variable
        'Starter motor'
    """
    *_, complete = diagnose_in_stages(network, evidence, about, before, math.inf, memory_budget)
    return complete


def diagnose_in_stages(
    model: Network,
    evidence: Evidence,
    about: Collection[FaultyState | str],
    before: Evidence | None,
    seconds: float,
    memory_budget: int | None = None,
) -> Iterator[Diagnosis]:
    """What is known after so many seconds, and now and then after that. The last is complete."""
    deadline = monotonic() + seconds
    model, evidence = model.unroll(), Evidence(evidence)
    states = [(node.name, state) for node in marked_faults(model) for state in faulty_states(node)]
    asked = _asked_about(states, about)
    names = list(dict.fromkeys(name for name, _ in states))
    before = evidence.without(*list(evidence)[-1:]) if before is None else before
    earlier: dict[str, Table] = {}
    with suppress(ImpossibleEvidence, TooLarge):
        earlier = cached_inference(model, before, memory_budget).posteriors(names)

    known = {*evidence.observed, *evidence.intervened}
    tests = [node for node in diagnostic_tests(model) if node.name not in known]
    inference = cached_inference(model, evidence, memory_budget)
    now = inference.posteriors([*names, *(test.name for test in tests)])
    faults = []
    for name, state in states:
        at = model.node(name).state_index(state)
        was = float(earlier[name][at]) if earlier else math.nan
        faults.append(Fault(name, state, float(now[name][at]), was))
    faults.sort(key=lambda fault: -fault.probability)

    unsure = [_UncertainFault.of(model.node(name), now[name], asked) for name in names]
    unsure = sorted([fault for fault in unsure if fault.states], key=lambda fault: -fault.entropy)
    results = {test.name: now[test.name] for test in tests}
    chances = np.concatenate([np.zeros(0), *results.values()])
    test_of = np.repeat(np.arange(len(tests)), [len(test.states) for test in tests])
    bits = np.zeros(len(chances))

    def so_far(counted: int) -> Diagnosis:
        ranked = [
            DiagnosticTest(test.name, information, test.annotation.cost, now[test.name])
            for test, information in zip(tests, np.bincount(test_of, bits).tolist(), strict=True)
        ]
        ranked.sort(key=lambda test: -test.value)
        total = sum(fault.entropy for fault in unsure)
        return Diagnosis(tuple(faults), tuple(ranked), total, counted, len(unsure))

    for counted, fault in enumerate(unsure):
        checkpoint("Ranking the tests", counted / len(unsure))
        if counted and monotonic() > deadline:
            yield so_far(counted)
            deadline = monotonic() + _SECONDS_BETWEEN_RESULTS
        # The engine is borrowed anew, since others may have had it between two stages.
        inference = cached_inference(model, evidence, memory_budget)
        bits += fault.information(chances, supposing(inference, fault.name, fault.states, results))
    yield so_far(len(unsure))


def _asked_about(
    states: list[FaultyState], about: Collection[FaultyState | str]
) -> set[FaultyState]:
    if not states:
        raise BNExplorerError("No variable is marked as a fault, so there is nothing to diagnose.")
    known = {*states, *(name for name, _ in states)}
    for item in about:
        if item not in known:
            text = item if isinstance(item, str) else " = ".join(item)
            raise UnknownName.among(f"{text!r} is not a fault", text, [name for name, _ in states])
    return {state for state in states if not about or state in about or state[0] in about}


class _UncertainFault(NamedTuple):
    """The faulty states of one variable that are asked about, and neither certain nor ruled out."""

    name: str
    states: list[int]
    chances: Table
    rest: float
    """The probability of all its other states together."""

    @classmethod
    def of(cls, node: Node, posterior: Table, asked: Set[FaultyState]) -> "_UncertainFault":
        states = [
            at
            for at, state in enumerate(node.states)
            if (node.name, state) in asked and 0 < posterior[at] < 1
        ]
        return cls(node.name, states, posterior[states], float(np.delete(posterior, states).sum()))

    @property
    def entropy(self) -> float:
        return entropy(np.append(self.chances, self.rest))

    def information(self, now: Table, supposed: Table) -> Table:
        """Each result's share of its test's information, from its chance now and in each state."""
        moves = shift(supposed, now)
        bits: Table = self.chances @ divergence(now, moves)
        if rest := self.rest:  # The other states need no propagation: on average, nothing moves.
            pull = np.clip(-self.chances @ moves, -now * rest, (1 - now) * rest)
            bits += rest * divergence(now, pull / rest)
        return bits
