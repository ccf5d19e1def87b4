"""One node of a network: a variable, its parents and its local distribution."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace
from numpy.typing import ArrayLike

from bnexplorer.model.annotation import NodeAnnotation
from bnexplorer.model.domain import LABELS, Domain, Labels, Quantity, Variable
from bnexplorer.model.errors import InvalidFinding, InvalidNetwork, TooLarge, UnknownName
from bnexplorer.model.local import CPT, Kind, Local
from bnexplorer.model.local.base import MAX_ENTRIES, count_rows
from bnexplorer.model.local.cpt import checked_table
from bnexplorer.model.value import Cached, Position, Table, Value

_NO_ANNOTATION = NodeAnnotation()


class LaggedParent(NamedTuple):
    name: str
    lag: int = 0
    """How many slices earlier it is."""


class Transition(Value, frozen=True):
    """How a temporal node depends on the present and the past, once the past is long enough."""

    parents: tuple[LaggedParent, ...]
    local: Local

    @property
    def order(self) -> int:
        """The first slice that it applies to."""
        return max([1, *(parent.lag for parent in self.parents)])


@dataclass(frozen=True, init=False)
class Node(Cached):
    """A variable, its parents, and how it depends on them. `dataclasses.replace` makes a copy.

    Args:
        name: Unique in its network.
        states: Their names, in order. A utility node has the one state "utility".
        parents: Their names.
        table: A conditional probability table (CPT), with a column for each state and a row for
            each combination of parent states, the first parent changing slowest.
        local: Without a table, any local distribution, such as a `NoisyGate` or a `Decision`.

    Raises:
        InvalidNetwork: A name is empty or repeated, or the table's rows do not sum to 1.

    Example:
        >>> Node("Wet", ["yes", "no"], ["Rain"], [[0.9, 0.1], [0.2, 0.8]]).local.name
        'CPT'
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    _: KW_ONLY
    local: Local
    domain: Domain
    title: str
    description: str
    position: Position | None
    """The node's centre as its author placed it, with y growing downwards."""
    annotation: NodeAnnotation
    carries_evidence: bool
    """Whether findings are built into the table, so that its rows may sum to less than 1."""
    temporal: bool
    """Whether it is repeated in every time slice. `parents` and `local` are then slice 0's."""
    transitions: tuple[Transition, ...]
    """By rising order. Each slice uses the last that applies to it, or else slice 0's."""

    def __init__(
        self,
        name: str,
        states: Sequence[str],
        parents: Sequence[str],
        table: ArrayLike | None = None,
        *,
        local: Local | None = None,
        domain: Domain = LABELS,
        title: str = "",
        description: str = "",
        position: Position | None = None,
        annotation: NodeAnnotation = _NO_ANNOTATION,
        carries_evidence: bool = False,
        temporal: bool = False,
        transitions: Sequence[Transition] = (),
    ) -> None:
        states, parents = tuple(map(str, states)), tuple(parents)
        _check_names(name, states, parents)
        domain.check(name, len(states))
        _check_annotation(name, states, annotation)
        if table is not None:
            local = CPT(checked_table(name, len(states), table, carries_evidence))
        elif local is None:
            raise InvalidNetwork(f"{name!r} has no table.")
        else:
            local = _checked(name, len(states), local, carries_evidence)
        if transitions and not temporal:
            raise InvalidNetwork(f"{name!r} has lagged arcs, but is not repeated over time.")
        vars(self).update(
            name=name,
            states=states,
            parents=parents,
            local=local,
            domain=domain,
            title=title,
            description=description,
            position=position,
            annotation=annotation,
            carries_evidence=carries_evidence,
            temporal=temporal,
            transitions=tuple(
                [replace(t, local=_checked(name, len(states), t.local)) for t in transitions]
            ),
        )

    def __hash__(self) -> int:
        return hash((self.name, self.states, self.parents))

    @property
    def kind(self) -> Kind:
        return self.local.kind

    @property
    def has_states(self) -> bool:
        """Whether it can be observed and has a posterior. A utility has only an expected value."""
        return self.kind is not Kind.UTILITY

    @cached_property
    def variable(self) -> Variable:
        return Variable(self.name, self.states, self.domain)

    @property
    def initial(self) -> Transition:
        """Its parents and local distribution in slice 0, in the form of the later slices'."""
        return Transition(tuple(map(LaggedParent, self.parents)), self.local)

    @property
    def table(self) -> Table:
        """The entries of a node that is defined by a CPT. `Network.table` serves every node."""
        if not isinstance(self.local, CPT):
            raise InvalidNetwork(f"{self.name!r} is defined as {self.local.name}, not by a table.")
        return self.local.table

    def tabulate(self, parents: tuple[Variable, ...]) -> Table:
        """P(node | parents) as a table. The last result is kept, since an equation's is slow."""
        last: tuple[object, Table] | None = vars(self).get("_tabulated")
        if last is None or last[0] != parents:
            entries = count_rows(parents) * len(self.states)
            if entries > max(MAX_ENTRIES, self.local.entries):
                raise TooLarge(8 * entries, 8 * MAX_ENTRIES)
            last = vars(self)["_tabulated"] = parents, self.local.tabulate(self.variable, parents)
            last[1].flags.writeable = False
        return last[1]

    @property
    def quantity(self) -> Quantity | None:
        """The domain, if it is numeric."""
        return None if isinstance(self.domain, Labels) else self.domain

    def require_quantity(self) -> Quantity:
        if self.quantity is None:
            raise InvalidFinding(f"The states of {self.name!r} are not numbers or intervals.")
        return self.quantity

    @property
    def label(self) -> str:
        """What to show for the node: its author's title, or else its name."""
        return self.title or self.name

    @cached_property
    def state_labels(self) -> tuple[str, ...]:
        """What to show for each state."""
        labels = self.annotation.state_labels or self.states
        return tuple(label or state for label, state in zip(labels, self.states, strict=True))

    def state_index(self, state: str) -> int:
        try:
            return self.states.index(state)
        except ValueError:
            problem = f"{self.name!r} has no state {state!r}"
            raise UnknownName.among(problem, state, self.states) from None

    def state_label(self, state: str) -> str:
        return self.state_labels[self.state_index(state)]

    def state_holding(self, value: float) -> str:
        """The state that stands for this number, or the interval that holds it."""
        return self.states[self.require_quantity().state_holding(self.name, value)]


def _checked(name: str, columns: int, local: Local, short_rows: bool = False) -> Local:
    if isinstance(local, CPT):
        return replace(local, table=checked_table(name, columns, local.table, short_rows))
    return local


def _check_annotation(name: str, states: Sequence[str], annotation: NodeAnnotation) -> None:
    if len(annotation.state_labels) not in (0, len(states)):
        raise InvalidNetwork(f"{name!r} needs a label for each of its states, or none.")
    for state in annotation.faulty_states:
        if state not in states:
            raise InvalidNetwork(f"{name!r} has no state {state!r} to mark as faulty.")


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
