"""One immutable value that says what the graphs show."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from functools import cached_property

import numpy as np

from bnexplorer.graphs.relevance import Relevance
from bnexplorer.model import Evidence, Node, Table, TooLarge

Message = tuple[int, int]
"""From one clique to another."""

_MOST_MARKS = 5
_LEAST_CHANGE = 0.01


class View(StrEnum):
    DAG = "dag"
    MORAL = "moral"
    CLIQUES = "cliques"

    @property
    def label(self) -> str:
        return {"dag": "DAG", "moral": "Moral graph", "cliques": "Clique tree"}[self]


class Role(IntEnum):
    """What a variable is to the current question, from the most important to the least."""

    TARGET = auto()
    OBSERVED = auto()
    KEPT = auto()
    SEPARATED = auto()
    BARREN = auto()

    @property
    def pruned(self) -> bool:
        return self in (Role.BARREN, Role.SEPARATED)


@dataclass(frozen=True)
class Emphasis:
    """What a lesson or an analysis points at. Edges are pairs of names in either order."""

    lit: frozenset[str] = frozenset()
    faded: frozenset[str] = frozenset()
    lit_edges: frozenset[tuple[str, str]] = frozenset()
    faded_edges: frozenset[tuple[str, str]] = frozenset()
    lit_cliques: frozenset[int] = frozenset()
    faded_cliques: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Display:
    evidence: Evidence = field(default_factory=Evidence)
    posteriors: Mapping[str, Table | TooLarge] = field(default_factory=dict)
    """A variable that is missing here is pending, and shows no numbers."""
    impossible: bool = False
    targets: frozenset[str] = frozenset()
    pinned: frozenset[str] = frozenset()
    selection: frozenset[str] = frozenset()
    relevance: Relevance | None = None
    recomputed: frozenset[Message] = frozenset()
    reused: frozenset[Message] = frozenset()
    changes: Mapping[str, float] = field(default_factory=dict)
    """How far the last change of evidence moved each posterior, as total variation."""
    explanation: Mapping[str, str] = field(default_factory=dict)
    """A state to single out in each of these variables."""
    fill_in: bool = False
    titles: bool = False
    """Whether cards bear their authors' titles, and not their names."""
    emphasis: Emphasis = Emphasis()

    def role(self, variable: str) -> Role:
        return self.roles.get(variable, Role.KEPT)

    def heading(self, node: Node) -> str:
        return (self.titles and node.title) or node.name

    def posterior(self, variable: str) -> Table | None:
        answer = self.posteriors.get(variable)
        return None if self.impossible or isinstance(answer, TooLarge) else answer

    @cached_property
    def roles(self) -> dict[str, Role]:
        """The role of every variable that is not merely kept."""
        roles: dict[str, Role] = {}
        if self.relevance:
            roles |= dict.fromkeys(self.relevance.barren, Role.BARREN)
            roles |= dict.fromkeys(self.relevance.separated, Role.SEPARATED)
        roles |= dict.fromkeys(self.targets, Role.TARGET)
        return roles | dict.fromkeys(self.evidence, Role.OBSERVED)

    @cached_property
    def pruned(self) -> frozenset[str]:
        return self.relevance.barren | self.relevance.separated if self.relevance else frozenset()

    @cached_property
    def most_changed(self) -> frozenset[str]:
        moved = [
            name
            for name, change in self.changes.items()
            if change >= _LEAST_CHANGE and name not in self.evidence and not self.impossible
        ]
        return frozenset(heapq.nlargest(_MOST_MARKS, moved, key=self.changes.__getitem__))

    def restyled_since(self, old: "Display") -> set[str]:
        """The variables that look different, their numbers apart."""
        pruned_alike = self.relevance is old.relevance
        return {
            *(() if pruned_alike else (name for name, _ in self.roles.items() ^ old.roles.items())),
            *(name for name, _ in set(self.evidence.items()) ^ set(old.evidence.items())),
            *(name for name, _ in self.explanation.items() ^ old.explanation.items()),
            *self.targets ^ old.targets,
            *self.pinned ^ old.pinned,
            *self.selection ^ old.selection,
            *self.most_changed ^ old.most_changed,
        }

    def shares_numbers_with(self, old: "Display") -> bool:
        return self.posteriors is old.posteriors and self.impossible == old.impossible

    def renumbered_since(self, old: "Display") -> set[str]:
        """The variables whose numbers are different."""
        names = self.posteriors.keys() | old.posteriors.keys()
        if self.impossible != old.impossible:
            return names
        return {n for n in names if not _same(self.posteriors.get(n), old.posteriors.get(n))}


def _same(a: Table | TooLarge | None, b: Table | TooLarge | None) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a is b or a.tobytes() == b.tobytes()
    return a is b
