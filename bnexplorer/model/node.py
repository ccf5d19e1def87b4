"""One variable with its conditional probability table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bnexplorer.model.errors import InvalidNetwork, UnknownName

Table = NDArray[np.float64]
Position = tuple[float, float]

ROW_SUM_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False, init=False)
class Node:
    """A variable, its parents and its table.

    The table has a column per state and a row per combination of parent states, the first
    parent changing slowest. It stays two-dimensional because a node can have more parents
    than numpy has axes.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Table
    _: KW_ONLY
    title: str
    description: str
    position: Position | None
    """The node's centre as its author placed it, with y growing downwards."""
    carries_evidence: bool
    """Whether findings are built into the table, so that its rows may sum to less than 1."""

    def __init__(
        self,
        name: str,
        states: Sequence[str],
        parents: Sequence[str],
        table: ArrayLike,
        *,
        title: str = "",
        description: str = "",
        position: Position | None = None,
        carries_evidence: bool = False,
    ) -> None:
        states, parents = tuple(map(str, states)), tuple(parents)
        _check_names(name, states, parents)
        vars(self).update(
            name=name,
            states=states,
            parents=parents,
            table=_checked_table(name, len(states), table, carries_evidence),
            title=title,
            description=description,
            position=position,
            carries_evidence=carries_evidence,
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return self is other or (
            {**vars(self), "table": None} == {**vars(other), "table": None}
            and np.array_equal(self.table, other.table)
        )

    def __reduce__(self) -> tuple[object, ...]:
        """numpy is slow to pickle a small table, and would give it back writeable."""
        return _unpickled, ({**vars(self), "table": self.table.tobytes()},)

    def __hash__(self) -> int:
        return hash((self.name, self.states, self.parents))

    def state_index(self, state: str) -> int:
        try:
            return self.states.index(state)
        except ValueError:
            problem = f"{self.name!r} has no state {state!r}"
            raise UnknownName.among(problem, state, self.states) from None


def _unpickled(fields: dict[str, Any]) -> Node:
    node = object.__new__(Node)
    table = np.frombuffer(fields["table"]).reshape(-1, len(fields["states"]))
    vars(node).update(fields, table=table)
    return node


def _check_names(name: str, states: Sequence[str], parents: Sequence[str]) -> None:
    if not name:
        raise InvalidNetwork("A variable has no name.")
    if not states:
        raise InvalidNetwork(f"{name!r} has no states.")
    if not all(states):
        raise InvalidNetwork(f"A state of {name!r} has no name.")
    for kind, names in (("state", states), ("parent", parents)):
        if len(set(names)) < len(names):
            [(repeated, _)] = Counter(names).most_common(1)
            raise InvalidNetwork(f"{name!r} has the {kind} {repeated!r} twice.")


def _checked_table(name: str, columns: int, entries: ArrayLike, carries_evidence: bool) -> Table:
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
    error = excess if carries_evidence else np.abs(excess)
    if error[row := error.argmax()] > ROW_SUM_TOLERANCE:
        total = f"{excess[row] + 1:.15g}"
        raise InvalidNetwork(f"Row {row + 1} in the table of {name!r} sums to {total}, not 1.")
    table.flags.writeable = False
    return table
