import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnexplorer.inference.core.arithmetic import LOG_MAX_PRODUCT, LOG_SUM_PRODUCT, SUM_PRODUCT
from bnexplorer.inference.core.axes import Form
from bnexplorer.inference.core.executor import Executor
from bnexplorer.inference.core.factor import Source, product
from bnexplorer.inference.core.incremental import IncrementalExecutor
from bnexplorer.inference.core.plan import Plan
from bnexplorer.inference.ve import VariableElimination
from tests.inference.scenarios import all_pairs


def after_a_change(arithmetic, result, *sources):
    """The table from an incremental executor that first ran on other numbers."""
    executor, tables = IncrementalExecutor(arithmetic, sources), [s.table for s in sources]
    for source in sources:
        source.table = np.ones(source.shape)
    schedule = executor.schedule(Plan([result]))
    for source, table in zip(sources, tables, strict=True):
        executor.run(schedule)
        source.table = table
        executor.reload(source)
    return executor.run(schedule)


def check_against_the_naive_product(a, b, keep):
    result = product(a, b, keep)
    summed = sorted((a.variables | b.variables) - result.variables)
    terms = np.einsum(a.table, a.scope, b.table, b.scope, [*result.scope, *summed])
    terms = terms.reshape(*result.shape, -1)
    for arithmetic, expected in (
        (SUM_PRODUCT, terms.sum(-1)),
        (LOG_SUM_PRODUCT, terms.sum(-1)),
        (LOG_MAX_PRODUCT, terms.max(-1)),
    ):
        for table in Executor(arithmetic).table(result), after_a_change(arithmetic, result, a, b):
            decoded = np.exp(table) if arithmetic.logarithmic else table
            np.testing.assert_allclose(decoded.reshape(result.shape), expected)
    return result


@settings(max_examples=300)
@given(seed=st.integers(0, 10**6))
def test_a_product_equals_the_naive_one_in_every_arithmetic(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([2, 2, 3, 5, 9], 8)
    scopes = [tuple(rng.permutation(8)[: rng.integers(8)].tolist()) for _ in range(2)]
    a, b = (Source(scope, rng.random(sizes[list(scope)]), 0) for scope in scopes)
    check_against_the_naive_product(a, b, set(rng.permutation(8)[: rng.integers(9)].tolist()))


@given(seed=st.integers(0, 10**6))
def test_so_does_a_tall_stack_of_tiny_products(seed):
    rng, sizes = np.random.default_rng(seed), np.array([40, 7, 2, 2, 3, 4])
    scopes = [tuple(rng.permutation([0, 1, 2, 3, own]).tolist()) for own in (4, 5)]
    a, b = (Source(scope, rng.random(sizes[list(scope)]), 0) for scope in scopes)
    assert check_against_the_naive_product(a, b, {0, 1, 4, 5}).layout.form is Form.STACK_LAST


def test_logarithms_survive_terms_that_no_common_scale_can_hold():
    a = np.array([[0.0, -2000.0]])
    assert LOG_SUM_PRODUCT.kernels[Form.MATRIX](a, a.T[::-1]) == pytest.approx(np.log(2) - 2000)


def test_predicted_memory_is_what_a_run_takes():
    network = all_pairs(19)
    engine = VariableElimination(network, 10**9)
    for v in range(19, len(network.nodes)):
        engine.findings.weights[v] = np.array([1, 0.5])
    plan = Plan([engine.plan(0).result])
    Executor().run(plan)  # The first large product in a process also allocates a spare block.
    tracemalloc.start()
    Executor().run(plan)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert plan.peak_bytes > 10**6
    assert len(str(plan).splitlines()) == len(plan.contractions) + 1
    assert peak == pytest.approx(plan.peak_bytes, rel=0.15)
