import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnexplorer.inference.arithmetic import LOG_MAX_PRODUCT, LOG_SUM_PRODUCT, SUM_PRODUCT
from bnexplorer.inference.executor import Executor
from bnexplorer.inference.factor import Source, product
from bnexplorer.inference.plan import Plan
from bnexplorer.inference.ve import VariableElimination
from tests.inference.scenarios import all_pairs


@settings(max_examples=300)
@given(seed=st.integers(0, 10**6))
def test_a_product_equals_the_naive_one_in_every_arithmetic(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([2, 2, 3, 5, 9], 8)
    scopes = [tuple(rng.permutation(8)[: rng.integers(8)].tolist()) for _ in range(2)]
    a, b = (Source(scope, rng.random(sizes[list(scope)]), 0) for scope in scopes)
    result = product(a, b, set(rng.permutation(8)[: rng.integers(9)].tolist()))
    summed = sorted((a.variables | b.variables) - result.variables)
    terms = np.einsum(a.table, a.scope, b.table, b.scope, [*result.scope, *summed])
    terms = terms.reshape(*result.shape, -1)
    np.testing.assert_allclose(Executor(SUM_PRODUCT).table(result), terms.sum(-1))
    np.testing.assert_allclose(np.exp(Executor(LOG_SUM_PRODUCT).table(result)), terms.sum(-1))
    np.testing.assert_allclose(np.exp(Executor(LOG_MAX_PRODUCT).table(result)), terms.max(-1))


def test_logarithms_survive_terms_that_no_common_scale_can_hold():
    a = np.array([[0.0, -2000.0]])
    assert LOG_SUM_PRODUCT.matmul(a, a.T[::-1]) == pytest.approx(np.log(2) - 2000)


def test_predicted_memory_is_what_a_run_takes():
    network = all_pairs(19)
    engine = VariableElimination(network, 10**9)
    for v in range(19, len(network.nodes)):
        engine.findings.weights[v] = np.array([1, 0.5])
    plan = Plan([engine.plan(0).result])
    tracemalloc.start()
    Executor().run(plan)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert plan.peak_bytes > 10**6
    assert peak == pytest.approx(plan.peak_bytes, rel=0.15)
