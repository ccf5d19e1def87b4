"""Leaving out each finding in turn, all in one propagation where that is possible."""

import math
from contextlib import suppress

import numpy as np

from bnexplorer.analysis.circuit import Circuit, CircuitSpec, Readout, circuit_for
from bnexplorer.inference.compile import WIDE_GATE, compile_model, depends_on_evidence
from bnexplorer.inference.core.arithmetic import LOG_SUM_PRODUCT
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.engine_cache import cached_inference
from bnexplorer.model import Evidence, ImpossibleEvidence, Network, Table, TooLarge
from bnexplorer.model.progress import checkpoint

_FEW_STATES = 8


def retractions(
    model: Network, evidence: Evidence, target: str | None, memory_budget: int | None
) -> tuple[Table, Table]:
    """log P(t, e), and a row for each finding with the same once that finding is retracted.

    There is a column for each state t of the target, or just one if there is no target.
    Likelihoods count as scaled to a largest weight of 1. To retract an intervention restores arcs,
    which can make the other findings impossible: that row is then minus infinity.
    """
    # The circuit has a case for each state of the target, which a few findings do not repay.
    states = 1 if target is None else len(model.states(target))
    if depends_on_evidence(model, evidence) or states > max(len(evidence), _FEW_STATES):
        return _by_engine(model, evidence, target, memory_budget)
    network, _ = compile_model(model, evidence, WIDE_GATE)
    findings = Findings(network, evidence)
    asked = () if target is None else (network.index(target),)
    weighed = tuple({*findings.weights, *asked})
    spec = CircuitSpec(weighed, Readout.FINDING, tuple(findings.weights), states)
    try:
        circuit = circuit_for(network, spec, memory_budget)
    except TooLarge:
        # The circuit cannot slice the observed variables out of the tables, as the engine does.
        return _by_engine(model, evidence, target, memory_budget)
    return _by_circuit(circuit, findings, *asked)


def _by_circuit(
    circuit: Circuit, findings: Findings, target: int | None = None
) -> tuple[Table, Table]:
    derivatives, joint = circuit.run_split(findings, target)
    without = np.empty((len(findings.weights), len(joint)))
    for row, v in enumerate(findings.weights):
        own = derivatives[circuit.results[v]]
        without[row] = own[:, 0] if v == target else np.logaddexp.reduce(own)
    return joint, without


def _by_engine(
    model: Network, evidence: Evidence, target: str | None, memory_budget: int | None
) -> tuple[Table, Table]:
    def log_joint(given: Evidence) -> Table:
        inference = cached_inference(model, given, memory_budget)
        posterior = np.ones(1) if target is None else inference.posteriors(target)[target]
        scale = sum(math.log(f.vector(model.node(name)).max()) for name, f in given.items())
        return LOG_SUM_PRODUCT.encode(posterior) + inference.log10_evidence() * math.log(10) - scale

    joint = log_joint(evidence)
    without = np.full((len(evidence), len(joint)), -math.inf)
    for row, name in enumerate(evidence):
        checkpoint("Retracting each finding", row / len(evidence))
        with suppress(ImpossibleEvidence):
            without[row] = log_joint(evidence.without(name))
    return joint, without
