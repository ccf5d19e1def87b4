"""Matching a dataset's columns to variables, and its cells to findings."""

import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bnexplorer.data.coded import CodedCases, CodedColumn
from bnexplorer.data.dataset import MISSING_MARKS, Dataset, TextColumn
from bnexplorer.data.lookalikes import Lookalikes
from bnexplorer.data.notation import FindingParser, parse_number
from bnexplorer.data.variables import NAME_TITLES, variable_of, why_no_variable
from bnexplorer.model import (
    BNExplorerError,
    Finding,
    FormatError,
    Intervals,
    InvalidFinding,
    Kind,
    Network,
    Node,
    Observed,
    Table,
    UnknownName,
)
from bnexplorer.model.data_source import ColumnMatch, ColumnUse
from bnexplorer.model.names import Names, folded, number_readings
from bnexplorer.model.progress import checkpoint

_COUNT_TITLES = {"numcases", "num cases", "count", "counts", "freq", "frequency"}
_VALUES_TRIED = 50


@dataclass(frozen=True, eq=False)
class ColumnReading:
    """How one column was understood."""

    column: TextColumn
    """With the user's replacements made."""
    use: ColumnUse
    remark: str = ""
    """Whatever was decided without being told, as a sentence."""
    coded: CodedColumn | None = None
    is_new: bool = False
    """Whether its variable was made from the column, and is not the network's."""
    counts: Table | None = None
    faults: Mapping[int, str] = field(default_factory=dict)
    """By place in `column.values`, why a text was not understood."""


@dataclass(frozen=True, eq=False)
class Matching:
    data: Dataset
    readings: tuple[ColumnReading, ...]

    @property
    def notes(self) -> list[str]:
        """All that was left out or assumed, a sentence each."""
        marks = {
            value
            for reading in self.readings
            if (coded := reading.coded) and (blank := coded.codes == coded.missing).any()
            for at in np.unique(reading.column.codes[blank]).tolist()
            if (value := reading.column.values[at]) and at not in reading.faults
        }
        missing = " or ".join(map(repr, sorted(marks)))
        notes = [*self.data.notes, *(r.remark for r in self.readings if r.remark)]
        return notes + [f"Where it is not a state, {missing} means no finding."] * bool(marks)

    @property
    def nodes(self) -> list[Node]:
        """The variables that have a column."""
        return [column.node for column in self.cases.columns.values()]

    @cached_property
    def cases(self) -> CodedCases:
        lines = self.data.lines
        problems = dict(self.data.faults)
        if problems:  # The dataset may be a part of the file.
            problems = {
                line: problems[line] for line in lines[np.isin(lines, list(problems))].tolist()
            }
        misfits = set(problems)

        def blame(rows: Iterable[int], faults: Iterable[str]) -> None:
            for line, fault in zip(lines[list(rows)].tolist(), faults, strict=True):
                if line not in misfits:
                    problems[line] = f"{problems[line]} {fault}" if line in problems else fault

        columns: dict[str, CodedColumn] = {}
        for reading in self.readings:
            if reading.faults:
                codes = reading.column.codes
                rows = np.flatnonzero(np.isin(codes, list(reading.faults)))
                blame(rows, map(reading.faults.__getitem__, codes[rows].tolist()))
            if coded := reading.coded:
                if (name := coded.node.name) in columns:
                    coded, clashes = _merged(columns[name], coded)
                    blame(clashes, [f"Two columns disagree about {name!r}."] * len(clashes))
                columns[name] = coded
        counted = [reading for reading in self.readings if reading.counts is not None]
        if len(counted) > 1:
            first, second = (reading.column.name for reading in counted[:2])
            raise FormatError(f"Both {first!r} and {second!r} are columns of counts.")
        return CodedCases(columns, lines, counted[0].counts if counted else None, problems)

    def warn(self) -> None:
        """Tell a program's author which columns were left out, cut or read as counts."""
        if remarks := [reading.remark for reading in self.readings if reading.remark]:
            warnings.warn(" ".join(remarks), stacklevel=4)

    def require_variables(self) -> None:
        if not self.cases.columns:
            faults = [fault for reading in self.readings for fault in reading.faults.values()]
            titles = ", ".join(map(repr, self.data.names[:3]))
            hints = faults[:1] or self.notes[:3] or [f"The first titles are {titles}."]
            raise FormatError(" ".join(["No row names a variable.", *hints]))


def match_columns(
    data: Dataset,
    network: Network | None = None,
    *,
    new_variables: bool = False,
    counts: bool = True,
    targets: Collection[str] = (),
) -> Matching:
    """Understand each column as a variable, as counts, or as neither.

    With `new_variables`, a column that names none of the network's variables makes its own.
    The `targets` are no evidence, so a column that may be meant for one of them spoils no row.
    """
    reader = _ColumnReader(data, network or Network(), new_variables, counts, targets)
    readings = []
    for place, column in enumerate(data.columns):
        checkpoint("Matching the columns", place / len(data.columns))
        readings.append(reader.read(column))
    return Matching(data, tuple(readings))


class _ColumnReader:
    def __init__(
        self,
        data: Dataset,
        network: Network,
        new_variables: bool,
        counts: bool,
        targets: Collection[str],
    ) -> None:
        self._data, self._network = data, network
        self._lookalikes = Lookalikes(data, network, targets)
        self._new_variables, self._counts = new_variables, counts
        self._variables = Names.of_variables(network)
        self._made: dict[str, Node] = {}

    def read(self, column: TextColumn) -> ColumnReading:
        match = self._data.match_for(column.name)
        told, match = match is not None, match or ColumnMatch(column.name)
        column, title = column.with_values(match.values), match.variable or column.name
        if match.use is ColumnUse.IGNORED:
            return ColumnReading(column, match.use)
        if match.use is ColumnUse.COUNTS:
            return self._as_counts(column)
        try:
            name = self._variables.find(title)
        except UnknownName as ambiguous:
            return _doubted(column, f"The title {ambiguous}")
        if name and (node := self._network.node(name)).kind is not Kind.UTILITY:
            if match.use is ColumnUse.NEW and self._new_variables:
                fresh = self._as_new_variable(column, name, match, told)
                if fresh.coded and fresh.coded.node.variable != node.variable:
                    return fresh
            return self._as_variable(column, node)
        if not told and folded(title) in _COUNT_TITLES and self._counts:
            remark = f"The column {title!r} is read as the number of cases in each row."
            if not (reading := self._as_counts(column, remark)).faults:
                return reading
        if self._new_variables:
            return self._as_new_variable(column, title, match, told)
        if not name and (fault := self._lookalikes.doubt(column, title, bool(match.variable))):
            return _doubted(column, fault)
        remark = f"The column {title!r} is no variable, so it holds no findings."
        return ColumnReading(column, ColumnUse.IGNORED, remark * (folded(title) not in NAME_TITLES))

    def _as_new_variable(
        self, column: TextColumn, title: str, match: ColumnMatch, told: bool
    ) -> ColumnReading:
        mark = self._data.decimal_mark
        if not mark:  # Numbers that are in doubt must not pass for labels.
            try:
                for text in column.values[:_VALUES_TRIED]:
                    parse_number(text)
            except InvalidFinding as doubt:
                return _doubted(column, str(doubt))
        if not told and (why := why_no_variable(column, mark)):
            remark = f"The column {title!r} is left out: {why}."
            return ColumnReading(column, ColumnUse.IGNORED, remark)
        if folded(title) in self._made:
            raise FormatError(f"Two columns have the title {title!r}.")
        node = self._made[folded(title)] = variable_of(column, title, mark, match.cuts)
        remark = ""
        if isinstance(node.domain, Intervals) and not match.cuts:
            edges = ", ".join(f"{edge:g}" for edge in node.domain.edges[1:-1])
            remark = f"The column {title!r} is cut into intervals of equal counts, at {edges}."
        elif not node.quantity and np.isfinite(numbers := column.numbers(mark)).any():
            text = next((s for s in node.states if not number_readings(s)), "")
            if text and 2 * np.isfinite(numbers).sum() > len(node.states):
                remark = f"The column {title!r} also holds {text!r}, so its numbers are labels."
        return replace(self._as_variable(column, node), remark=remark, is_new=True)

    def _as_variable(self, column: TextColumn, node: Node) -> ColumnReading:
        parser = FindingParser(node, self._data.decimal_mark)
        findings, faults = self._plain_numbers(column, node, parser), {}
        for at, text in enumerate(column.values):
            if findings[at] is None and text:
                try:
                    if folded(text) not in MISSING_MARKS or parser.states.matches(text):
                        findings[at] = parser.parse(text)
                except BNExplorerError as error:
                    faults[at] = str(error)
        by_value = CodedColumn.of(node, findings)
        coded = replace(by_value, codes=by_value.codes.take(column.codes))
        return ColumnReading(column, ColumnUse.VARIABLE, coded=coded, faults=faults)

    def _plain_numbers(
        self, column: TextColumn, node: Node, parser: FindingParser
    ) -> list[Finding | None]:
        """A column of measurements may have a million values: those are placed all at once."""
        findings: list[Finding | None] = [None] * len(column.values)
        domain = node.domain
        if isinstance(domain, Intervals) and not parser.states.are_numeric:
            numbers, edges = column.numbers(self._data.decimal_mark), np.array(domain.edges)
            inside = (edges[0] < numbers) & (numbers < edges[-1]) & ~np.isin(numbers, edges)
            observed = list(map(Observed, node.states))
            states = edges.searchsorted(numbers[inside]) - 1
            for at, state in zip(np.flatnonzero(inside).tolist(), states.tolist(), strict=True):
                findings[at] = observed[state]
        return findings

    def _as_counts(self, column: TextColumn, remark: str = "") -> ColumnReading:
        numbers = column.numbers(self._data.decimal_mark)
        faults = {
            at: f"{column.values[at]!r} under {column.name!r} is not a count of 0 or more."
            for at in np.flatnonzero(~(numbers >= 0)).tolist()
        }
        if not self._counts:
            return ColumnReading(column, ColumnUse.IGNORED)
        counts = np.nan_to_num(numbers)[column.codes]
        return ColumnReading(column, ColumnUse.COUNTS, remark, counts=counts, faults=faults)


def _doubted(column: TextColumn, fault: str) -> ColumnReading:
    said = [at for at, text in enumerate(column.values) if folded(text) not in MISSING_MARKS]
    return ColumnReading(column, ColumnUse.IGNORED, faults=dict.fromkeys(said, fault))


def _merged(first: CodedColumn, second: CodedColumn) -> tuple[CodedColumn, Sequence[int]]:
    """The findings of two columns on one variable, and the rows where they disagree."""
    a, b = (list(map(column.finding, column.codes.tolist())) for column in (first, second))
    pairs = list(zip(a, b, strict=True))
    clashes = [row for row, (x, y) in enumerate(pairs) if x and y and x != y]
    return CodedColumn.of(first.node, [x or y for x, y in pairs]), clashes


def match_rows(data: Dataset, network: Network, targets: Collection[str] = ()) -> Matching:
    """The matching for answering or importing each row, where counts make no difference.

    A row with nothing in it is a case without findings, unless a column names the cases.
    """
    matching = match_columns(data, network, counts=False, targets=targets)
    matching.require_variables()
    labelled = any(not reading.coded and not reading.faults for reading in matching.readings)
    if labelled and (filled := data.without_empty_rows()) is not data:
        return match_rows(filled, network, targets)
    return matching
