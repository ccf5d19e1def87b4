"""The nodes that make a network an influence diagram: decisions and utilities."""

import math
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from bnexplorer.model.domain import Variable
from bnexplorer.model.equations.tabulation import row_means
from bnexplorer.model.errors import InvalidNetwork
from bnexplorer.model.local.base import (
    NEW,
    Family,
    Kind,
    LocalDistribution,
    VariableChange,
    averaged_over,
    count_rows,
    for_new_states,
    repeated_for,
    varies_with,
)
from bnexplorer.model.local.equation import Equation
from bnexplorer.model.value import Table

UTILITY_STATES = ("utility",)
"""A utility node has this one state, so that graphs and engines can treat it like any other."""


class Decision(LocalDistribution, frozen=True, tag="decision"):
    """A choice among the node's states. Its parents are what is known when it is made.

    Example:
        >>> from bnexplorer import Node
        >>> drill = Node("Drill", ["yes", "no"], ["Test result"], local=Decision())
    """

    kind: ClassVar[Kind] = Kind.DECISION

    @property
    def name(self) -> str:
        return "decision"

    @property
    def entries(self) -> int:
        return 0

    def check(self, child: Variable, parents: Sequence[Variable]) -> None:
        """Any options and any parents will do."""

    def tabulate(self, child: Variable, parents: Sequence[Variable]) -> Table:
        raise InvalidNetwork(f"{child.name!r} is a decision, and so has no probabilities.")

    def rows_given(self, family: Family, states: NDArray[np.intp]) -> Table:
        """Until it is made, every option counts alike."""
        options = len(family.child.states)
        return np.full((states.shape[1], options), 1 / options)

    def with_parent(self, family: Family, parent: Variable) -> Self:
        return self

    def without_parent(self, family: Family, place: int) -> Self:
        return self

    def with_changed_parent(self, family: Family, place: int, change: VariableChange) -> Self:
        return self

    def with_changed_child(self, family: Family, change: VariableChange) -> Self:
        return self


class _Utility(LocalDistribution, frozen=True):
    kind: ClassVar[Kind] = Kind.UTILITY

    def tabulate(self, child: Variable, parents: Sequence[Variable]) -> Table:
        return np.ones((count_rows(parents), 1))


class UtilityTable(_Utility, frozen=True, tag="utility"):
    """A utility for each combination of parent states, the first parent changing slowest.

    Example:
        >>> from bnexplorer import Node
        >>> cost = Node("Cost", ["utility"], ["Test"], local=UtilityTable((-10, 0)))
    """

    values: tuple[float, ...]
    """A utility for each row."""
    unfilled: bool = False
    equation: Equation | None = None
    """What the values were worked out from, if they were not typed."""

    @property
    def name(self) -> str:
        return "utility"

    @property
    def entries(self) -> int:
        return len(self.values)

    def check(self, child: Variable, parents: Sequence[Variable]) -> None:
        _check_numbers(child, self.values, count_rows(parents), "utility for each row")
        if self.equation:
            self.equation.check(child, parents)

    @classmethod
    def of_equation(cls, equation: Equation, parents: Sequence[Variable]) -> "UtilityTable":
        """With the equation's mean in each row, now and after any change of the parents."""
        means = row_means(equation.expression, equation.arguments, tuple(parents))
        return cls(tuple(float(f"{mean:.12g}") + 0.0 for mean in means), equation=equation)

    def reads_states(self, family: Family, place: int) -> bool:
        if self.equation:
            return self.equation.reads_states(family, place)
        return varies_with(np.array(self.values), family, place)

    def with_parent(self, family: Family, parent: Variable) -> "UtilityTable":
        values = repeated_for(np.array(self.values, float), family, parent)
        equation = self.equation and self.equation.with_parent(family, parent)
        return UtilityTable(tuple(values.tolist()), self.unfilled, equation)

    def without_parent(self, family: Family, place: int) -> "UtilityTable":
        if self.equation and not self.equation.uses(place):
            return self.of_equation(self.equation.without_argument(place), family.without(place))
        values = averaged_over(np.array(self.values, float), family, place)
        return UtilityTable(tuple(values.tolist()), self.unfilled)

    def with_changed_parent(
        self, family: Family, place: int, change: VariableChange
    ) -> "UtilityTable":
        values = for_new_states(np.array(self.values, float), family, place, change, 0)
        if self.equation:
            equation = self.equation.with_changed_parent(family, place, change)
            return self.of_equation(equation, family.replacing(place, change.new))
        return UtilityTable(tuple(values.tolist()), self.unfilled or NEW in change.sources)

    def with_changed_child(self, family: Family, change: VariableChange) -> Self:
        return self


class WeightedSum(_Utility, frozen=True, tag="weighted_sum"):
    """A utility that adds up other utility nodes, which are then not counted again.

    Example:
        >>> from bnexplorer import Node
        >>> net = Node("Net", ["utility"], ["Gain", "Loss"], local=WeightedSum((1, -1)))
    """

    weights: tuple[float, ...]

    @property
    def name(self) -> str:
        return "weighted sum"

    @property
    def entries(self) -> int:
        return len(self.weights)

    def check(self, child: Variable, parents: Sequence[Variable]) -> None:
        _check_numbers(child, self.weights, len(parents), "weight for each parent")

    def with_parent(self, family: Family, parent: Variable) -> "WeightedSum":
        """With a weight of 1, which is what the parent counted for on its own."""
        return WeightedSum((*self.weights, 1.0))

    def without_parent(self, family: Family, place: int) -> "WeightedSum":
        return WeightedSum(self.weights[:place] + self.weights[place + 1 :])

    def with_changed_parent(self, family: Family, place: int, change: VariableChange) -> Self:
        return self

    def with_changed_child(self, family: Family, change: VariableChange) -> Self:
        return self


def _check_numbers(child: Variable, numbers: Sequence[float], count: int, what: str) -> None:
    if len(child.states) != 1:
        raise InvalidNetwork(f"{child.name!r} is a utility, and so has no states to choose from.")
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise InvalidNetwork(f"{child.name!r} needs a finite {what}, {count:,} in all.")
