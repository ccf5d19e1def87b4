"""Learning the tables of a given graph: by counting, or by EM where cells are missing."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from bnexplorer.data.coded import CodedCases, CodedColumn
from bnexplorer.data.dataset import Dataset
from bnexplorer.data.matching import Matching, match_columns
from bnexplorer.formats.writing import listing
from bnexplorer.inference.compile import WIDE_GATE, compile_model
from bnexplorer.inference.decisions.diagram import as_chance_nodes
from bnexplorer.learning.expected_counts import ExpectedCounts
from bnexplorer.learning.scores import contingency_table
from bnexplorer.model import CPT, BNExplorerError, Evidence, Kind, Network, Table
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.data_source import DEFAULT_PRIOR, FEW_CASES, TableSettings
from bnexplorer.model.display import plural
from bnexplorer.model.names import find_variable
from bnexplorer.model.progress import checkpoint

Tables = dict[int, Table]

# EM stops when an iteration adds less than this for each case. With a hidden variable it may
# crawl for a while before it climbs.
_TOLERANCE, _TOLERANCE_IF_HIDDEN = 2e-4, 1e-6
_RANDOM_STARTS, _TRIAL_ITERATIONS = 5, 15


def learn_parameters(
    network: Network,
    data: Dataset,
    *,
    prior: float | None = None,
    weight: float = 0,
    keep: Iterable[str] = (),
    iterations: int = 500,
    seed: int = 0,
) -> Network:
    """The network with its CPTs learned from the data, by EM if any cell or variable is missing.

    Each learned CPT has the number of cases behind each row in its `counts`. Gates, equations,
    decisions and utilities stay as they are, and so does a node that the data says nothing about.

    Args:
        prior: Cases added to every entry (a Dirichlet prior): 0.5, or 0 if there is a `weight`.
        weight: Update the present tables, each row of which is worth this many cases.
        keep: Variables whose tables are left alone.
        iterations: The most that EM may take.
        seed: For EM's random starts, which only hidden variables need.

    Raises:
        FormatError: A row is not understood, or no column is a variable.
        TooLarge: EM is needed, and the network is out of reach of exact inference.

    Example:
        >>> from bnexplorer import Node
        >>> network = Network([Node("Rain", ["yes", "no"], [], [0.5, 0.5])])
        >>> data = Dataset.of({"Rain": ["no", "no", "yes", "no"]})
        >>> learn_parameters(network, data).table("Rain").tolist()
        [[0.3, 0.7]]
    """
    kept = (keep,) if isinstance(keep, str) else tuple(keep)
    settings = TableSettings(
        prior=prior, weight=weight, keep=kept, iterations=iterations, seed=seed
    )
    return TableLearner(network, cases_for(network, data), settings).finish()


def cases_for(network: Network, data: Dataset) -> CodedCases:
    """The data as findings on the network's variables. Every row must be understood."""
    matching = match_columns(data, network)
    matching.warn()
    return cases_of(matching)


def cases_of(matching: Matching) -> CodedCases:
    matching.require_variables()
    matching.cases.require_understood()
    filled = matching.data.filled  # An empty row must not make complete data look incomplete.
    return matching.cases if filled.all() else matching.cases.take(np.flatnonzero(filled))


def thin_rows(network: Network) -> dict[str, list[int]]:
    """For each learned table that has any, the rows with fewer than five cases behind them.

    Example:
        >>> asia = bnexplorer.load("asia.bif")
        >>> learned = learn_parameters(asia, bnexplorer.sample(asia, 50, seed=1))
        >>> "Tuberculosis" in thin_rows(learned)
        True
    """
    found = {
        node.name: [row for row, count in enumerate(node.local.counts) if count < FEW_CASES]
        for node in network.nodes
        if isinstance(node.local, CPT)
    }
    return {variable: rows for variable, rows in found.items() if rows}


def describe_thin_rows(network: Network) -> list[str]:
    """A sentence, if there are any."""
    if not (thin := thin_rows(network)):
        return []
    rows = plural(sum(map(len, thin.values())), "row")
    tables = listing(network.node(variable).label for variable in thin)
    return [f"Fewer than {FEW_CASES} cases stand behind {rows}, in the tables of {tables}."]


def count_family(network: Network, cases: CodedCases, v: int) -> Table:
    """The counts for a variable's table, from the cases in which all its family is observed."""
    family = [cases.columns.get(network.variables[u]) for u in (*network.parents[v], v)]
    columns = [column for column in family if column]
    if len(columns) < len(family):
        return np.zeros(network.table_size(v)).reshape(-1, network.sizes[v])
    codes, weights = [column.codes for column in columns], cases.counts
    if not all(column.is_complete for column in columns):
        seen = np.logical_and.reduce([column.codes < column.missing for column in columns])
        codes, weights = [c[seen] for c in codes], None if weights is None else weights[seen]
    sizes = [column.missing for column in columns]
    return contingency_table(codes, sizes, len(codes[0]), weights).reshape(-1, sizes[-1])


class TableLearner:
    """One run of learning, which can be watched and stopped."""

    def __init__(self, network: Network, cases: CodedCases, settings: TableSettings) -> None:
        if network.is_dynamic:
            raise BNExplorerError(
                "The tables of a dynamic network are shared by its slices, and cannot be learned."
            )
        self._model, self._settings, self._total = network, settings, cases.total
        self._informed = ancestral_set(network, set(map(network.index, cases.columns)))
        kept = {network.index(find_variable(network, name)) for name in settings.keep}
        self._learned = [
            v
            for v, node in enumerate(network.nodes)
            if v in self._informed and v not in kept and len(node.states) > 1
            if isinstance(node.local, CPT) and not node.carries_evidence
        ]
        self._hidden = {v for v in self._informed if network.variables[v] not in cases.columns}
        self._priors = {
            v: settings.pseudocount + settings.weight * network.table(v) for v in self._learned
        }
        self._complete = {v: np.zeros_like(prior) for v, prior in self._priors.items()}
        self._counts = {v: np.zeros_like(prior) for v, prior in self._priors.items()}
        self._incomplete: list[ExpectedCounts] = []
        rows = np.arange(len(cases)) if cases.counts is None else np.flatnonzero(cases.counts)
        if not len(rows):
            raise BNExplorerError("There is no case to learn from.")
        for interventions, group in cases.by_intervention(rows):
            self._add(cases if len(group) == len(cases) else cases.take(group), interventions)
        self.curve: list[float] = []
        """After each iteration of EM, the log-likelihood per case, with the prior's share."""
        self.converged = not self._incomplete

    @property
    def network(self) -> Network:
        """With the tables as far as they have been learned."""
        tables, weight = self._estimate(self._counts), self._settings.weight
        return self._model.revised(
            replace(self._model.nodes[v], local=CPT(table, counts=tuple(rows.round(6).tolist())))
            for v, table in tables.items()
            for rows in [self._counts[v].sum(axis=1) + weight]
        )

    @property
    def notes(self) -> list[str]:
        """What a user should know of the result, a sentence each."""
        model, learned = self._model, set(self._learned)
        chance = [v for v, node in enumerate(model.nodes) if node.kind is Kind.CHANCE]
        groups = {
            "Hidden, since they have no column": sorted(self._hidden & learned),
            "Left alone, since the data says nothing about them": [
                v for v in chance if v not in self._informed
            ],
            "Left alone, since they are not defined by a CPT": [
                v
                for v in chance
                if v in self._informed and not isinstance(model.nodes[v].local, CPT)
            ],
        }
        notes = [
            f"{what}: {listing(model.nodes[v].label for v in found)}."
            for what, found in groups.items()
            if found
        ]
        if not self.converged:
            notes.append(f"EM had not converged after {plural(len(self.curve), 'iteration')}.")
        return notes

    def describe_method(self) -> str:
        return f"by EM in {plural(len(self.curve), 'iteration')}" if self.curve else "by counting"

    def finish(self) -> Network:
        deque(self.run(), 0)
        return self.network

    def run(self) -> Iterator[None]:
        """Pauses after each iteration of EM, if there is any to do."""
        if self.converged:
            return
        tables = self._start()
        tolerance = _TOLERANCE_IF_HIDDEN if self._hidden else _TOLERANCE
        while not self.converged and len(self.curve) < self._settings.iterations:
            checkpoint(f"EM, iteration {len(self.curve) + 1}")
            self._counts, objective = self._expect(tables)
            tables = self._estimate(self._counts)
            self.converged = bool(self.curve) and objective - self.curve[-1] < tolerance
            self.curve.append(objective)
            yield

    def _add(self, cases: CodedCases, interventions: Evidence) -> None:
        """A case in which a variable was set says nothing about that variable's own table."""
        model, columns = self._model, dict(cases.columns)
        for name, state in interventions.intervened.items():
            node = model.node(name)
            columns[name] = CodedColumn(
                node, np.full(len(cases), node.state_index(state), np.uint32)
            )
        cases = replace(cases, columns=columns)
        learned = [v for v in self._learned if model.variables[v] not in interventions]
        whole = np.full(len(cases), not self._hidden)
        for column in columns.values():
            whole &= column.codes < column.missing
        complete = None if whole.all() else cases.take(np.flatnonzero(whole))
        for done, v in enumerate(learned):
            checkpoint("Counting", done / len(learned))
            self._counts[v] += (counts := count_family(model, cases, v))
            self._complete[v] += counts if complete is None else count_family(model, complete, v)
        if complete is not None and learned:
            network = compile_model(as_chance_nodes(model), interventions, WIDE_GATE).network
            rest = cases.take(np.flatnonzero(~whole))
            self._incomplete.append(ExpectedCounts(network, rest, set(learned)))

    def _start(self) -> Tables:
        """From the cases that show a whole family. For a hidden variable, there are none.

        Its present tables say what its states mean. If they do not tell the states apart, neither
        would EM, so it takes the best of a few random starts.
        """
        model, rng = self._model, np.random.default_rng(self._settings.seed)
        tables = {v: _rows(c + self._priors[v] + DEFAULT_PRIOR) for v, c in self._counts.items()}
        unseen = [v for v in self._learned if self._hidden.intersection((v, *model.parents[v]))]
        tables |= {v: _rows(model.table(v) + 0.01 / model.sizes[v]) for v in unseen}
        symmetric = {h for h in self._hidden if all(self._ignores(c, h) for c in model.children[h])}
        if not (random := [v for v in unseen if symmetric.intersection(model.parents[v])]):
            return tables

        def trial(number: int) -> tuple[float, int, Tables]:
            checkpoint("Trying random starts", number / _RANDOM_STARTS)
            tried = tables | {v: _rows(rng.gamma(3, size=tables[v].shape)) for v in random}
            objective = -math.inf
            for _ in range(_TRIAL_ITERATIONS):
                counts, objective = self._expect(tried)
                tried = self._estimate(counts)
            return objective, number, tried

        return max(map(trial, range(_RANDOM_STARTS)))[2]

    def _ignores(self, child: int, parent: int) -> bool:
        model = self._model
        if child not in self._informed or not isinstance(model.nodes[child].local, CPT):
            return child not in self._informed
        parents = model.parents[child]
        sizes, at = [model.sizes[p] for p in parents], parents.index(parent)
        table = model.table(child).reshape(math.prod(sizes[:at]), sizes[at], -1)
        return bool(np.ptp(table, axis=1).max() < 1e-9)

    def _expect(self, tables: Tables) -> tuple[Tables, float]:
        counts, objective = dict(self._complete), 0.0
        for v, table in tables.items():
            logs = np.log(np.maximum(table, 1e-300))
            objective += float(np.vdot(counts[v] + self._priors[v], logs))
        for expected_counts in self._incomplete:
            expected, log_likelihood = expected_counts(tables)
            counts |= {v: counts[v] + found for v, found in expected.items()}
            objective += log_likelihood
        return counts, objective / self._total

    def _estimate(self, counts: Mapping[int, Table]) -> Tables:
        return {v: _rows(found + self._priors[v]) for v, found in counts.items()}


def _rows(weights: Table) -> Table:
    """Each row scaled to sum to 1. A row of zeros becomes uniform."""
    totals = weights.sum(axis=1, keepdims=True)
    uniform = np.full_like(weights, 1 / weights.shape[1])
    shares: Table = np.divide(weights, totals, out=uniform, where=totals > 0)
    return shares
