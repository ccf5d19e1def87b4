"""Learning a network's arcs, and then its tables."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bnexplorer.data.coded import CodedCases
from bnexplorer.data.dataset import Dataset
from bnexplorer.data.matching import match_columns
from bnexplorer.learning.classifiers import naive_bayes, tree_augmented
from bnexplorer.learning.constraints import Constraints
from bnexplorer.learning.imputation import Imputation
from bnexplorer.learning.parameters import TableLearner, cases_for, cases_of
from bnexplorer.learning.scores import MOST_FAMILY_CELLS, FamilyScores, members
from bnexplorer.learning.search import StructureSearch
from bnexplorer.model import (
    CPT,
    BNExplorerError,
    Intervened,
    InvalidNetwork,
    Network,
    Node,
    TooLarge,
)
from bnexplorer.model.data_source import Arc, StructureSettings, TableSettings
from bnexplorer.model.names import find_variable

MOST_VARIABLES = 2_000
_ROUNDS_OF_IMPUTATION = 5
_SWEEPS = 3


def learn_structure(
    data: Dataset,
    score: str = "bic",
    *,
    like: Network | None = None,
    prior: float | None = None,
    **settings: Any,
) -> Network:
    """A network with a variable for each column, and with its arcs and tables learned.

    An identifier is no variable, and a column with over 12 different numbers is cut into five
    intervals, unless the `Dataset` says otherwise. An arc shows dependence, not always a cause.

    Args:
        score: "bic" or "bdeu".
        like: A network whose variables, with their states and titles, the columns may name.
        prior: Cases added to every entry of the tables; by default 0.5.
        settings: Any of `method` ("search", "naive-bayes" or "tan", the last two with a `target`),
            `required` and `forbidden` (pairs of parent and child), `tiers` (lists of variables,
            the earliest first), `max_parents`, `equivalent_sample_size`, `effort` and `seed`.

    Raises:
        FormatError: A row is not understood, or no column makes a variable.
        InvalidNetwork: No graph meets the constraints.

    Example:
        >>> data = Dataset.of({"Rain": "yyyynnnn" * 5, "Wet": "yyyynnny" * 5})
        >>> learn_structure(data, tiers=[["Rain"], ["Wet"]]).node("Wet").parents
        ('Rain',)
    """
    chosen = StructureSettings(score=score, **settings)
    return StructureLearner(variables_in(data, like), chosen, prior).finish()


def variables_in(data: Dataset, like: Network | None = None) -> CodedCases:
    """The data as findings on the variables that its columns name or make."""
    matching = match_columns(data, like and like.unroll(), new_variables=True)
    matching.warn()
    return cases_of(matching)


def score_network(
    network: Network, data: Dataset, score: str = "bic", equivalent_sample_size: float = 1
) -> float:
    """The BIC or BDeu score of a network's graph, in natural logarithms. Higher is better.

    Args:
        score: "bic" or "bdeu".
        equivalent_sample_size: The weight of BDeu's prior.

    Raises:
        BNExplorerError: A variable has no column, or a cell is missing.

    Example:
        >>> asia = bnexplorer.load("asia.bif")
        >>> data = bnexplorer.sample(asia, 500, seed=1)
        >>> score_network(asia, data) < 0
        True
    """
    cases = cases_for(network, data)
    for name in network.variables:
        if name not in cases.columns or not cases.columns[name].is_complete:
            raise BNExplorerError(f"A score needs complete cases, but {name!r} has blanks.")
    if max(map(network.table_size, range(len(network.nodes)))) > 30 * MOST_FAMILY_CELLS:
        raise BNExplorerError("The network has a table that is too large to score.")
    codes = [cases.columns[name].codes for name in network.variables]
    scores = FamilyScores(codes, network.sizes, cases.counts, score, equivalent_sample_size)
    return sum(scores.score(v, sum(1 << p for p in own)) for v, own in enumerate(network.parents))


class StructureLearner:
    """One run of learning, which can be watched and stopped.

    Where cells are missing, it takes turns to fill them with draws from the network and to search
    again (stochastic structural EM).
    """

    def __init__(
        self, cases: CodedCases, settings: StructureSettings, prior: float | None = None
    ) -> None:
        if len(cases.columns) > MOST_VARIABLES:
            raise BNExplorerError(f"A graph can be learned for at most {MOST_VARIABLES:,} columns.")
        for name, column in cases.columns.items():
            if any(isinstance(finding, Intervened) for finding in column.others):
                raise BNExplorerError(
                    f"Arcs are learned from observations, but {name!r} is set in some cases."
                )
        self._cases, self._settings = cases, settings
        self._tables = TableSettings(prior=prior, seed=settings.seed)
        self._nodes = [column.node for column in cases.columns.values()]
        self.variables = self._graph([0] * len(self._nodes))
        self._constraints = Constraints.of(self.variables, settings)
        self._parents = list(self._constraints.required)
        self._completed = cases
        self.score: float | None = None
        """Of the graph so far, if no cell is missing."""

    @property
    def arcs(self) -> list[Arc]:
        names = self.variables.variables
        return [(names[p], names[v]) for v, own in enumerate(self._parents) for p in members(own)]

    def describe_score(self) -> str:
        if self.score is None:
            return "Missing cells were filled with draws from the network."
        return f"Its {'BIC' if self._settings.score == 'bic' else 'BDeu'} is {self.score:,.1f}."

    def finish(self) -> Network:
        deque(self.run(), 0)
        return self.network()

    def run(self) -> Iterator[None]:
        """Pauses whenever the graph may have changed."""
        if all(column.is_complete for column in self._cases.columns.values()):
            for score in self._search(self._settings.effort):
                self.score = score
                yield
            return
        imputation = Imputation(self._cases, np.random.default_rng(self._settings.seed))
        for rounds_left in reversed(range(_ROUNDS_OF_IMPUTATION)):
            self._completed = imputation.cases
            for _ in self._search(0 if rounds_left else self._settings.effort):
                yield
            graph = self.graph()
            for _ in range(_SWEEPS):
                imputation.sweep(TableLearner(graph, imputation.cases, TableSettings()).network)
        self._completed = imputation.cases

    def graph(self) -> Network:
        """The graph so far, with uniform tables."""
        return self._graph(self._parents)

    def network(self) -> Network:
        """The graph so far, with its tables learned."""
        graph = self.graph()
        try:
            return TableLearner(graph, self._cases, self._tables).finish()
        except TooLarge:  # The sampler needs no exact inference.
            return TableLearner(graph, self._completed, self._tables).finish()

    def _search(self, effort: int) -> Iterator[float]:
        settings, cases, variables = self._settings, self._completed, self.variables
        codes = [column.codes for column in cases.columns.values()]
        scores = FamilyScores(
            codes, variables.sizes, cases.counts, settings.score, settings.equivalent_sample_size
        )
        for v, parents in enumerate(self._constraints.required):
            if not scores.fits(v, parents):
                name = variables.variables[v]
                raise InvalidNetwork(f"The required parents of {name!r} make too large a table.")
        if settings.method == "search":
            search = StructureSearch(scores, self._constraints, settings.seed)
            yield search.score
            for _ in search.run(effort):
                self._parents = search.parents
                yield search.score
            return
        if settings.is_constrained:
            raise InvalidNetwork("Naive Bayes and TAN have a fixed form, and take no constraints.")
        target = variables.index(find_variable(variables, settings.target))
        if settings.method == "tan":
            self._parents = tree_augmented(FamilyScores(codes, scores.sizes, cases.counts), target)
        else:
            self._parents = naive_bayes(len(codes), target)
        yield sum(map(scores.score, range(len(codes)), self._parents))

    def _graph(self, parents: Sequence[int]) -> Network:
        pairs = zip(self._nodes, parents, strict=True)
        return Network(
            with_parents(node, [self._nodes[p] for p in members(own)]) for node, own in pairs
        )


def with_parents(node: Node, parents: Sequence[Node]) -> Node:
    """The variable as a chance node with these parents, and a uniform table."""
    rows, states = np.prod([len(parent.states) for parent in parents], dtype=int), len(node.states)
    local = CPT(np.full((rows, states), 1 / states))
    names = tuple(parent.name for parent in parents)
    return replace(node, parents=names, local=local, carries_evidence=False, position=None)
