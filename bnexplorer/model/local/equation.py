"""A node that is defined by an expression over its parents."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace

from bnexplorer.model.domain import Labels, Variable, number_text
from bnexplorer.model.equations import syntax
from bnexplorer.model.equations.binding import bind
from bnexplorer.model.equations.syntax import InvalidEquation, Span
from bnexplorer.model.equations.tabulation import Tabulation, tabulated
from bnexplorer.model.errors import InvalidNetwork
from bnexplorer.model.local.base import NEW, Family, LocalDistribution, VariableChange
from bnexplorer.model.local.cpt import CPT
from bnexplorer.model.value import Table

_NO_STATE = "Inf()"
"""Takes the place of a removed state in a comparison: no parent ever equals it."""


class Equation(LocalDistribution, frozen=True, tag="equation"):
    """A continuous variable, defined by an expression and discretised into its intervals.

    Its table has the chance of each interval, with each parent spread over its own interval.

    Example:
        >>> from bnexplorer import Intervals, Network, Node
        >>> uniform, bins = Equation("Uniform(0, 4)"), Intervals((0, 1, 4))
        >>> wait = Node("Wait", ["short", "long"], [], local=uniform, domain=bins)
        >>> Network([wait]).table("Wait").round(2).tolist()
        [[0.25, 0.75]]
    """

    discretised: ClassVar[bool] = True

    expression: str
    """In GeNIe's language, without the node's name and the equals sign."""
    arguments: tuple[str, ...] = ()
    """The identifier that stands for each parent in the expression."""
    reject_outliers: bool = False
    """Whether values past the outer edges are left out, or else counted in the outer intervals."""

    @property
    def name(self) -> str:
        return "equation"

    @property
    def entries(self) -> int:
        return 0

    def check(self, child: Variable, parents: Sequence[Variable]) -> None:
        if not len(set(self.arguments)) == len(self.arguments) == len(parents):
            raise InvalidNetwork(f"The equation of {child.name!r} needs a name for each parent.")
        try:
            bind(self.expression, child, self.arguments, tuple(parents))
        except InvalidEquation as error:
            raise InvalidEquation(
                f"In the equation of {child.name!r}: {error}", error.span
            ) from None

    def tabulation(self, child: Variable, parents: Sequence[Variable]) -> Tabulation:
        """The table, and what each of its rows leaves outside the bounds."""
        # Without their names, the slices of a dynamic network share one table.
        child, *others = (variable._replace(name="") for variable in (child, *parents))
        return tabulated(
            self.expression, self.arguments, self.reject_outliers, child, tuple(others)
        )

    def tabulate(self, child: Variable, parents: Sequence[Variable]) -> Table:
        return self.tabulation(child, parents).table

    def uses(self, place: int) -> bool:
        return any(self._uses(self.arguments[place]))

    def without_argument(self, place: int) -> "Equation":
        return replace(self, arguments=self.arguments[:place] + self.arguments[place + 1 :])

    def reads_states(self, family: Family, place: int) -> bool:
        return bool(self._uses(self.arguments[place])[2])

    def with_parent(self, family: Family, parent: Variable) -> "Equation":
        added = syntax.identifiers([parent.name], self.arguments)
        return replace(self, arguments=self.arguments + added)

    def without_parent(self, family: Family, place: int) -> "Equation | CPT":
        """Wherever the expression used the parent, it now has the parent's middle value."""
        parent = family.parents[place]
        by_value, by_state, states = self._uses(self.arguments[place])
        middle = (len(parent.states) - 1) // 2
        changes = {span: str(parent.states.index(state)) for span, state in states.items()}
        changes |= dict.fromkeys(by_state, str(middle))
        changes |= dict.fromkeys(by_value, number_text(parent.quantity.midpoints()[middle]))
        changed = self._spliced(changes).without_argument(place)
        try:
            changed.check(family.child, family.without(place))
        except InvalidEquation:  # That value does not suit, as in Gamma(0, 1).
            family.check_size()
            return CPT(self.tabulate(*family)).without_parent(family, place)
        return changed

    def with_changed_parent(self, family: Family, place: int, change: VariableChange) -> "Equation":
        old, identifier = family.parents[place], self.arguments[place]
        arguments = list(self.arguments)
        if change.new.name != old.name:
            del arguments[place]
            arguments.insert(place, *syntax.identifiers([change.new.name], arguments))
        by_value, by_state, states = self._uses(identifier)
        value = arguments[place]
        moved = any(source not in (at, NEW) for at, source in enumerate(change.sources))
        if moved and isinstance(old.domain, Labels) and isinstance(change.new.domain, Labels):
            # A label stands for its place, so each is given the number that it had.
            numbers = (len(old.states) if source == NEW else source for source in change.sources)
            value = f"Choose({value}, {', '.join(map(str, numbers))})"
        changes = dict.fromkeys(by_value, value) | dict.fromkeys(by_state, arguments[place])
        changes |= {
            span: _new_state(state, old, change) or _NO_STATE for span, state in states.items()
        }
        return replace(self._spliced(changes), arguments=tuple(arguments))

    def with_changed_child(self, family: Family, change: VariableChange) -> "Equation":
        """A state that the expression names, and that has gone, becomes the number that it was."""
        child = family.child
        changes = {
            span: _new_state(state, child, change)
            or number_text(child.quantity.midpoints()[child.states.index(state)], 15)
            for span, state in self._uses("")[2].items()
        }
        return self._spliced(changes)

    def _uses(self, identifier: str) -> tuple[list[Span], list[Span], dict[Span, str]]:
        """Where a parent stands for its value, where for its state, and where states are named."""
        tree = syntax.parse(self.expression)
        owners = syntax.named_states(tree)
        names = {text: name.identifier for text, name in owners.items()}
        by_value: list[Span] = []
        by_state: list[Span] = []
        states = {}
        for part in syntax.walk(tree):
            if isinstance(part, syntax.Name) and part.identifier == identifier:
                (by_state if part in owners.values() else by_value).append(part.span)
            elif isinstance(part, syntax.Text) and names.get(part, "") == identifier:
                states[part.span] = part.state
        return by_value, by_state, states

    def _spliced(self, changes: dict[Span, str]) -> "Equation":
        return replace(self, expression=syntax.spliced(self.expression, changes))


def _new_state(state: str, old: Variable, change: VariableChange) -> str | None:
    """What the state is now called, in quotes."""
    if (source := old.states.index(state)) not in change.sources:
        return None
    return syntax.quoted(change.new.states[change.sources.index(source)])
