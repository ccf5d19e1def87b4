"""A node whose state is a function of its parents' states."""

from collections.abc import Sequence

import numpy as np

from bnexplorer.model.domain import Variable
from bnexplorer.model.errors import InvalidNetwork
from bnexplorer.model.local.base import (
    NEW,
    Family,
    LocalDistribution,
    VariableChange,
    by_parent,
    count_rows,
    for_new_states,
    repeated_for,
    varies_with,
)
from bnexplorer.model.value import Table


class Deterministic(LocalDistribution, frozen=True, tag="deterministic"):
    """The node's state is a function of its parents' states.

    Example:
        >>> from bnexplorer import Node
        >>> either = Node("A or B", ["yes", "no"], ["A", "B"], local=Deterministic((0, 0, 0, 1)))
    """

    results: tuple[int, ...]
    """The number of the node's state, for each row."""
    unfilled: bool = False

    @property
    def name(self) -> str:
        return "deterministic"

    @property
    def entries(self) -> int:
        return len(self.results)

    def check(self, child: Variable, parents: Sequence[Variable]) -> None:
        rows, results = count_rows(parents), self.results
        if len(results) != rows or not 0 <= min(results) <= max(results) < len(child.states):
            raise InvalidNetwork(f"{child.name!r} needs one of its states for each of {rows} rows.")

    def tabulate(self, child: Variable, parents: Sequence[Variable]) -> Table:
        table = np.zeros((len(self.results), len(child.states)))
        table[np.arange(len(table)), self.results] = 1
        return table

    def reads_states(self, family: Family, place: int) -> bool:
        return varies_with(np.array(self.results), family, place)

    def with_parent(self, family: Family, parent: Variable) -> "Deterministic":
        return self._with(repeated_for(np.array(self.results), family, parent))

    def without_parent(self, family: Family, place: int) -> "Deterministic":
        """Results cannot be averaged, so those for the parent's first state stay."""
        results = by_parent(np.array(self.results), family, place)
        return self._with(results[:, 0], made_up=bool((results != results[:, :1]).any()))

    def with_changed_parent(
        self, family: Family, place: int, change: VariableChange
    ) -> "Deterministic":
        results = for_new_states(np.array(self.results), family, place, change, 0)
        return self._with(results, made_up=NEW in change.sources)

    def with_changed_child(self, family: Family, change: VariableChange) -> "Deterministic":
        places = {source: place for place, source in enumerate(change.sources)}
        results = np.array([places.get(result, 0) for result in self.results])
        return self._with(results, made_up=not places.keys() >= set(self.results))

    def _with(self, results: Table, made_up: bool = False) -> "Deterministic":
        return Deterministic(tuple(results.astype(int).ravel().tolist()), self.unfilled or made_up)
