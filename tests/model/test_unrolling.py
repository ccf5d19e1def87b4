from dataclasses import replace

import numpy as np
import pytest

from bnexplorer import InvalidNetwork, Network, Node, UtilityTable, WeightedSum
from bnexplorer.model import CPT, LaggedParent, Transition
from tests.temporal.networks import STATES, random_dynamic_network

COPY = CPT(np.eye(2))


def test_each_slice_uses_the_longest_past_that_it_has():
    network = random_dynamic_network(0)
    hidden, unrolled = network.node("Hidden"), network.unroll(4)
    assert [unrolled.node(f"Hidden[{t}]").parents for t in range(4)] == [
        ("Site",),
        ("Site", "Hidden[0]"),
        ("Site", "Hidden[1]", "Hidden[0]"),
        ("Site", "Hidden[2]", "Hidden[1]"),
    ]
    first, second = (transition.local for transition in hidden.transitions)
    wanted = [hidden.local, first, second, second]
    assert [unrolled.node(f"Hidden[{t}]").local for t in range(4)] == wanted
    assert not unrolled.is_dynamic and unrolled.unroll(9) is unrolled


def test_a_static_child_reads_the_last_slice_and_a_sum_counts_them_all():
    nodes = [
        *random_dynamic_network(0).nodes,
        Node("End", STATES, ["Hidden"], local=COPY),
        Node("Gain", ["utility"], ["Hidden"], local=UtilityTable((1, 0)), temporal=True),
        Node("Total", ["utility"], ["Gain"], local=WeightedSum((2,))),
    ]
    unrolled = Network(nodes).unroll(3)
    assert unrolled.node("End").parents == ("Hidden[2]",)
    assert unrolled.node("Total").parents == ("Gain[0]", "Gain[1]", "Gain[2]")
    assert unrolled.node("Total").local == WeightedSum((2, 2, 2))


@pytest.mark.parametrize(
    ("parent", "message"),
    [
        (LaggedParent("Seen", 0), "cycle"),
        (LaggedParent("Site", 1), "cannot have 'Site' at a lag of 1"),
        (LaggedParent("Nobody", 1), "cannot have 'Nobody'"),
    ],
)
def test_a_transition_must_make_sense(parent, message):
    network = random_dynamic_network(0)
    hidden = replace(network.node("Hidden"), transitions=[Transition((parent,), COPY)])
    with pytest.raises(InvalidNetwork, match=message):
        network.revised([hidden])


@pytest.mark.parametrize("slices", [0, 10**9])
def test_the_number_of_slices_is_limited(slices):
    with pytest.raises(InvalidNetwork, match="between 1 and 500,000 slices"):
        random_dynamic_network(0).unroll(slices)


def test_a_node_cannot_take_the_name_of_a_later_slice():
    rain = Node("Rain", ["yes", "no"], [], [0.5, 0.5], temporal=True)
    with pytest.raises(InvalidNetwork, match="a slice of 'Rain'"):
        Network([rain, Node("Rain[3]", ["yes", "no"], [], [0.5, 0.5])])
