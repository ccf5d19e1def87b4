import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnexplorer.experiments.generator import Recipe, generate
from bnexplorer.experiments.limits import InvalidSetting

LEVELS = ["Risk", "Disease", "Condition", "Finding"]


@given(st.integers(30, 90), st.floats(0, 3), st.floats(2, 3), st.integers(0, 99))
def test_the_means_are_met_and_arcs_point_down(count, parents, states, seed):
    network = generate(Recipe(count, parents, states, seed))
    assert len(network.nodes) == count
    assert sum(map(len, network.parents)) == pytest.approx(parents * count, abs=0.51)
    assert sum(network.sizes) == pytest.approx(states * count, abs=0.51)
    level = {name: LEVELS.index(name.split()[0]) for name in network.variables}
    assert all(level[p] < level[node.name] for node in network.nodes for p in node.parents)


def test_the_seed_decides_the_network():
    assert generate(Recipe(seed=4)) == generate(Recipe(seed=4))
    assert generate(Recipe(seed=4)).parents != generate(Recipe(seed=5)).parents


def test_nothing_is_impossible_and_causes_raise_their_effects():
    for node in generate(Recipe(60, 2, 3)).nodes:
        assert node.table.min() > 0
        assert np.argmax(node.table[:, 0]) == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"variables": 3}, "variables"),
        ({"mean_parents": float("nan")}, "parents"),
        ({"mean_states": 1.5}, "states"),
        ({"seed": -1}, "seed"),
        ({"variables": 10, "mean_parents": 4}, "room"),
    ],
)
def test_an_impossible_recipe_is_refused(settings, cause):
    with pytest.raises(InvalidSetting, match=cause):
        generate(Recipe(**settings))
