"""Testing a network on cases whose outcomes are known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bnexplorer.analysis.batch import answer_in_blocks, joined
from bnexplorer.data.coded import CodedCases
from bnexplorer.data.dataset import Dataset, Rows
from bnexplorer.data.matching import match_columns
from bnexplorer.inference.api import Inference
from bnexplorer.learning.metrics import Predictions
from bnexplorer.learning.parameters import TableLearner, cases_of
from bnexplorer.learning.structure import StructureLearner
from bnexplorer.model import CPT, BNExplorerError, Evidence, Network, Node, Table
from bnexplorer.model.data_source import DataSource, StructureSettings, TableSettings, check_seed
from bnexplorer.model.display import plural
from bnexplorer.model.names import find_variable
from bnexplorer.model.progress import checkpoint

MOST_FOLDS = 100
MOST_STATES = 200


@dataclass(frozen=True, eq=False)
class TargetValidation:
    node: Node
    model: Predictions
    baseline: Predictions
    """The network's prior, for every case."""
    rows: Rows
    """For each prediction, its place in `Validation.cases`, whose `lines` are the row numbers."""

    def worst(self, count: int) -> Rows:
        """The predictions that gave the outcome the least probability, a row of the data once."""
        order = np.argsort(self.model.chances_of_outcomes, kind="stable")
        first = np.unique(self.rows[order], return_index=True)[1]
        return order[np.sort(first)[:count]]


@dataclass(frozen=True, eq=False)
class Validation:
    """How well a network predicts each target. Index it by the target's name."""

    targets: dict[str, TargetValidation]
    method: str
    """How the network was tested, as a sentence."""
    notes: Sequence[str]
    """Which cases and columns were left out, and why."""
    cases: CodedCases
    """Without the targets' columns."""

    def __getitem__(self, target: str) -> TargetValidation:
        return self.targets[target]

    def evidence(self, row: int) -> Evidence:
        """What the prediction for one of `cases` was made from."""
        return self.cases.evidence(row)


def validate(
    network: Network,
    data: Dataset,
    targets: Iterable[str] | str,
    *,
    folds: int = 0,
    tables: TableSettings | None = None,
    structure: StructureSettings | None = None,
    seed: int = 0,
) -> Validation:
    """Predict the targets in each case from its other columns. No target's column is evidence.

    Args:
        folds: With 0, the network is tested as it is, so the data should be held out. Otherwise
            each fold is predicted by a network that is learned afresh from the others.
        tables: How a fold learns its tables.
        structure: If given, how a fold learns its arcs. Otherwise it has the network's.
        seed: For dealing the cases into folds.

    Raises:
        FormatError: A row is not understood.
        BNExplorerError: No case has both an outcome and a prediction.

    Example:
        >>> network = Network([Node("Rain", ["yes", "no"], [], [0.2, 0.8])])
        >>> validate(network, Dataset.of({"Rain": ["yes", "no"]}), "Rain")["Rain"].model.accuracy
        0.5
    """
    unrolled = network.unroll()
    names = [targets] if isinstance(targets, str) else targets
    asked = list(dict.fromkeys(find_variable(unrolled, name) for name in names))
    matching = match_columns(data, unrolled)
    cases = cases_of(matching)
    if not asked:
        raise BNExplorerError("Name a target: a variable to predict.")
    for target in asked:
        if target not in cases.columns:
            raise BNExplorerError(f"The data has no column for the target {target!r}.")
        if len(unrolled.states(target)) > MOST_STATES:
            raise BNExplorerError(f"A target may have at most {MOST_STATES} states.")
    weights = np.ones(len(cases)) if cases.counts is None else cases.counts
    if not folds:
        tests = [_Test(unrolled, cases, asked, weights)]
        method = "The network was tested as it is"
    else:
        tables, tests = tables or TableSettings(), []
        for number, held in enumerate(_folds(cases, asked[0], folds, seed)):
            checkpoint(f"Fold {number + 1} of {folds}", number / folds)
            rest = cases if cases.counts is None else replace(cases, counts=weights - held)
            rest = rest.take(np.flatnonzero(weights - held))
            if structure:
                learned = StructureLearner(rest, structure, tables.prior).finish()
            else:
                learned = TableLearner(network, rest, tables).finish()
            tests.append(_Test(learned, cases, asked, held))
        what = "arcs and tables" if structure else "tables"
        method = f"{folds}-fold cross-validation, with the {what} learned afresh in each fold"
    results = {target: _gather(unrolled.node(target), cases, tests) for target in asked}
    method += f", on {plural(round(cases.total), 'case')}."
    notes = [*_notes(cases, asked, tests), *matching.notes]
    return Validation(results, method, notes, cases.without(asked))


def validate_source(model: Network, source: DataSource, data: Dataset) -> Validation:
    """The test that a workspace has saved, on the data from `source.tested`."""
    test = source.validation
    assert test is not None
    structure = (source.structure or StructureSettings()) if test.arcs else None
    seed = source.tables.seed
    result = validate(
        model,
        data,
        test.targets,
        folds=test.folds,
        tables=source.tables,
        structure=structure,
        seed=seed,
    )
    learned = any(isinstance(node.local, CPT) and node.local.counts for node in model.nodes)
    same_sheet = source.worksheet in (source.tested.worksheet, *data.worksheets[:1])
    same_cases = source.tested.path == source.path and same_sheet
    if test.folds and not test.arcs and source.structure:
        caveat = "If its arcs were learned from these very cases, that flatters the figures."
    elif learned and (source.tables.weight if test.folds else same_cases):
        caveat = "If it learned from these very cases, that flatters the figures."
    else:
        return result
    return replace(result, notes=[caveat, *result.notes])


class _Test:
    """One network's answers for the rows that have a weight."""

    def __init__(
        self, network: Network, cases: CodedCases, targets: list[str], weights: Table
    ) -> None:
        self.rows = np.flatnonzero(weights)
        self.weights = weights[self.rows]
        blocks = answer_in_blocks(network, cases.without(targets).take(self.rows), targets)
        self.answers = joined(blocks, network, targets)
        self.priors = Inference(network).posteriors(targets)


def _folds(cases: CodedCases, target: str, folds: int, seed: int) -> Iterator[Table]:
    """How many of each row's cases are held out in each fold. Outcomes are spread evenly."""
    if not 2 <= folds <= min(MOST_FOLDS, cases.total):
        raise BNExplorerError(f"There can be from 2 to {MOST_FOLDS} folds, and no more than cases.")
    check_seed(seed)
    rng, counts = np.random.default_rng(seed), cases.counts
    if counts is not None and (counts == counts.round()).all():
        left = counts.astype(np.int64)
        for fold in range(folds):
            held = rng.binomial(left, 1 / (folds - fold))
            left -= held
            yield held.astype(np.float64)
        return
    order = np.lexsort((rng.random(len(cases)), cases.columns[target].codes))
    dealt = order.argsort() % folds
    for fold in range(folds):
        yield (dealt == fold) * (1.0 if counts is None else counts)


def _gather(node: Node, cases: CodedCases, tests: Sequence[_Test]) -> TargetValidation:
    rows = np.concatenate([test.rows for test in tests])
    weights = np.concatenate([test.weights for test in tests])
    posteriors = np.concatenate([test.answers.posteriors[node.name] for test in tests])
    priors = np.repeat([t.priors[node.name] for t in tests], [len(t.rows) for t in tests], axis=0)
    outcomes = cases.columns[node.name].codes[rows].astype(np.intp)
    usable = (outcomes < len(node.states)) & ~np.isnan(posteriors[:, 0])
    if not usable.any():
        why = next(filter(None, (p for test in tests for p in test.answers.problems)), "")
        problem = f"No case has both an outcome and a prediction for {node.name!r}."
        raise BNExplorerError(f"{problem} {why}".strip())
    model, baseline = (
        Predictions(chances[usable], outcomes[usable], weights[usable])
        for chances in (posteriors, priors)
    )
    return TargetValidation(node, model, baseline, rows[usable])


def _notes(cases: CodedCases, targets: Sequence[str], tests: Sequence[_Test]) -> Iterator[str]:
    for target in targets:
        column = cases.columns[target]
        if unknown := int(np.count_nonzero(column.codes >= column.missing)):
            yield f"Left out for {column.node.label}: {plural(unknown, 'row')} without its outcome."
    failures = {
        int(cases.lines[row]): problem
        for test in tests
        for row, problem in zip(test.rows.tolist(), test.answers.problems, strict=True)
        if problem
    }
    if failures:
        first = min(failures)
        rows = plural(len(failures), "row")
        yield f"Left out: {rows} without an answer. Row {first}: {failures[first]}"
