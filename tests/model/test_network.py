import pickle
from dataclasses import replace

import pytest

from bnexplorer.model import (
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
