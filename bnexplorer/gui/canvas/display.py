"""One immutable value that says what the graphs show."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from functools import cached_property

import numpy as np

from bnexplorer.graphs.relevance import Relevance
from bnexplorer.model import Evidence, Table
from bnexplorer.model.answer import PENDING, Answer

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


@dataclass(frozen=True, eq=False)
class Display:
    """All that the graphs show about the current question."""

    evidence: Evidence = field(default_factory=Evidence)
    posteriors: Mapping[str, Answer] = field(default_factory=dict)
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
    implied_arcs: frozenset[tuple[str, str]] = frozenset()
    """Into decisions, from what is known by then if nothing is forgotten."""
    strengths: Mapping[tuple[str, str], float] = field(default_factory=dict)
    """The strength of influence along these arcs, from 0 to 1, to show as their width."""
    strengths_name: str = "Strength of influence"
    unsettled: frozenset[tuple[str, str]] = frozenset()
    """Learned arcs whose direction the data cannot settle."""
    emphasis: Emphasis = Emphasis()

    def role(self, variable: str) -> Role:
        return self.roles.get(variable, Role.KEPT)

    def answer(self, variable: str) -> Answer:
        return PENDING if self.impossible else self.posteriors.get(variable, PENDING)

    def posterior(self, variable: str) -> Table | None:
        return self.answer(variable).distribution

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
        return {n for n in names if not _same(self.answer(n), old.answer(n))}


def _same(a: Answer, b: Answer) -> bool:
    return a is b or _contents(a) == _contents(b)


def _contents(answer: Answer) -> list[object]:
    return [part.tobytes() if isinstance(part, np.ndarray) else part for part in answer]
