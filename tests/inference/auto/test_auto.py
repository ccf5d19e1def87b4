"""Each of the strategies of `auto`, forced on networks small enough to enumerate."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnexplorer import Evidence, Inference, Network, Node, TooLarge
from bnexplorer.inference.auto import (
    clusters,
    engine,
    expensive_query,
    impossible_states,
    pruned_tree,
    query_ordering,
)
from bnexplorer.inference.core import refinement, solver
from bnexplorer.inference.core.executor import Executor
from bnexplorer.inference.core.incremental import IncrementalExecutor
from bnexplorer.model import Cancelled
from bnexplorer.model.progress import monitored
from tests import oracle
from tests.inference.scenarios import STATES, all_pairs, follow_random_changes

PRUNED = [(engine, "_ARITHMETIC_THAT_PRUNING_REPAYS", -1)]
REORDERED = [*PRUNED, (query_ordering, "_CELLS_A_TABLE", 0), (query_ordering, "_GROWTH", 0)]
SEARCHED = [*PRUNED, (engine, "_ARITHMETIC_THAT_A_SEARCH_REPAYS", -1)]
DIVIDED = [
    *SEARCHED,
    (expensive_query.ExpensiveQuery, "is_cheaper_divided", lambda q: len(q.targets) > 2),
]
LOGARITHMS = [(solver, "TRUSTED_TOTAL", 2)]
KEEPING_LITTLE = [*REORDERED, (pruned_tree, "_MOST_RETAINED_FACTORS", 12)]
LOG_EXECUTOR = (Executor, "run", lambda executor, plan: executor.arithmetic.logarithmic)

# The settings that force each strategy, and a method whose call shows that it ran.
STRATEGIES = {
    "precompiled, in small clusters": (
        [(clusters, "_CLUSTER_CELLS", 12)],
        (engine.PrecompiledTree, "solve"),
    ),
    "reduced": (
        [(impossible_states, "_SHARE_OF_ENTRIES_LEFT", 2)],
        (impossible_states._ReducedEngine, "posteriors"),
    ),
    "refined in part": (
        [*SEARCHED, (refinement, "_MOST_PIECES", 3)],
        (refinement, "_cut_where_costly"),
    ),
    "pruned": (PRUNED, (pruned_tree.PrunedTrees, "grow")),
    "reordered": (REORDERED, (query_ordering.QueryOrdering, "_rearranged")),
    "reordered, keeping little": (
        KEEPING_LITTLE,
        (pruned_tree.PrunedTrees, "_start_afresh", lambda trees: hasattr(trees, "_joins")),
    ),
    "searched": (SEARCHED, (expensive_query.ExpensiveQuery, "solve")),
    "divided": (
        [*DIVIDED, (expensive_query, "_SECONDS_WORTH_POSTPONING", 0)],
        (expensive_query.ExpensiveQuery, "halves"),
    ),
    "precompiled, in logarithms": (
        LOGARITHMS,
        (IncrementalExecutor, "run", lambda executor, _: executor.arithmetic.logarithmic),
    ),
    "pruned, in logarithms": (PRUNED + LOGARITHMS, LOG_EXECUTOR),
}


def spy(monkeypatch, owner, name, condition=lambda *_: True):
    """A list that grows with each call that meets the condition."""
    original, calls = getattr(owner, name), []

    def recording(*arguments):
        calls.extend([name] * condition(*arguments))
        return original(*arguments)

    monkeypatch.setattr(owner, name, recording)
    return calls


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_runs_and_agrees_with_enumeration(strategy, monkeypatch):
    settings, evidence_of_running = STRATEGIES[strategy]
    for setting in settings:
        monkeypatch.setattr(*setting)
    calls = spy(monkeypatch, *evidence_of_running)
    precompiled = spy(monkeypatch, engine.PrecompiledTree, "solve")
    ran = 0
    for seed in range(30):
        network = oracle.random_network(seed, variables=9, zeros=0.2 * (seed % 3))
        follow_random_changes(Inference(network), np.random.default_rng(seed), changes=8)
        ran += bool(calls)
        calls.clear()
    assert ran >= 8
    assert bool(precompiled) == (PRUNED[0] not in settings)


@pytest.mark.parametrize("seed", range(12))
def test_a_small_budget_is_met_by_summing_slices(seed):
    network = oracle.random_network(seed, variables=11, most_parents=4)
    activities = set()
    with monitored(lambda activity, _: activities.add(activity)):
        follow_random_changes(Inference(network, memory_budget=700), np.random.default_rng(seed), 6)
        Inference(network, memory_budget=200).posteriors()
    assert "Summing slices to fit the memory" in activities


def test_slicing_can_be_cancelled_and_the_engine_carries_on():
    def cancel(activity, _):
        if activity.startswith("Summing"):
            raise Cancelled

    network = oracle.random_network(3, variables=11, most_parents=4)
    inference = Inference(network, memory_budget=200)
    with monitored(cancel), pytest.raises(Cancelled):
        inference.posteriors()
    np.testing.assert_allclose(inference.posteriors()["v10"], oracle.posteriors(network)["v10"])


def test_what_pruning_makes_affordable_is_answered_and_the_rest_is_marked():
    pairs = all_pairs(50)
    chain = [Node("z0", STATES, [], [0.5, 0.5])]
    for i, node in enumerate(pairs.nodes[50:]):
        chain.append(Node(f"z{i + 1}", STATES, [f"z{i}", node.name], node.table))
    inference = Inference(Network([*pairs.nodes, *chain]))
    last = chain[-1].name
    found = dict(inference.posteriors_within_budget([last, "c0_1", "r7"]))
    assert isinstance(found[last], TooLarge)
    assert found["r7"] == pytest.approx([0.3, 0.7])
    assert found["c0_1"][0] == pytest.approx(0.368)


def test_a_target_is_answered_beside_a_separate_part_that_is_out_of_reach():
    pairs = all_pairs(50)
    inference = Inference(Network([*pairs.nodes, Node("alone", STATES, [], [0.1, 0.9])]))
    inference.set_evidence(Evidence(dict.fromkeys(pairs.variables[50:], "yes")))
    assert inference.posteriors("alone")["alone"] == pytest.approx([0.1, 0.9])
    with pytest.raises(TooLarge):
        inference.log10_evidence()


@given(seed=st.integers(0, 10**6))
def test_the_most_probable_explanation_is_the_largest_entry_of_the_joint(seed):
    network, rng = oracle.random_network(seed, variables=8, zeros=0), np.random.default_rng(seed)
    evidence = Evidence({n.name: oracle.random_finding(rng, n) for n in network.nodes[: seed % 4]})
    inference = Inference(network)
    inference.set_evidence(evidence)
    found, joint = inference.mpe(), oracle.joint(network, evidence)
    states = {**evidence.observed, **found.assignment}
    assert joint[tuple(n.state_index(states[n.name]) for n in network.nodes)] == joint.max()
    assert found.log10_joint == pytest.approx(math.log10(joint.max()))


def test_groups_come_in_the_order_asked_but_slow_ones_wait(monkeypatch):
    def delay(question):
        return {(0,): 9, (3,): 5}.get(tuple(question.targets), 0)

    for setting in SEARCHED:
        monkeypatch.setattr(*setting)
    monkeypatch.setattr(
        expensive_query.ExpensiveQuery, "is_cheaper_divided", lambda q: len(q.targets) > 1
    )
    monkeypatch.setattr(expensive_query.ExpensiveQuery, "delay", property(delay))
    groups = Inference(all_pairs(6)).answers_in_groups(["r0", "r5", "r3", "r1", "r4", "r2"])
    assert [name for [name] in groups] == ["r5", "r1", "r4", "r2", "r3", "r0"]


def test_summing_slices_never_rounds_a_state_up_to_certainty():
    pairs = all_pairs(8)
    nodes = [Node(f"r{i}", STATES, [], [1, 1e-30]) for i in range(8)]
    inference = Inference(Network([*nodes, *pairs.nodes[8:]]), memory_budget=600)
    inference.set_evidence(Evidence(dict.fromkeys(pairs.variables[8:], "yes")))
    activities = set()
    with monitored(lambda activity, _: activities.add(activity)):
        found = inference.posteriors(pairs.variables[:8])
    assert "Summing slices to fit the memory" in activities
    assert all(yes < 1 and no > 0 for yes, no in found.values())


def test_a_precompiled_tree_that_does_not_fit_is_planned_only_once(monkeypatch):
    attempts = []
    monkeypatch.setattr(engine.PrecompiledTree, "within", lambda *given: attempts.append(given))
    follow_random_changes(Inference(oracle.random_network(1)), np.random.default_rng(1))
    assert len(attempts) == 1


def test_a_narrow_question_is_reordered_where_pruning_has_undone_the_tangle(monkeypatch):
    # All the roots are one clique, eliminated in turn; but the evidence only joins each to r0.
    network, cells, run = all_pairs(17), [], Executor.run
    monkeypatch.setattr(*PRUNED[0])
    monkeypatch.setattr(Executor, "run", lambda *given: (cells.append(given[1].cells), run(*given)))
    monkeypatch.setattr(query_ordering, "_CELLS_A_TABLE", 100)
    inference = Inference(network, ordering=[*network.variables[17:], *network.variables[:17]])
    inference.set_evidence({f"c0_{i}": "yes" for i in range(1, 17)})
    odds = 0.3 / 0.7 * ((0.3 * 0.9 + 0.7 * 0.5) / (0.3 * 0.4 + 0.7 * 0.2)) ** 16
    assert inference.posteriors("r0")["r0"][1] == pytest.approx(1 / (1 + odds))
    assert max(cells) < 1000
