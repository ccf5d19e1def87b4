"""A question, and the steps that answer it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeVar

from bnexplorer.graphs.clique_tree import CliqueTree
from bnexplorer.inference.ctp import Port
from bnexplorer.inference.engine import Engine
from bnexplorer.model import Evidence, Network
from bnexplorer.teaching.frames import Caption, Edge, Frame, Names, Picture
from bnexplorer.teaching.notation import Term

E = TypeVar("E", bound=Engine)


class Kind(StrEnum):
    PRUNING = "pruning"
    ELIMINATION = "elimination"
    BUILDING = "building"
    PROPAGATION = "propagation"
    BOTH = "both"

    @property
    def needs_tree(self) -> bool:
        return self not in (Kind.PRUNING, Kind.ELIMINATION)


class Asked(NamedTuple):
    """An earlier question, whose messages may still be in the ports."""

    evidence: Evidence
    target: str
    sent: int | None = None
    """How many of its messages were sent, if not all."""


@dataclass(frozen=True)
class Query:
    kind: Kind
    evidence: Evidence = field(default_factory=Evidence)
    target: str | None = None
    tree: CliqueTree | None = None
    first: tuple[str, ...] = ()
    """The variables that the user chose to sum out first."""
    earlier: tuple[Asked, ...] = ()
    subject: str | None = None
    """The variable whose active trail, or whose subtree, is to be shown."""


class Moment(NamedTuple):
    frame: Frame
    terms: Sequence[Term] = ()
    """The step's tables, with the one that it makes first."""


class Walk:
    """Steps are made when they are asked for, and hold factors but no numbers."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.steps: list[Callable[[], Moment]] = []
        self.chapters: dict[str, int] = {}
        """The first step of each part."""

    def message(self, port: Port, step: int) -> Term | None:
        """What a port holds at a step, unless a change of evidence is about to spoil it."""
        return None

    def check_evidence(self) -> None:
        """Raise if the findings clash where the last factor cannot show it."""

    def _add(self, chapter: str, *steps: Callable[[], Moment]) -> None:
        if steps:
            self.chapters.setdefault(chapter, len(self.steps))
        self.steps += steps

    def _named(self, variables: Iterable[int]) -> Names:
        return frozenset(self.network.variables[v] for v in variables)

    def _edges(self, pairs: Iterable[tuple[int, int]]) -> tuple[Edge, ...]:
        names = self.network.variables
        return tuple((names[a], names[b]) for a, b in pairs)


class Notice(Walk):
    """One step, which says why there is nothing to walk through."""

    def __init__(self, network: Network, caption: Caption, *pictures: Picture) -> None:
        super().__init__(network)
        self._add(caption.heading, lambda: Moment(Frame((caption,), pictures)))


def informed(engine: E, evidence: Evidence) -> E:
    for name, finding in evidence.items():
        engine.set_finding(engine.network.index(name), finding)
    return engine
