"""How each column was understood, small enough to send to the window."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bnexplorer.data.dataset import Dataset
from bnexplorer.data.matching import ColumnReading, match_columns
from bnexplorer.data.variables import (
    MOST_STATES,
    cuts_of_equal_count,
    cuts_of_equal_width,
    numbers_in,
)
from bnexplorer.model import BNExplorerError, Intervals, Network, Node, Observed, Table
from bnexplorer.model.data_source import ColumnUse

MOST_INTERVALS = 12
_FIRST_ROWS = 50
_FEWEST_BARS, _MOST_BARS = 12, 48


class ValuePreview(NamedTuple):
    text: str
    rows: int
    meaning: str
    """A state's label or another finding; "" if it is missing, or has a fault."""
    fault: str


class ColumnHistogram(NamedTuple):
    edges: Table
    rows: Table
    equal_widths: dict[int, tuple[float, ...]]
    """The cuts for each number of intervals."""
    equal_counts: dict[int, tuple[float, ...]]


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    use: ColumnUse
    node: Node | None
    is_new: bool
    remark: str
    missing: int
    faulty: int
    """Rows."""
    values: Sequence[ValuePreview]
    """The faulty ones first, then the most frequent."""
    distinct: int
    histogram: ColumnHistogram | None
    first_cells: Sequence[str]


@dataclass(frozen=True)
class DataPreview:
    rows: int
    cases: float
    columns: Sequence[ColumnPreview]
    first_lines: Sequence[int]
    notes: Sequence[str]
    """About the file as a whole."""
    problem: str
    """Why it cannot be learned from as it is, or ""."""
    worksheets: Sequence[str]
    stamp: object = None
    """It differs once the file has changed."""

    @property
    def likely_outcome(self) -> str:
        """By custom, the last column that is not a measurement."""
        nodes = [column.node for column in self.columns if column.node]
        classes = [node for node in nodes if not isinstance(node.domain, Intervals)] or nodes
        return classes[-1].name if classes else ""

    @property
    def matched(self) -> list[str]:
        """The network's variables that have a column."""
        return [c.node.name for c in self.columns if c.node and not c.is_new]


def preview(data: Dataset, network: Network) -> DataPreview:
    data = data.without_empty_rows()  # Learning leaves them out too.
    matching = match_columns(data, network, new_variables=True)
    try:
        matching.cases.require_understood()
        problem = ""
    except BNExplorerError as error:
        problem = str(error)
    columns = [_column(data, at, reading) for at, reading in enumerate(matching.readings)]
    lines = data.lines[:_FIRST_ROWS].tolist()
    total = matching.cases.total
    return DataPreview(len(data), total, columns, lines, data.notes, problem, data.worksheets)


def _column(data: Dataset, place: int, reading: ColumnReading) -> ColumnPreview:
    column, coded = data.columns[place], reading.coded
    # A row that holds each value shows what became of it, whatever it was replaced by.
    examples = np.zeros(len(column.values), np.intp)
    examples[column.codes] = np.arange(len(data))
    read_as = reading.column.codes[examples]
    faulty = np.isin(read_as, list(reading.faults))

    def value(at: int) -> ValuePreview:
        meaning = ""
        if coded and (finding := coded.finding(code := int(coded.codes[examples[at]]))):
            observed = isinstance(finding, Observed)
            meaning = coded.node.state_labels[code] if observed else finding.describe("").strip()
        fault = reading.faults.get(int(read_as[at]), "")
        return ValuePreview(column.values[at], int(column.frequencies[at]), meaning, fault)

    shown = np.lexsort((-column.frequencies, ~faulty))[:MOST_STATES].tolist()
    faults = int(column.frequencies[faulty].sum())
    return ColumnPreview(
        name=column.name,
        use=reading.use,
        node=coded.node if coded else None,
        is_new=reading.is_new,
        remark=reading.remark,
        missing=int(np.count_nonzero(coded.codes == coded.missing)) - faults if coded else 0,
        faulty=faults,
        values=list(map(value, shown)),
        distinct=len(column.values),
        histogram=_histogram(data, column.name) if coded and coded.node.quantity else None,
        first_cells=[column[row] for row in range(min(len(data), _FIRST_ROWS))],
    )


def _histogram(data: Dataset, title: str) -> ColumnHistogram | None:
    try:
        numbers, frequencies = numbers_in(data, title)
    except BNExplorerError:  # Its cells name the states.
        return None
    bars = int(np.clip(2 * np.sqrt(frequencies.sum()), _FEWEST_BARS, _MOST_BARS))
    bins: int | Table = bars
    if (numbers == numbers.round()).all() and np.abs(numbers).max() < 1e12:
        # Each bar then covers as many whole numbers as the next.
        step = np.ceil((numbers[-1] - numbers[0] + 1) / bars)
        bins = np.arange(numbers[0], numbers[-1] + step + 0.5, step)
    rows, edges = np.histogram(numbers, bins, weights=frequencies)
    counts = range(2, MOST_INTERVALS + 1)
    return ColumnHistogram(
        edges,
        rows,
        {count: cuts_of_equal_width(numbers, count) for count in counts},
        {count: cuts_of_equal_count(numbers, frequencies, count) for count in counts},
    )
