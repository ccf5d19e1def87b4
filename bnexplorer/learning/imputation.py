"""Filling missing cells with draws from a network, so that a search can count complete cases."""

from dataclasses import replace

import numpy as np

from bnexplorer.data.coded import CodedCases, CodedColumn
from bnexplorer.model import Network
from bnexplorer.model.progress import checkpoint
from bnexplorer.model.rows import draw_states, row_index


class Imputation:
    """A Gibbs sampler over all the cases at once. Its tables must have no zeros."""

    def __init__(self, cases: CodedCases, rng: np.random.Generator) -> None:
        """The first draws follow each column's own frequencies."""
        self._cases, self._rng = cases, rng
        self._columns = list(cases.columns.values())
        self._unknown = [np.flatnonzero(c.codes >= c.missing) for c in self._columns]
        self._codes = [column.codes.copy() for column in self._columns]
        for column, rows, codes in zip(self._columns, self._unknown, self._codes, strict=True):
            frequencies = np.bincount(codes, cases.counts, column.missing)[: column.missing]
            weights = column.weights(rows).T * (frequencies + 0.5)
            codes[rows] = draw_states(weights, rng.random(len(rows)))

    @property
    def cases(self) -> CodedCases:
        pairs = zip(self._columns, self._codes, strict=True)
        columns = {c.node.name: CodedColumn(c.node, codes.copy()) for c, codes in pairs}
        return replace(self._cases, columns=columns)

    def sweep(self, network: Network) -> None:
        """Draw each missing cell again, given its Markov blanket. The variables are the columns."""
        for v, rows in enumerate(self._unknown):
            checkpoint()
            weights, states = self._columns[v].weights(rows), np.arange(network.sizes[v])[:, None]
            for child in (v, *network.children[v]):
                family = (*network.parents[child], child)
                codes = (states if u == v else self._codes[u][rows] for u in family)
                sizes = (network.sizes[u] for u in family)
                weights *= network.table(child).take(row_index(codes, sizes, np.zeros(1, np.intp)))
                weights /= weights.max(axis=0)
            self._codes[v][rows] = draw_states(weights.T, self._rng.random(len(rows)))
