"""Drawing cases from a network."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from bnexplorer.data.dataset import Dataset, TextColumn, compact
from bnexplorer.data.writing import LongTable
from bnexplorer.inference.compile import WIDE_GATE, compile_model
from bnexplorer.model import BNExplorerError, Evidence, Finding, Kind, Network, Node, Table
from bnexplorer.model.data_source import check_seed
from bnexplorer.model.progress import checkpoint
from bnexplorer.model.rows import draw_states, row_index

Worlds = NDArray[np.intp]

MOST_SAMPLES = 10_000_000
_CELLS_PER_BLOCK = 1 << 21
_LEAST_SHARE_KEPT = 1e-4


def forward_sample(network: Network, rng: np.random.Generator, count: int) -> Worlds:
    """A row of state numbers per sample, each variable drawn given its parents.

    Findings built into the tables can rule a sample out. It is then dropped, so that fewer
    than `count` may come back.
    """
    worlds, chances = _weighted_sample(network, rng, count)
    return worlds[chances > 0]


def sample(
    network: Network,
    cases: int,
    *,
    missing: float = 0,
    seed: int = 0,
    evidence: Mapping[str, Finding | str] | None = None,
) -> Dataset:
    """Independent cases from the network's joint distribution. Decisions follow the best strategy.

    Args:
        cases: How many, up to ten million.
        missing: The chance that each cell is left blank.
        evidence: Interventions are made, and cases are kept as the other findings allow.

    Raises:
        BNExplorerError: The findings are so rare that hardly a case in 10,000 is kept.

    Example:
        >>> from bnexplorer import Node
        >>> sample(Network([Node("Rain", ["yes", "no"], [], [0.2, 0.8])]), 100)
        <Dataset of 100 rows and 1 column>
    """
    table = sample_table(network, cases, missing, seed, Evidence.of(evidence or {}))
    blocks = [[cells for cells in block if isinstance(cells, TextColumn)] for block in table.blocks]
    columns = [
        TextColumn(parts[0].name, parts[0].values, np.concatenate([part.codes for part in parts]))
        for parts in zip(*blocks, strict=True)
    ]
    return Dataset(tuple(columns), np.arange(cases) + 2).take(slice(None))


def sample_table(
    network: Network, cases: int, missing: float, seed: int, evidence: Evidence
) -> LongTable:
    """The same cases, drawn as they are written."""
    network = network.unroll()
    network.check(evidence)
    if not 0 < cases <= MOST_SAMPLES or not 0 <= missing <= 1:
        raise BNExplorerError(
            f"Draw from 1 to {MOST_SAMPLES:,} cases, with a share of missing cells from 0 to 1."
        )
    check_seed(seed)
    drawn = [(v, node) for v, node in enumerate(network.nodes) if node.kind is not Kind.UTILITY]
    if not drawn:
        raise BNExplorerError("The network has no variable to draw.")
    compiled = compile_model(network, evidence, WIDE_GATE)

    def blocks() -> Iterator[list[TextColumn]]:
        rng = np.random.default_rng(seed)
        for worlds in _rejection_sample(compiled.network, compiled.evidence, rng, cases):
            yield [column(node, worlds[:, v], rng.random(len(worlds))) for v, node in drawn]

    def column(node: Node, states: Worlds, lots: Table) -> TextColumn:
        codes = np.where(lots < missing, len(node.states), states)
        return TextColumn(node.name, (*node.states, ""), compact(codes, len(node.states) + 1))

    return LongTable([node.name for _, node in drawn], cases, blocks())


def _weighted_sample(
    network: Network, rng: np.random.Generator, count: int
) -> tuple[Worlds, Table]:
    """Samples, and the chance of the findings built into the tables in each."""
    worlds = np.zeros((count, len(network.nodes)), np.intp, order="F")
    chances = np.ones(count)
    for v in network.topological_order:
        parents = network.parents[v]
        sizes = [network.sizes[parent] for parent in parents]
        rows = row_index((worlds[:, p] for p in parents), sizes, np.zeros(count, np.intp))
        table = network.table(v)
        worlds[:, v] = draw_states(table[rows], rng.random(count))
        if v in network.evidence_carriers:
            totals = table.sum(axis=1)
            chances *= totals[rows] / (totals.max() or 1)
    return worlds, chances


def _rejection_sample(
    network: Network, evidence: Evidence, rng: np.random.Generator, cases: int
) -> Iterator[Worlds]:
    width = max(len(network.nodes), *network.sizes)
    drawn = kept = 0
    while kept < cases:
        checkpoint("Drawing cases", kept / cases)
        count = max(1, min(_CELLS_PER_BLOCK // width, max(cases, drawn)))
        worlds, chances = _weighted_sample(network, rng, count)
        for variable, finding in evidence.items():
            weights = finding.vector(network.node(variable))
            chances *= (weights / weights.max())[worlds[:, network.index(variable)]]
        worlds = worlds[rng.random(count) < chances][: cases - kept]
        drawn, kept = drawn + count, kept + len(worlds)
        if kept < cases and kept + 10 < drawn * _LEAST_SHARE_KEPT:
            which = " that are built into the tables" if not evidence else ""
            raise BNExplorerError(
                f"The findings{which} are too rare to draw cases that agree with them."
            )
        yield worlds
