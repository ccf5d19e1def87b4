"""One-way sensitivity analysis: how a posterior depends on every parameter of the network.

A noisy gate is factorised first, which puts its own parameters into tables.
"""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bnexplorer.analysis.circuit import CircuitSpec, Readout, circuit_for
from bnexplorer.analysis.roles import state_of_interest
from bnexplorer.analysis.sensitivity_functions import ROUNDING, SensitivityFunctions, parameters_of
from bnexplorer.inference.compile import compile_model
from bnexplorer.inference.compile.gates import draw_name
from bnexplorer.inference.core.distributions import from_logs
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.engine_cache import cached_inference
from bnexplorer.model import CPT, BNExplorerError, Evidence, Network, Node, NoisyGate, Table
from bnexplorer.model.ancestry import ancestral_set


@dataclass(frozen=True)
class Entry:
    """One parameter: an entry of a CPT, or of a noisy gate's link or leak."""

    variable: str
    row: int
    """A gate has a row for each state of each parent in turn, and then one for its leak."""
    column: int
    state: str
    given: dict[str, str]
    of_gate: bool
    value: float
    derivative: float
    low: float
    high: float
    at_low: float
    """The target's probability if the entry were `low`."""
    at_high: float

    @property
    def swing(self) -> float:
        return abs(self.at_high - self.at_low)

    def describe(self, network: Network | None = None) -> str:
        """Such as "P(Wet = yes | Rain = yes)". With the network, in its author's labels."""
        outcome, condition = self.halves(network)
        return f"P({outcome}{condition and ' | '}{condition})"

    def halves(self, network: Network | None = None) -> tuple[str, str]:
        """What it is the probability of, and on what condition."""
        [outcome] = Evidence({self.variable: self.state}).describe(network)
        condition = ", ".join(Evidence(self.given).describe(network))
        return outcome, f"{condition or 'the leak'} alone" if self.of_gate else condition


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """How one posterior probability depends on the network's parameters."""

    target: str
    state: str
    probability: float
    spread: float
    relative: bool
    derivatives: dict[str, Table]
    """Of `probability`, for every variable that has a CPT or is a gate, by row and column."""
    entries: tuple[Entry, ...]
    """The widest swing first. A row of two entries is listed once."""


def sensitivity(
    network: Network,
    evidence: Evidence,
    target: str,
    state: str | None = None,
    spread: float = 0.1,
    count: int | None = 50,
    *,
    relative: bool = False,
    zeros: bool = True,
    memory_budget: int | None = None,
) -> Sensitivity:
    """How P(target = state | e) changes as each parameter moves down and up.

    Equations and deterministic nodes have no parameters to move, and a strategy is held as it is.

    Args:
        network: Any network or influence diagram.
        evidence: Findings of any kind.
        target: The variable asked about.
        state: By default its likeliest state, passing over a normal one such as "no".
        spread: How far each entry moves.
        count: How many of the entries that matter most to list; None for all.
        relative: Whether `spread` is a share of the entry, or of the rest of its row if that is
            less. An entry of 0 or 1 then stays where it is.
        zeros: Whether to list entries of 0 or 1, which are usually structural.
        memory_budget: In bytes; by default, half of what is free.

    Raises:
        BNExplorerError: The spread is not above 0 and at most 1.
        ImpossibleEvidence: P(e) is 0.
        TooLarge: It needs more memory than the budget.

    Example:
        >>> from bnexplorer.workspace.gallery import sample
        >>> asia = sample("asia").load()
        >>> sensitivity(asia, Evidence(), "Lung cancer", "yes").entries[0].describe()
        'P(Lung cancer = yes | Smoker = yes)'
    """
    if not 0 < spread <= 1:
        raise BNExplorerError(f"The spread must be above 0 and at most 1, which {spread} is not.")
    model, evidence = network.unroll(), Evidence(evidence)
    node = model.node(target)
    if state is None:
        posterior = cached_inference(model, evidence, memory_budget).posteriors(target)[target]
        state = node.states[state_of_interest(node, posterior)]
    network, observations = compile_model(model, evidence, factorise_above=0)
    question = network.index(target), node.state_index(state)
    tables, logs, totals = _propagate(Findings(network, observations), *question, memory_budget)
    posterior = from_logs(totals)
    entries = parameters_of(network, tables)
    line = SensitivityFunctions(entries, logs - np.logaddexp(*totals), posterior)

    smaller = np.minimum(entries.values, entries.rest)
    step = spread * smaller if relative else spread
    low = np.maximum(entries.values - step, 0)
    high = np.minimum(entries.values + step, entries.ceilings)
    at_low, at_high = line.at(low), line.at(high)
    rarer = int(posterior.argmin())  # Near 1, only the complement has the digits to show a swing.
    swings = np.abs(at_high[rarer] - at_low[rarer])
    slopes = np.where(entries.free, line.derivatives, 0)

    parts = {n.name: _parts(n, network) for n in model.nodes if n.name not in evidence.intervened}
    owners = {part.table: part for own in parts.values() for part in own}
    table_of = entries.tables.owners[entries.rows.owners]
    wanted = np.array([v in owners for v in tables])[table_of] & entries.free
    wanted &= ~(entries.larger_of_two if relative else entries.second_of_two)
    wanted &= (swings > ROUNDING * posterior[rarer]) & (zeros | (smaller > 0))
    listed = np.flatnonzero(wanted)
    listed = listed[np.argsort(-swings[listed], kind="stable")[:count]]
    numbers = np.array(
        [x[listed] for x in (entries.values, slopes, low, high, at_low[0], at_high[0])]
    )
    ranked = [
        _entry(network, owners[v], place - entries.places[v].start, row)
        for place, row in zip(listed.tolist(), numbers.T.tolist(), strict=True)
        for v in [tables[table_of[place]]]
    ]

    def derivative(part: _Part) -> Table:
        shape = network.table(part.table).shape
        place = entries.places.get(part.table)
        return slopes[place].reshape(shape) if place else np.zeros(shape)

    derivatives = {
        name: np.vstack(list(map(derivative, own))) for name, own in parts.items() if own
    }
    probability = float(posterior[0])
    return Sensitivity(target, state, probability, spread, relative, derivatives, tuple(ranked))


class _Part(NamedTuple):
    """A table of the compiled network that holds some of a node's parameters."""

    node: Node
    table: int
    first_row: int = 0


def _parts(node: Node, compiled: Network) -> list[_Part]:
    if isinstance(node.local, NoisyGate) and node.parents:
        tables = [compiled.index(draw_name(node.name, cause)) for cause in (*node.parents, None)]
        first_rows = accumulate(map(len, node.local.links), initial=0)
        return [_Part(node, *pair) for pair in zip(tables, first_rows, strict=True)]
    has_table = isinstance(node.local, CPT | NoisyGate)
    return [_Part(node, compiled.index(node.name))] if has_table else []


def _entry(compiled: Network, part: _Part, place: int, numbers: list[float]) -> Entry:
    node = part.node
    row, column = divmod(place, len(node.states))
    given = compiled.given(compiled.variables[part.table], row)
    of_gate = isinstance(node.local, NoisyGate)
    return Entry(
        node.name, part.first_row + row, column, node.states[column], given, of_gate, *numbers
    )


def _propagate(
    findings: Findings, target: int, state: int, memory_budget: int | None
) -> tuple[tuple[int, ...], Table, Table]:
    """The tables that were read, and the log derivatives and logs of P(t, e) and P(not t, e)."""
    network = findings.network
    tables = tuple(sorted(ancestral_set(network, findings.informed | {target})))
    spec = CircuitSpec.splitting(findings, target, Readout.TABLE, tables, 2)
    circuit = circuit_for(network, spec, memory_budget)
    chosen = np.arange(network.sizes[target]) == state
    logs, totals = circuit.run_split(findings, target, np.column_stack([chosen, ~chosen]))
    return tuple(circuit.results), np.ascontiguousarray(logs.T), totals
