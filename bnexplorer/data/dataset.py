"""A table of cases, held by column."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from bnexplorer.model import Table
from bnexplorer.model.data_source import ColumnMatch, ColumnUse
from bnexplorer.model.display import plural
from bnexplorer.model.names import Names, folded, number_readings
from bnexplorer.model.value import Cached

Codes = NDArray[np.unsignedinteger[Any]]
Rows = NDArray[np.intp]

MISSING_MARKS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "?", "*"})


def compact(codes: NDArray[Any], count: int) -> Codes:
    """Numbers below `count`, in the smallest type that holds them."""
    return codes.astype(np.min_scalar_type(count), copy=False)


@dataclass(frozen=True, eq=False)
class TextColumn(Cached):
    """Each distinct text is held once, so that it has to be understood only once."""

    name: str
    values: Sequence[str]
    """The distinct texts, without the spaces around them. A blank cell is ""."""
    codes: Codes
    """For each row, the place of its text in `values`."""

    @classmethod
    def of(cls, name: str, cells: Iterable[str]) -> "TextColumn":
        places: dict[str, int] = {}
        codes = np.fromiter((places.setdefault(cell, len(places)) for cell in cells), np.intp)
        return cls(name, list(places), compact(codes, len(places)))

    def __getitem__(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    @cached_property
    def frequencies(self) -> Rows:
        """How many rows hold each value."""
        return np.bincount(self.codes, minlength=len(self.values))

    @property
    def filled(self) -> NDArray[np.bool_]:
        """Whether each row holds anything."""
        if "" not in self.values:
            return np.ones(len(self.codes), bool)
        filled: NDArray[np.bool_] = self.codes != self.values.index("")
        return filled

    def take(self, rows: Rows | slice) -> "TextColumn":
        """These rows, with only the values that they hold."""
        codes = self.codes[rows]
        used = np.unique(codes)
        values = [self.values[code] for code in used.tolist()]
        return TextColumn(self.name, values, compact(used.searchsorted(codes), len(used)))

    def numbers(self, decimal_mark: str = ".") -> Table:
        """The number that each value is, or NaN where it is not plainly one number."""

        def number(text: str) -> float:
            if decimal_mark == "." and "_" not in text:
                try:
                    return float(text)
                except ValueError:
                    pass
            readings = number_readings(text, decimal_mark)
            return float(readings[0]) if len(readings) == 1 else np.nan

        numbers = np.fromiter(map(number, self.values), np.float64, len(self.values))
        return np.where(np.isfinite(numbers), numbers, np.nan)

    def with_values(self, replacements: Iterable[tuple[str, str]]) -> "TextColumn":
        """The column with some texts read as others."""
        if not (new := {folded(old): text for old, text in replacements}):
            return self
        merged = TextColumn.of(self.name, (new.get(folded(value), value) for value in self.values))
        return TextColumn(self.name, merged.values, merged.codes[self.codes])


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Cases as a file has them: a column of texts under each title. `load_data` makes one.

    Columns are matched to variables by their titles, and cells to states by their texts. The
    methods below say otherwise, each on a copy.

    Example:
        >>> data = Dataset.of({"Smokes": ["y", "n"], "Ward": ["3", "4"]})
        >>> data.match("Smokes", "Smoker", {"y": "yes", "n": "no"}).ignore("Ward")
        <Dataset of 2 rows and 2 columns>
    """

    columns: tuple[TextColumn, ...]
    lines: Rows
    """Each row's number, as a spreadsheet shows it."""
    separator: str = ","
    decimal_mark: str = "."
    """Empty if the file does not show it."""
    notes: tuple[str, ...] = ()
    """What in the file was not read as a case, and why, a sentence each."""
    faults: Mapping[int, str] = field(default_factory=dict)
    """By row number, why a row does not fit the header."""
    matches: tuple[ColumnMatch, ...] = ()
    worksheets: tuple[str, ...] = ()
    """Of a workbook, with the one that was read first."""

    @classmethod
    def of(cls, columns: Mapping[str, Iterable[object]]) -> "Dataset":
        """From the cells under each title, where None is a blank. All must be of one length."""
        made = [
            TextColumn.of(str(name), ("" if cell is None else str(cell).strip() for cell in cells))
            for name, cells in columns.items()
        ]
        if len(lengths := {len(column.codes) for column in made}) != 1:
            raise ValueError("A dataset needs columns, all of the same length.")
        return cls(tuple(made), np.arange(lengths.pop()) + 2)

    def __len__(self) -> int:
        return len(self.lines)

    def __repr__(self) -> str:
        return f"<Dataset of {plural(len(self), 'row')} and {plural(len(self.columns), 'column')}>"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def filled(self) -> NDArray[np.bool_]:
        """Whether each row holds anything."""
        return reduce(np.logical_or, (column.filled for column in self.columns))

    def column(self, title: str) -> TextColumn:
        """Raises `UnknownName` if there is none."""
        titles = Names(self.names)
        if (place := titles.index(title)) is None:
            raise titles.unknown(f"There is no column {title!r}", title)
        return self.columns[place]

    def take(self, rows: Rows | slice) -> "Dataset":
        """Some of the rows, counted from 0."""
        columns = tuple(column.take(rows) for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows])

    def without_empty_rows(self) -> "Dataset":
        """The dataset itself, if it has none."""
        filled = self.filled
        return self if filled.all() else self.take(np.flatnonzero(filled))

    def match(
        self, column: str, variable: str = "", values: Mapping[str, str] | None = None
    ) -> "Dataset":
        """Read a column as a variable, and some of its texts as states ("" for missing)."""
        old = self.match_for(self.column(column).name) or ColumnMatch(column)
        texts = tuple({**dict(old.values), **(values or {})}.items())
        use = ColumnUse.NEW if old.use is ColumnUse.NEW else ColumnUse.VARIABLE
        return self._with(column, use=use, variable=variable or old.variable, values=texts)

    def ignore(self, column: str) -> "Dataset":
        """Read a column as no variable."""
        return self._with(column, use=ColumnUse.IGNORED)

    def counted_by(self, column: str) -> "Dataset":
        """Read a column as the number of cases that each row stands for."""
        return self._with(column, use=ColumnUse.COUNTS)

    def cut(self, column: str, cuts: Iterable[float]) -> "Dataset":
        """When arcs are learned, give a numeric column intervals that meet at these numbers."""
        return self._with(column, use=ColumnUse.NEW, cuts=tuple(sorted(set(map(float, cuts)))))

    def match_for(self, title: str) -> ColumnMatch | None:
        return self._matches.get(folded(title))

    @cached_property
    def _matches(self) -> dict[str, ColumnMatch]:
        return {folded(match.column): match for match in self.matches}

    def _with(self, column: str, **changes: Any) -> "Dataset":
        title = self.column(column).name
        match = structs.replace(self.match_for(title) or ColumnMatch(title), **changes)
        return replace(self, matches=tuple({**self._matches, folded(title): match}.values()))
