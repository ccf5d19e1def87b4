import pickle
from dataclasses import replace

import numpy as np
import pytest

from bnexplorer.model import (
    Case,
    Evidence,
    InvalidFinding,
    InvalidNetwork,
    Likelihood,
    Network,
    Node,
    RuledOut,
    TooLarge,
    UnknownName,
)
from bnexplorer.model.evidence import named_apart

STATES = ["yes", "no"]
RAIN = Node("rain", STATES, [], [0.2, 0.8])
WET = Node("wet", STATES, ["rain"], [[0.9, 0.1], [0.1, 0.9]])


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Node("a", STATES, [], [0.3, 0.3]), "sums to 0.6"),
        (lambda: Node("a", STATES, [], [1.5, -0.5]), "negative"),
        (lambda: Node("a", STATES, [], [float("nan"), 1]), "not a number"),
        (lambda: Node("a", STATES, [], [0.2, 0.3, 0.5]), "needs 2 entries"),
        (lambda: Node("a", ["x", "x"], [], [0.5, 0.5]), "'x' twice"),
        (lambda: Network([RAIN, RAIN]), "Two variables"),
        (lambda: Network([WET]), "unknown parent"),
        (lambda: Network([RAIN, replace(WET, table=[1, 0])]), "parents need 2"),
        (lambda: Network([replace(WET, name="rain", parents=["wet"]), WET]), "cycle"),
    ],
)
def test_an_invalid_network_names_its_fault(build, cause):
    with pytest.raises(InvalidNetwork, match=cause):
        build()


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(UnknownName, match="did you mean 'rain'"):
        Network([RAIN, WET]).index("Rainn")


@pytest.mark.parametrize(
    "finding",
    [Likelihood((1,)), Likelihood((0, 0)), Likelihood((-1, 2)), RuledOut(("yes", "no"))],
)
def test_a_finding_must_fit_its_variable(finding):
    with pytest.raises(InvalidFinding, match="rain"):
        Network([RAIN]).check(Evidence({"rain": finding}))


def test_values_cross_to_another_process():
    network = Network([WET, RAIN], name="lawn")
    assert pickle.loads(pickle.dumps(network)) == network
    assert "3 GB" in str(pickle.loads(pickle.dumps(TooLarge(3 * 10**9, 10**9))))


def test_lists_and_arrays_make_the_same_values_as_tuples():
    assert {Likelihood([1, 2]), Likelihood(np.array([1, 2]))} == {Likelihood((1, 2))}
    assert {RuledOut(["yes"]), RuledOut("yes")} == {RuledOut(("yes",))}
    assert Case("a", {"rain": "yes"}).evidence.observed == {"rain": "yes"}
    assert Node("a", np.arange(2), [], [0.5, 0.5]).states == ("0", "1")


@pytest.mark.parametrize("value", [0, True, None, [0.2, 0.8]])
def test_what_is_no_finding_is_refused_by_name(value):
    with pytest.raises(InvalidFinding, match="'rain'"):
        Evidence({"rain": value})


def test_a_row_is_named_by_its_parent_states_with_the_first_changing_slowest():
    child = Node("child", ["only"], ["wet", "rain"], [1, 1, 1, 1])
    assert Network([RAIN, WET, child]).given("child", 1) == {"wet": "yes", "rain": "no"}


def test_cases_are_numbered_where_their_names_are_taken():
    cases = [Case(name, Evidence()) for name in ("a", "b", "a", "a (2)", "c")]
    named = named_apart(cases, others=cases[1:2])
    assert [case.name for case in named] == ["a", "b (2)", "a (2)", "a (2) (2)", "c"]


def test_a_revised_network_is_as_checked_as_a_new_one():
    network, dry = Network([RAIN, WET]), replace(RAIN, table=[0, 1])
    assert network.revised([dry]) == Network([dry, WET]) != network
    assert network.revised([replace(WET, parents=[], table=[1, 0])]).parents == ((), ())
    assert network.evidence_carriers == set()
    assert network.revised([replace(RAIN, carries_evidence=True)]).evidence_carriers == {0}
    with pytest.raises(InvalidNetwork, match="parents need 2"):
        network.revised([replace(WET, table=[1, 0])])
    with pytest.raises(UnknownName):
        network.revised(cases=[Case("Odd", {"rain": "maybe"})])
