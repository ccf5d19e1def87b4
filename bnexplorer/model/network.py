"""A discrete Bayesian network."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

from bnexplorer.model.errors import InvalidNetwork, UnknownName
from bnexplorer.model.evidence import Case, Evidence
from bnexplorer.model.node import Node
from bnexplorer.model.value import Cached


@dataclass(frozen=True, init=False, repr=False)
class Network(Cached):
    """An immutable, valid network. `dataclasses.replace` makes a changed copy.

    Users speak of variables by name. Graphs and plans number them by their place in `nodes`,
    and `sizes`, `parents`, `children` and `topological_order` use those numbers.
    """

    nodes: tuple[Node, ...]
    _: KW_ONLY
    name: str
    description: str
    cases: tuple[Case, ...]
    """Evidence that was stored with the network. None of it is applied."""
    repairs: tuple[str, ...] = field(compare=False)
    """What the reader had to change or leave out, a sentence each."""

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        *,
        name: str = "",
        description: str = "",
        cases: Iterable[Case] = (),
        repairs: Iterable[str] = (),
    ) -> None:
        vars(self).update(
            nodes=tuple(nodes),
            name=name,
            description=description,
            cases=tuple(cases),
            repairs=tuple(repairs),
        )
        self._check_names()
        self._check_rows()
        self.topological_order  # noqa: B018 (refuses a cycle)
        self._check_cases()

    def revised(self, nodes: Iterable[Node] = (), cases: Iterable[Case] | None = None) -> "Network":
        """A copy with these nodes in place of those of the same names, and perhaps other cases.

        While the structure stays, what was worked out from it is kept, and not checked again.
        """
        placed, alike = list(self.nodes), True
        for node in nodes:
            v = self.index(node.name)
            alike = alike and _outline(node) == _outline(placed[v])
            placed[v] = node
        cases = self.cases if cases is None else tuple(cases)
        if not alike:
            return replace(self, nodes=tuple(placed), cases=cases)
        twin = object.__new__(Network)
        vars(twin).update(vars(self), nodes=tuple(placed), cases=cases)
        twin._check_cases()
        return twin

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Checking it fills the caches in the thread that unpickles, and not in the window's."""
        Network.__init__(self, **fields)

    def __repr__(self) -> str:
        return f"<Network {self.name!r} of {len(self.nodes)} variables>"

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple([node.name for node in self.nodes])

    def __contains__(self, variable: object) -> bool:
        return variable in self._indices

    def index(self, variable: str) -> int:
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
        return self.node(variable).states

    def given(self, variable: str, row: int) -> dict[str, str]:
        """The state of each parent in this row of the variable's table."""
        pairs = []
        for parent in map(self.node, reversed(self.node(variable).parents)):
            row, state = divmod(row, len(parent.states))
            pairs.append((parent.name, parent.states[state]))
        return dict(reversed(pairs))

    def check(self, evidence: Evidence) -> None:
        """Raise unless every finding fits its variable."""
        for variable, finding in evidence.items():
            finding.vector(self.node(variable))

    @cached_property
    def structure(self) -> tuple[object, ...]:
        """Equal for networks that have the same variables, states and arcs."""
        return tuple([(node.name, node.states, node.parents) for node in self.nodes])

    @cached_property
    def sizes(self) -> tuple[int, ...]:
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

    def _check_rows(self) -> None:
        size = self.sizes.__getitem__
        for node, parents in zip(self.nodes, self.parents, strict=True):
            rows = math.prod(map(size, parents))
            if len(node.table) != rows:
                raise InvalidNetwork(
                    f"The table of {node.name!r} has {len(node.table)} rows, "
                    f"but its parents need {rows}."
                )


def _outline(node: Node) -> object:
    return node.states, node.parents, node.table.shape, node.carries_evidence
