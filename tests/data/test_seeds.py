from functools import partial

import pytest

import bnexplorer
from bnexplorer import BNExplorerError, Dataset, Network, Node, learning

NETWORK = Network([Node("Rain", ["yes", "no"], [], [0.5, 0.5])])
DATA = Dataset.of({"Rain": ["yes", "no", "no", "yes"]})


@pytest.mark.parametrize(
    "call",
    [
        partial(bnexplorer.sample, NETWORK, 5),
        partial(learning.learn_parameters, NETWORK, DATA),
        partial(learning.learn_structure, DATA),
        partial(learning.validate, NETWORK, DATA, "Rain", folds=2),
    ],
)
def test_a_negative_seed_is_refused_by_name(call):
    with pytest.raises(BNExplorerError, match="seed cannot be below 0"):
        call(seed=-1)
