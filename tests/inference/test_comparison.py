import pytest

from bnexplorer import Evidence
from bnexplorer.graphs.clique_tree import compile_tree
from bnexplorer.inference import comparison
from bnexplorer.inference.comparison import Comparator
from bnexplorer.model import Intervened
from bnexplorer.workspace.documents import read_sample
from tests import oracle
from tests.inference.scenarios import all_pairs, wide_gate

NETWORK = oracle.random_network(1, variables=30, most_parents=2, zeros=0)


@pytest.fixture(autouse=True)
def two_runs(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_RUNS", 2)


def test_cold_ctp_costs_the_same_whatever_was_asked_before():
    comparator, evidence = Comparator(NETWORK), Evidence({"v3": "s0"})
    first = comparator.run(Evidence(), ["v29"])
    assert (len(first.recomputed), first.reused) == (len(compile_tree(NETWORK).edges), set())
    second = comparator.run(evidence, ["v29"])
    assert second.agree and second.reused
    assert second.recomputed | second.reused == first.recomputed
    assert 0 < second.ctp_stored.operations.total < second.ctp_cold.operations.total
    fresh = Comparator(NETWORK).run(evidence, ["v29"])
    assert second.ctp_cold.operations == fresh.ctp_cold.operations == fresh.ctp_stored.operations


def test_an_engine_that_does_not_fit_leaves_the_other_to_answer():
    found = Comparator(all_pairs(30), memory_budget=10**8).run(Evidence({"c0_1": "yes"}), ["r0"])
    assert found.ctp_cold.refusal and found.ve.operations.multiplications > 0
    assert found.agree is None


def test_a_wide_gate_stops_ctp_but_not_a_question_that_prunes_it():
    found = Comparator(wide_gate()).run(Evidence({"gate": "yes"}), ["effect"])
    assert found.ve.complete and "CPT of 'gate'" in str(found.ctp_cold.refusal)


def test_with_no_target_all_posteriors_are_timed_for_a_while(monkeypatch):
    found = Comparator(NETWORK).run(Evidence())
    assert found.agree and found.ve.complete and found.posteriors == 30
    assert len(found.recomputed) == 2 * len(compile_tree(NETWORK).edges)
    monkeypatch.setattr(comparison, "SECONDS_FOR_ALL_POSTERIORS", -1)
    stopped = Comparator(NETWORK).run(Evidence())
    for timing in (stopped.ve, stopped.ctp_cold):
        assert timing.stopped_after < 5 and not timing.complete and timing.median > 0


@pytest.mark.parametrize(
    ("name", "target", "questions"),
    [
        ("asia", "Dyspnoea", [{}, {"Bronchitis": Intervened("yes")}, {"Bronchitis": "yes"}]),
        ("oil", "Drill", [{}, {"Test": "no"}, {"Test": "yes"}, {}]),
    ],
)
def test_interventions_and_strategies_are_compiled_for_each_question(name, target, questions):
    comparator = Comparator(read_sample(name).network)
    for findings in questions:
        assert comparator.run(Evidence(findings), [target]).agree
        assert comparator.run(Evidence(findings)).agree
