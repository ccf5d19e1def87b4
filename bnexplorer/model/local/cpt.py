"""The conditional probability table."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bnexplorer.model.domain import Variable
from bnexplorer.model.errors import InvalidNetwork
from bnexplorer.model.local.base import (
    NEW,
    Family,
    LocalDistribution,
    VariableChange,
    averaged_over,
    count_rows,
    for_new_states,
    repeated_for,
    varies_with,
    with_columns,
)
from bnexplorer.model.value import Table

ROW_SUM_TOLERANCE = 1e-12


class CPT(LocalDistribution, frozen=True, eq=False, tag="table"):
    """A column for each state, and a row for each combination of parent states."""

    table: Table
    unfilled: bool = False
    counts: tuple[float, ...] = ()
    """If it was learned, the number of cases behind each row."""

    @classmethod
    def uniform(cls, family: Family) -> "CPT":
        family.check_size()
        states = len(family.child.states)
        return cls(np.full((count_rows(family.parents), states), 1 / states), unfilled=True)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, CPT)
            and (self.unfilled, self.counts) == (other.unfilled, other.counts)
            and np.array_equal(self.table, other.table)
        )

    def __ne__(self, other: object) -> bool:
        return not self == other  # Or else a `Struct` would compare by identity.

    @property
    def name(self) -> str:
        return "CPT"

    @property
    def entries(self) -> int:
        return self.table.size

    def check(self, child: Variable, parents: Sequence[Variable]) -> None:
        if len(self.table) != (rows := count_rows(parents)):
            raise InvalidNetwork(
                f"The table of {child.name!r} has {len(self.table)} rows, "
                f"but its parents need {rows}."
            )
        if self.counts and len(self.counts) != rows:
            raise InvalidNetwork(f"The table of {child.name!r} needs one count for each row.")

    def tabulate(self, child: Variable, parents: Sequence[Variable]) -> Table:
        return self.table

    def probability_rows(self) -> Table:
        return self.table

    def with_probability_rows(self, rows: Table, unfilled: bool = False) -> "CPT":
        """A row that is typed over no longer rests on the cases that it was learned from."""
        if not self.counts or rows.shape != self.table.shape:
            return CPT(rows, unfilled)
        counts = np.where((rows == self.table).all(axis=1), self.counts, 0.0)
        return CPT(rows, unfilled, tuple(counts.tolist()))

    def reads_states(self, family: Family, place: int) -> bool:
        return varies_with(self.table, family, place)

    def with_parent(self, family: Family, parent: Variable) -> "CPT":
        return CPT(repeated_for(self.table, family, parent), self.unfilled)

    def without_parent(self, family: Family, place: int) -> "CPT":
        return CPT(averaged_over(self.table, family, place), self.unfilled)

    def with_changed_parent(self, family: Family, place: int, change: VariableChange) -> "CPT":
        if change.keeps_places(family.parents[place]):
            return self
        table = for_new_states(self.table, family, place, change, 1 / self.table.shape[1])
        counts = (
            for_new_states(np.array(self.counts), family, place, change, 0) if self.counts else ()
        )
        return CPT(table, self.unfilled or NEW in change.sources, tuple(map(float, counts)))

    def with_changed_child(self, family: Family, change: VariableChange) -> "CPT":
        if change.keeps_places(family.child):
            return self
        if (factor := len(change.sources) / len(family.child.states)) > 1:
            family.check_size(factor)
        table = with_columns(self.table, change.sources)
        # A table that nobody has touched stays plainly made up.
        if self.unfilled and np.ptp(self.table) == 0:
            table = np.full_like(table, 1 / table.shape[1])
        return CPT(table, self.unfilled or NEW in change.sources, self.counts)


def checked_table(name: str, columns: int, entries: ArrayLike, short_rows: bool = False) -> Table:
    """A read-only copy of the entries, whose rows must sum to 1; or to less, if `short_rows`."""
    try:
        table = np.array(entries, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise InvalidNetwork(f"The table of {name!r} is not a grid of numbers.") from None
    if not table.size or table.size % columns or (table.ndim > 1 and table.shape[-1] != columns):
        raise InvalidNetwork(f"Each row in the table of {name!r} needs {columns} entries.")
    table = table.reshape(-1, columns)
    if not table.min() >= 0:
        fault = "a negative entry" if (table < 0).any() else "an entry that is not a number"
        raise InvalidNetwork(f"The table of {name!r} has {fault}.")
    excess = table @ np.ones(columns) - 1
    error = excess if short_rows else np.abs(excess)
    if error[row := error.argmax()] > ROW_SUM_TOLERANCE:
        total = f"{excess[row] + 1:.15g}"
        raise InvalidNetwork(f"Row {row + 1} in the table of {name!r} sums to {total}, not 1.")
    table.flags.writeable = False
    return table
