import csv
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bnexplorer.analysis import answer_cases, compare_cases, parse_cases
from bnexplorer.model import Case, Evidence, Network, Node
from tests.analysis.questions import entangled, faint_witnesses, random_evidence
from tests.oracle import joint, posteriors, random_network


@pytest.mark.parametrize(("count", "budget"), [(5, None), (37, None), (37, 40_000)])
def test_every_case_agrees_with_enumeration(count, budget):
    impossible = 0
    for seed in range(15):
        network, rng = random_network(seed), np.random.default_rng(seed)
        cases = [Case(str(i), random_evidence(network, rng, seed % 6)) for i in range(count)]
        targets = network.variables[: 1 + seed % 7]
        batch = answer_cases(network, cases, targets, memory_budget=budget)
        for row, case in enumerate(cases):
            total = joint(network, case.evidence).sum()
            assert 10 ** batch.log10_evidence[row] == pytest.approx(total, rel=1e-9, abs=0)
            assert bool(batch.problems[row]) == (total == 0)
            impossible += total == 0
            for target in targets:
                wanted = posteriors(network, case.evidence)[target] if total else np.nan
                assert_allclose(batch.posteriors[target][row], wanted, atol=1e-12)
    assert impossible


@pytest.mark.parametrize("copies", [1, 10])
def test_underflowing_and_misfitting_cases_sit_beside_ordinary_ones(copies):
    network, faint = faint_witnesses()
    given = [faint, Evidence(), Evidence({"test": "pluss"}), Evidence({"tset": "plus"})]
    batch = answer_cases(network, [Case("", e) for e in given] * copies, "cause")
    assert_allclose(batch.posteriors["cause"][:4, 0], [1.2 / 1.9, 0.3, np.nan, np.nan])
    assert batch.log10_evidence[0] == pytest.approx(60 * math.log10(4e-10) + math.log10(1.9e-5))
    assert "mean 'plus'" in batch.problems[2] and "mean 'test'" in batch.problems[3]


def test_a_case_that_is_too_large_does_not_stop_the_others():
    network, everything = entangled()
    cases = [Case("hard", everything), *[Case("easy", Evidence({"r0r1": "a"}))] * 20]
    batch = answer_cases(network, cases, ["r0"], memory_budget=10**6)
    assert "memory" in batch.problems[0] and not any(batch.problems[1:])
    assert batch.posteriors["r0"][1:, 0] == pytest.approx(1.3 / 1.8)


def test_the_csv_has_full_precision_blanks_and_no_formulas(tmp_path):
    network = Network([Node("=x", ["@a", "b", "c"], [], [1 / 3, 2 / 3, 0])])
    cases = [Case("=1+1", Evidence()), Case("never", Evidence({"=x": "c"}))]
    answer_cases(network, cases).save(path := tmp_path / "answers.csv")
    header, first, second = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert header == ["case", "P(=x=@a)", "P(=x=b)", "P(=x=c)", "log10 P(e)", "problem"]
    assert first[0] == "'=1+1"
    assert list(map(float, first[1:5])) == pytest.approx([1 / 3, 2 / 3, 0, 0], abs=1e-15)
    assert second == ["never", "", "", "", "", "The findings cannot all hold: P(e) is 0."]


def test_cases_are_compared_among_those_that_are_possible():
    b = Node("b", ["y", "n", "never"], ["a"], [[0.9, 0.1, 0], [0.3, 0.7, 0]])
    network = Network([Node("a", ["y", "n"], [], [0.5, 0.5]), b])
    cases = [Case(state, Evidence({"b": state})) for state in b.states]
    first, second = compare_cases(network, cases, ["a"]).differences
    assert (first.state, second.state) == ("y", "n")
    assert_allclose(first.probabilities, [0.75, 0.125, np.nan])
    assert first.spread == pytest.approx(0.625)
    assert [d.spread for d in compare_cases(network, cases).differences][:3] == [1, 1, first.spread]
    assert {d.spread for d in compare_cases(network, cases[2:]).differences} == {0}


SMOKING = Network(
    [
        Node("Smoker", ["yes", "no"], [], [0.5, 0.5]),
        Node("X-ray", ["abnormal", "normal"], ["Smoker"], [[0.3, 0.7], [0.1, 0.9]]),
    ]
)


def test_the_rows_of_a_spreadsheet_are_compared_with_all_their_findings():
    rows = parse_cases(SMOKING, "case,Smoker\nA,yes\nB,no\nC,maybe\n").rows
    found = compare_cases(SMOKING, rows, ["Smoker", "X-ray"])
    assert [d.spread for d in found.differences] == pytest.approx([1, 1, 0.2, 0.2])
    assert "maybe" in found.problems[2]


def test_every_row_that_is_given_has_its_own_answer_though_one_is_blank():
    rows = parse_cases(SMOKING, "Smoker,Chest film\nyes,normal\n,\nno,abnormal\n").rows
    batch = answer_cases(SMOKING, rows, ["X-ray"])
    assert batch.names == ("Case 1", "Case 2", "Case 3")
    assert_allclose(batch.posteriors["X-ray"][:, 0], [0.3, 0.2, 0.1])
