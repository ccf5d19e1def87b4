"""A Bayesian network, influence diagram or dynamic network."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

from bnexplorer.model.annotation import NetworkAnnotation
from bnexplorer.model.errors import InvalidFinding, InvalidNetwork, UnknownName
from bnexplorer.model.evidence import Case, Finding
from bnexplorer.model.local import CPT, Kind, Local, WeightedSum
from bnexplorer.model.node import Node
from bnexplorer.model.rows import row_index, row_states
from bnexplorer.model.unrolling import split_slice, unrolled_nodes
from bnexplorer.model.value import Cached, Table

if TYPE_CHECKING:
    import networkx

_NO_ANNOTATION = NetworkAnnotation()


@dataclass(frozen=True, init=False, repr=False)
class Network(Cached):
    """An immutable, valid network. `dataclasses.replace` makes a changed copy.

    Users speak of variables by name. Graphs and plans number them by their place in `nodes`,
    and `sizes`, `parents`, `children` and `topological_order` use those numbers.

    Raises:
        InvalidNetwork: Two nodes share a name, a parent is unknown, the arcs form a cycle, or a
            local distribution does not fit its node's parents.

    Example:
        >>> Network([Node("Rain", ["yes", "no"], [], [0.2, 0.8])]).variables
        ('Rain',)
    """

    nodes: tuple[Node, ...]
    _: KW_ONLY
    name: str
    description: str
    cases: tuple[Case, ...]
    """Evidence that was stored with the network. None of it is applied."""
    annotation: NetworkAnnotation
    slices: int
    """If any node is temporal, how many time slices its author asks about."""
    repairs: tuple[str, ...] = field(compare=False)
    """What the reader had to change, a sentence each."""
    omissions: tuple[str, ...] = field(compare=False)
    """What the reader met in the file and did not keep, a phrase each."""

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        *,
        name: str = "",
        description: str = "",
        cases: Iterable[Case] = (),
        annotation: NetworkAnnotation = _NO_ANNOTATION,
        slices: int = 10,
        repairs: Iterable[str] = (),
        omissions: Iterable[str] = (),
    ) -> None:
        vars(self).update(
            nodes=tuple(nodes),
            name=name,
            description=description,
            cases=tuple(cases),
            annotation=annotation,
            slices=slices,
            repairs=tuple(repairs),
            omissions=tuple(omissions),
        )
        self._check_names()
        for node in self.nodes:
            self._check_local(node)
        self.topological_order  # noqa: B018 (refuses a cycle)
        if self.is_dynamic:  # Only unrolling shows a cycle within a later slice.
            self.unroll(1 + max([0, *(t.order for node in self.nodes for t in node.transitions)]))
        self._check_cases()

    def revised(self, nodes: Iterable[Node] = (), cases: Iterable[Case] | None = None) -> "Network":
        """A copy with these nodes in place of those of the same names, and perhaps other cases.

        While the structure stays, what was worked out from it is kept, and not checked again.
        """
        nodes, placed, alike = list(nodes), list(self.nodes), True
        for node in nodes:
            v = self.index(node.name)
            alike = alike and _outline(node) == _outline(placed[v])
            placed[v] = node
        cases = self.cases if cases is None else tuple(cases)
        if not alike:
            return replace(self, nodes=tuple(placed), cases=cases)
        twin = object.__new__(Network)
        vars(twin).update(vars(self), nodes=tuple(placed), cases=cases)
        if nodes:
            vars(twin).pop("_unrolled", None)
        for node in nodes:
            twin._check_local(node)
        twin._check_cases()
        return twin

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Checking it fills the caches in the thread that unpickles, and not in the window's."""
        Network.__init__(self, **fields)

    def __repr__(self) -> str:
        return f"<Network {self.name!r} of {len(self.nodes)} variables>"

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The nodes' names, in order."""
        return tuple([node.name for node in self.nodes])

    def __contains__(self, variable: object) -> bool:
        return variable in self._indices

    def index(self, variable: str) -> int:
        """The variable's number. Raises `UnknownName`, which suggests the nearest name."""
        try:
            return self._indices[variable]
        except KeyError:
            problem = f"There is no variable {variable!r}"
            raise UnknownName.among(problem, variable, self.variables) from None

    def permutation(self, variables: Iterable[str]) -> list[int]:
        """The numbers of the variables, which must each be listed once."""
        numbers = list(map(self.index, variables))
        if sorted(numbers) != list(range(len(self.nodes))):
            raise InvalidNetwork("An ordering must list every variable exactly once.")
        return numbers

    def node(self, variable: str) -> Node:
        return self.nodes[self.index(variable)]

    def states(self, variable: str) -> tuple[str, ...]:
        """The names of the variable's states, in the order of its posterior."""
        return self.node(variable).states

    def given(self, variable: str, row: int) -> dict[str, str]:
        """The state of each parent in this row of the variable's table."""
        parents = list(map(self.node, self.node(variable).parents))
        states = row_states(row, [len(parent.states) for parent in parents])
        return {p.name: p.states[state] for p, state in zip(parents, states, strict=True)}

    def row(self, variable: str, given: Mapping[str, str]) -> int:
        """The row of the variable's table for these states of its parents."""
        parents = list(map(self.node, self.node(variable).parents))
        states = [parent.state_index(given[parent.name]) for parent in parents]
        return row_index(states, [len(parent.states) for parent in parents], 0)

    def table(self, variable: str | int) -> Table:
        """P(variable | parents) as a CPT, whether it is defined as one, a gate or an equation.

        Raises:
            TooLarge: The table would have over 30 million entries.
            InvalidNetwork: The variable is a decision.
        """
        v = self.index(variable) if isinstance(variable, str) else variable
        nodes = self.nodes
        if isinstance(local := nodes[v].local, CPT):
            return local.table
        return nodes[v].tabulate(tuple([nodes[parent].variable for parent in self.parents[v]]))

    def table_size(self, variable: int) -> int:
        """The entries that `table` would have."""
        sizes = self.sizes
        return math.prod(map(sizes.__getitem__, self.parents[variable]), start=sizes[variable])

    def of_kind(self, kind: Kind) -> tuple[str, ...]:
        """The names of the chance nodes, the decisions or the utilities."""
        return tuple([node.name for node in self.nodes if node.local.kind is kind])

    @cached_property
    def is_dynamic(self) -> bool:
        """Whether any node is repeated over time."""
        return any(node.temporal for node in self.nodes)

    def rolled_name(self, variable: str) -> str:
        """The temporal node "Rain" for its copy "Rain[3]". Any other name stays as it is."""
        if variable in self._indices:
            return variable
        name, time = split_slice(variable)
        is_copy = name in self and self.node(name).temporal and (time or 0) < self.slices
        return name if is_copy else variable

    def unroll(self, slices: int | None = None) -> "Network":
        """The static network in which each temporal node is repeated, as "Rain[0]", "Rain[1]"…

        Args:
            slices: How many time slices; by default, `self.slices`.

        Raises:
            InvalidNetwork: There would be no slice, or over a million nodes.
        """
        if not self.is_dynamic:
            return self
        if slices is None:
            return self._unrolled
        nodes = unrolled_nodes(self.nodes, slices)
        return Network(nodes, name=self.name, description=self.description, repairs=self.repairs)

    @cached_property
    def _unrolled(self) -> "Network":
        return self.unroll(self.slices)

    def to_networkx(self) -> "networkx.DiGraph":
        """The DAG. Each vertex is a variable's name, with its `states` and `kind` as attributes.

        Example:
            >>> rain = Node("Rain", ["yes", "no"], [], [0.2, 0.8])
            >>> Network([rain]).to_networkx().nodes["Rain"]["states"]
            ('yes', 'no')
        """
        import networkx

        graph = networkx.DiGraph(name=self.name)
        graph.add_nodes_from((n.name, {"states": n.states, "kind": n.kind}) for n in self.nodes)
        graph.add_edges_from((parent, n.name) for n in self.nodes for parent in n.parents)
        return graph

    def check(self, evidence: Mapping[str, Finding]) -> None:
        """Raise unless every finding fits its variable."""
        for variable, finding in evidence.items():
            if (node := self.node(self.rolled_name(variable))).kind is Kind.UTILITY:
                raise InvalidFinding(f"{variable!r} is a utility, which cannot be observed.")
            finding.vector(node)

    @cached_property
    def structure(self) -> tuple[object, ...]:
        """Equal for networks that have the same variables, states and arcs."""
        return tuple([(node.variable, node.parents) for node in self.nodes])

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """Each variable's number of states."""
        return tuple([len(node.states) for node in self.nodes])

    @cached_property
    def parents(self) -> tuple[tuple[int, ...], ...]:
        index = self._indices.__getitem__
        return tuple([tuple(map(index, node.parents)) for node in self.nodes])

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        children: list[list[int]] = [[] for _ in self.nodes]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                children[parent].append(child)
        return tuple(map(tuple, children))

    @cached_property
    def evidence_carriers(self) -> frozenset[int]:
        """The variables with findings built into their tables."""
        return frozenset(v for v, node in enumerate(self.nodes) if node.carries_evidence)

    @cached_property
    def topological_order(self) -> tuple[int, ...]:
        children, waiting = self.children, list(map(len, self.parents))
        order = [v for v, count in enumerate(waiting) if not count]
        for v in order:
            for child in children[v]:
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        if len(order) < len(waiting):
            self._refuse_cycle()
        return tuple(order)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: v for v, name in enumerate(self.variables)}

    def _check_names(self) -> None:
        indices, nodes = self._indices, self.nodes
        if len(indices) < len(nodes):
            name = next(node.name for v, node in enumerate(nodes) if indices[node.name] != v)
            raise InvalidNetwork(f"Two variables are named {name!r}.")
        for name in indices if self.is_dynamic else ():
            base, time = split_slice(name)
            if time is not None and base in self and self.node(base).temporal:
                raise InvalidNetwork(f"{name!r} is already the name of a slice of {base!r}.")
        try:
            self.parents  # noqa: B018
        except KeyError as error:
            [parent] = error.args
            child = next(node.name for node in nodes if parent in node.parents)
            raise InvalidNetwork(f"{child!r} has an unknown parent, {parent!r}.") from None

    def _refuse_cycle(self) -> None:
        try:
            TopologicalSorter(dict(enumerate(self.parents))).prepare()
        except CycleError as error:
            names = [self.variables[v] for v in error.args[1]]
            shown = names if len(names) <= 12 else [*names[:10], "…", names[-1]]
            raise InvalidNetwork(f"The arcs form a cycle: {' → '.join(shown)}.") from None

    def _check_cases(self) -> None:
        for case in self.cases:
            self.check(case.evidence)

    def _check_local(self, node: Node) -> None:
        self._check_family(node, node.local, node.parents)
        orders = [transition.order for transition in node.transitions]
        if orders != sorted(set(orders)):
            raise InvalidNetwork(f"The tables of {node.name!r} must be in order of their lags.")
        for transition in node.transitions:
            for name, lag in transition.parents:
                if name not in self or lag < 0 or (lag and not self.node(name).temporal):
                    raise InvalidNetwork(f"{node.name!r} cannot have {name!r} at a lag of {lag}.")
            self._check_family(node, transition.local, [p.name for p in transition.parents])

    def _check_family(self, node: Node, local: Local, names: Sequence[str]) -> None:
        parents = [self.nodes[self._indices[name]] for name in names]
        local.check(node.variable, [parent.variable for parent in parents])
        for parent in parents:
            if (parent.local.kind is Kind.UTILITY) != isinstance(local, WeightedSum):
                raise InvalidNetwork(
                    f"{parent.name!r} cannot be a parent of {node.name!r}: a weighted sum has "
                    "only utilities for parents, and a utility has no other children."
                )


def _outline(node: Node) -> object:
    """All of a node that the network's cached properties, or its children's checks, rest on."""
    lags = [transition.parents for transition in node.transitions]
    return node.variable, node.parents, node.kind, node.carries_evidence, node.temporal, lags
