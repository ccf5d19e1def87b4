"""Whatever an engine keeps between questions, it answers as a new one would."""

import itertools
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from bnexplorer import ImpossibleEvidence, Inference, Intervened, InvalidFinding, Network, Node
from bnexplorer.inference.engine_cache import cached_inference
from bnexplorer.model import CPT, Cancelled, Equation, Evidence, InRange, Intervals, Kind, Numbers
from bnexplorer.model.progress import monitored
from bnexplorer.workspace.gallery import sample
from tests import oracle
from tests.model.mixed import mixed


def cancelling_after(checkpoints):
    count = itertools.count()

    def monitor(activity, fraction):
        if next(count) >= checkpoints:
            raise Cancelled

    return monitored(monitor)


def answers(inference):
    try:
        return [inference.log10_evidence(), *np.concatenate([*inference.posteriors().values()])]
    except ImpossibleEvidence:
        return []


def change_at_random(inference, rng):
    network = inference.network
    node = rng.choice([node for node in network.nodes if node.kind is not Kind.UTILITY])
    if rng.random() < 0.3 and isinstance(node.local, CPT):
        shuffled = replace(node, table=rng.permuted(node.table, axis=1))
        inference.set_network(network.revised([shuffled]))
        return
    findings = [None, oracle.random_finding(rng, node), Intervened(str(rng.choice(node.states)))]
    with suppress(InvalidFinding):  # A decision takes no likelihood.
        inference.set_finding(node.name, findings[rng.integers(3)])


@pytest.mark.parametrize("engine", ["auto", "ve", "ctp"])
@pytest.mark.parametrize("seed", range(4))
def test_edits_interventions_and_cancelled_questions_leave_nothing_stale(engine, seed):
    rng = np.random.default_rng(seed)
    network = mixed(utilities=seed % 2) if seed % 4 < 2 else oracle.random_network(seed, zeros=0.6)
    inference = Inference(network, engine)
    for _ in range(15):
        change_at_random(inference, rng)
        cancelling = cancelling_after(rng.integers(4))
        with suppress(Cancelled, ImpossibleEvidence, InvalidFinding), cancelling:
            inference.posteriors()
        if rng.random() < 0.5:
            fresh = Inference(inference.network, "ve")
            try:
                fresh.set_evidence(inference.evidence)
                expected = answers(fresh)
            except InvalidFinding:  # The findings are out of step with the decision.
                inference.clear()
                continue
            np.testing.assert_allclose(answers(inference), expected, atol=1e-10)


def test_an_equation_keeps_its_parents_numbers_when_impossible_states_are_left_out():
    certain = Node("mode", [f"m{i}" for i in range(40)], [], np.eye(40)[0])
    size = Node("size", "ab", ["mode"], [[0.5, 0.5]] * 40, domain=Numbers((3.0, 7.0)))
    equation = Equation("Normal(2 * size, 3)", ("size",))
    cost = Node("cost", "xyz", ["size"], local=equation, domain=Intervals((0.0, 5, 10, 15)))
    network = Network([certain, size, cost])
    auto, ve = Inference(network), Inference(network, "ve")
    for finding in (None, InRange(0, 5)):
        auto.set_finding("size", finding)
        ve.set_finding("size", finding)
        assert answers(auto) == pytest.approx(answers(ve))


def test_the_engine_cache_tells_apart_dynamic_networks_of_different_lengths():
    network = sample("umbrella").load()
    for slices in (3, 5):
        inference = cached_inference(replace(network, slices=slices, cases=()), Evidence())
        assert len(inference.posteriors()) == 2 * slices


def test_answers_stay_right_and_stay_put_as_the_evidence_crosses_into_logarithms_and_back():
    rare = [[1e-60, 1], [2e-60, 1]]
    signs = [Node(f"sign{i}", ["yes", "no"], ["cause"], rare) for i in range(8)]
    inference = Inference(Network([Node("cause", ["a", "b"], [], [0.5, 0.5]), *signs]))
    counts, found = [*range(9), *range(7, -1, -1), 8, 0], []
    for count in counts:
        inference.set_evidence({sign.name: "yes" for sign in signs[:count]})
        found.append((inference.posteriors("cause" if count % 2 else None), answers(inference)[0]))
    for count, (posteriors, log10_evidence) in zip(counts, found, strict=True):
        assert posteriors["cause"][0] == pytest.approx(1 / (1 + 2**count))
        assert log10_evidence == pytest.approx(np.log10((1 + 2**count) / 2) - 60 * count)
