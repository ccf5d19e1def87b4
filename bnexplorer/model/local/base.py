"""What every local distribution offers: its numbers, and how it follows an edit."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnexplorer.model.domain import Variable
from bnexplorer.model.errors import InvalidNetwork
from bnexplorer.model.rows import row_index
from bnexplorer.model.value import Table, Value

if TYPE_CHECKING:
    from bnexplorer.model.local import Local

MAX_ENTRIES = 30_000_000
"""No table is written out past this, and no file holds more in all."""
MAX_TABLE_ENTRIES = 4_000_000
"""No edit makes a table grow past this."""
NEW = -1


class Kind(StrEnum):
    """What a node is in an influence diagram."""

    CHANCE = "chance"
    DECISION = "decision"
    UTILITY = "utility"


class Family(NamedTuple):
    """A node's variable and its parents', as they are before an edit."""

    child: Variable
    parents: tuple[Variable, ...]

    def without(self, place: int) -> tuple[Variable, ...]:
        return self.parents[:place] + self.parents[place + 1 :]

    def replacing(self, place: int, parent: Variable) -> tuple[Variable, ...]:
        return (*self.parents[:place], parent, *self.parents[place + 1 :])

    def check_size(self, factor: float = 1) -> None:
        """Raise if its table, grown by this factor, would be too large."""
        entries = count_rows(self.parents) * len(self.child.states)
        if entries > MAX_TABLE_ENTRIES / factor:
            shown = f"{round(entries * factor):,}" if entries < 1e15 else "too many"
            raise InvalidNetwork(
                f"The table of {self.child.name!r} would have {shown} entries; "
                f"the limit is {MAX_TABLE_ENTRIES:,}."
            )


class VariableChange(NamedTuple):
    """What an edit makes of a variable's name, states or domain."""

    new: Variable
    sources: tuple[int, ...]
    """For each new state, the number of the old one that it comes from, or `NEW`."""

    def keeps_places(self, old: Variable) -> bool:
        return self.sources == tuple(range(len(old.states)))


class LocalDistribution(Value, frozen=True):
    """How a node depends on its parents, and how that follows an edit of its family."""

    kind: ClassVar[Kind] = Kind.CHANCE
    discretised: ClassVar[bool] = False
    """Whether its table is exact only for the intervals, and not for the definition itself."""

    @property
    def name(self) -> str:
        """What users call it, such as "noisy-OR"."""
        raise NotImplementedError

    @property
    def entries(self) -> int:
        """How many numbers it stores."""
        raise NotImplementedError

    @property
    def unfilled(self) -> bool:
        """Whether it holds made-up numbers that nobody has filled in yet."""
        return False

    def check(self, child: Variable, parents: Sequence[Variable]) -> None:
        """Raise `InvalidNetwork` unless it fits these variables."""
        raise NotImplementedError

    def tabulate(self, child: Variable, parents: Sequence[Variable]) -> Table:
        """P(child | parents), laid out as a `CPT`."""
        raise NotImplementedError

    def rows_given(self, family: Family, states: NDArray[np.intp]) -> Table:
        """P(child | parents) for each column of `states`, which has a row for each parent."""
        sizes = [len(parent.states) for parent in family.parents]
        rows = row_index(states, sizes, np.zeros(states.shape[1], np.intp))
        return self.tabulate(*family).take(rows, axis=0)

    def probability_rows(self) -> Table:
        """The distributions over the child's states that its author types, if any."""
        return np.empty((0, 0))

    def with_probability_rows(self, rows: Table, unfilled: bool = False) -> "Local":
        raise InvalidNetwork(f"A node that is defined as {self.name} has no probabilities to set.")

    def reads_states(self, family: Family, place: int) -> bool:
        """Whether something of it would be lost if a parent were given other states."""
        return False

    def with_parent(self, family: Family, parent: Variable) -> "Local":
        """With one more parent, which comes last and as yet makes no difference."""
        raise NotImplementedError

    def without_parent(self, family: Family, place: int) -> "Local":
        raise NotImplementedError

    def with_changed_parent(self, family: Family, place: int, change: VariableChange) -> "Local":
        raise NotImplementedError

    def with_changed_child(self, family: Family, change: VariableChange) -> "Local":
        raise NotImplementedError


def count_rows(parents: Sequence[Variable]) -> int:
    return math.prod([len(parent.states) for parent in parents])


def by_parent(rows: Table, family: Family, place: int) -> Table:
    """A number or several for each row, in three axes: the middle one is a parent's states."""
    return rows.reshape(count_rows(family.parents[:place]), len(family.parents[place].states), -1)


def varies_with(rows: Table, family: Family, place: int) -> bool:
    return bool(np.ptp(by_parent(rows, family, place), axis=1).any())


def repeated_for(rows: Table, family: Family, parent: Variable) -> Table:
    """Each row, once for every state of a new last parent."""
    family.check_size(len(parent.states))
    return rows.repeat(len(parent.states), axis=0)


def averaged_over(rows: Table, family: Family, place: int) -> Table:
    blocks = by_parent(rows, family, place)
    # The mean of equal numbers can be off in the last place.
    mean: Table = blocks.mean(axis=1).clip(blocks.min(axis=1), blocks.max(axis=1))
    return mean.reshape(-1, *rows.shape[1:])


def for_new_states(
    rows: Table, family: Family, place: int, change: VariableChange, filler: float
) -> Table:
    """The rows for a parent's new states."""
    if (factor := len(change.sources) / len(family.parents[place].states)) > 1:
        family.check_size(factor)
    return picked(by_parent(rows, family, place), change.sources, filler).reshape(
        -1, *rows.shape[1:]
    )


def picked(table: Table, sources: Sequence[int], filler: float) -> Table:
    """These places along the second axis."""
    chosen = table[:, sources]
    chosen[:, np.equal(sources, NEW)] = filler
    return chosen


def with_columns(rows: Table, sources: Sequence[int]) -> Table:
    """Distributions over other states. What a removed one had is shared among the rest."""
    table = picked(rows, sources, 0)
    lost = np.delete(rows, [source for source in sources if source != NEW], axis=1).any(axis=1)
    totals = rows[lost].sum(axis=1, keepdims=True)  # Below 1 where a table carries evidence.
    table[lost & ~table.any(axis=1)] = 1
    table[lost] /= table[lost].sum(axis=1, keepdims=True) / np.where(totals > 1 - 1e-9, 1, totals)
    return table
