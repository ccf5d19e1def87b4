"""A question, and the steps that answer it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from bnexplorer.graphs.clique_tree import CliqueTree, compile_tree, tree_of
from bnexplorer.graphs.elimination import Heuristic, find_ordering
from bnexplorer.graphs.moral import moral_graph
from bnexplorer.inference.compile import compile_model
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.ctp import Port
from bnexplorer.inference.ve import VariableElimination
from bnexplorer.layout.arrangement import layout_part
from bnexplorer.model import Evidence, Kind, Network, Position
from bnexplorer.model.evidence import describe_finding
from bnexplorer.model.lesson import ExerciseKind, OwnOrdering, WalkKind
from bnexplorer.teaching.formulas import Formula
from bnexplorer.teaching.frames import (
    Caption,
    Edge,
    Frame,
    Graphs,
    Listing,
    NetworkPicture,
    Picture,
    Variables,
)
from bnexplorer.teaching.notation import FactorNotation, Term, listed

_MOST_SEEN_WHOLE = 24
"""Variables. Of a larger network, a step shows a close-up of the part that it is about."""
_MOST_IN_CLOSE_UP = 80
_LARGEST_CPT = 1 << 20
MOST_TABLES = 40
"""That one step lists."""


class EarlierQuery(NamedTuple):
    """A question whose messages may still be in the ports."""

    evidence: Evidence
    target: str
    sent: int | None = None
    """How many of its messages were sent, if not all."""


@dataclass(frozen=True)
class WalkQuery:
    kind: WalkKind | ExerciseKind
    evidence: Evidence = field(default_factory=Evidence)
    target: str | None = None
    ordering: OwnOrdering = field(default_factory=OwnOrdering)
    tree_ordering: tuple[str, ...] | None = None
    """That of the window's clique tree, which serves unless the lecturer has given one."""
    earlier: tuple[EarlierQuery, ...] = ()
    subject: str | None = None
    """The Y of a d-separation test, or the variable whose trail, subtree or finding is meant."""
    cost: int | None = None
    attempt: str = ""
    """In an exercise: the multiplications allowed, and the student's answer."""


class WalkContext:
    """A query with its compiled network, and what several walks work out from them."""

    def __init__(self, model: Network, query: WalkQuery, budget: int) -> None:
        self.model, self.query, self.budget = model, query, budget
        self.network, self.evidence = compile_model(model, query.evidence)
        self.findings = Findings(self.network, self.evidence)
        self.notation = FactorNotation(self.findings)
        self.first = [model.index(name) for name in query.ordering.first if name in model]

    @property
    def target(self) -> int:
        """For the walks that need one."""
        return self.network.index(self.query.target or "")

    @property
    def subject(self) -> int | None:
        """None also if the network has lost it."""
        name = self.query.subject
        return self.network.index(name) if name and name in self.network else None

    @cached_property
    def tree(self) -> CliqueTree:
        network = self.network
        if not self.first:
            return compile_tree(network, ordering=self.query.tree_ordering)
        return tree_of(
            network, find_ordering(moral_graph(network), network.sizes, first=self.first)
        )

    @cached_property
    def arcs(self) -> tuple[Edge, ...]:
        return tuple((parent, node.name) for node in self.network.nodes for parent in node.parents)

    def graphs(self) -> Graphs:
        set_by_hand = self.query.evidence.intervened
        severed = tuple((p, name) for name in set_by_hand for p in self.model.node(name).parents)
        return Graphs(self.arcs, severed, vars(self).get("tree"))  # If the walk has asked for it.

    def ve(self, heuristic: Heuristic = Heuristic.WEIGHTED_MIN_FILL) -> VariableElimination:
        engine = VariableElimination(self.network, self.budget, heuristic)
        engine.set_evidence(self.evidence)
        return engine

    def check_evidence(self) -> None:
        """Raise if the findings clash, even in a part that is pruned."""
        self._checker.log_evidence()

    @cached_property
    def _checker(self) -> VariableElimination:
        return self.ve()

    def described(self, variables: Iterable[str] | None = None) -> list[str]:
        """The findings on these variables, or all of them, as the user entered them."""
        evidence = self.query.evidence
        names = evidence if variables is None else variables
        return [describe_finding(self.model, name, evidence[name]) for name in names]

    @property
    def given(self) -> str:
        """The end of a sentence: " given …", if there are findings."""
        return f" given {listed(self.described())}" if self.query.evidence else ""

    def close_up(self, variables: Collection[str]) -> Mapping[str, Position] | None:
        """Places for just these variables, if the network is too large to show whole."""
        whole = len(self.network.nodes)
        if whole <= _MOST_SEEN_WHOLE or len(variables) > min(_MOST_IN_CLOSE_UP, whole - 1):
            return None
        return layout_part(self.network, variables).positions


class Moment(NamedTuple):
    """One step: what it shows, and its factors, with the one that it makes first."""

    frame: Frame
    terms: Sequence[Term] = ()


def simple_moment(
    heading: str, sentence: str, formula: Formula, picture: Picture, *terms: Term
) -> Moment:
    return Moment(Frame((Caption(heading, sentence, formula),), (picture,)), terms)


class Walk:
    """Steps are made when they are asked for, and hold factors but no numbers."""

    def __init__(self, context: WalkContext) -> None:
        self.context, self.network, self._notation = context, context.network, context.notation
        self.steps: list[Callable[[], Moment]] = []
        self.chapters: dict[str, int] = {}
        """The first step of each part."""
        self.eliminations: dict[str, int] = {}
        """The step at which each variable is eliminated."""
        self.subject = context.query.subject
        """The query's subject, or the one that the walk chose for want of it."""

    def message(self, port: Port, step: int) -> Term | None:
        """What a port holds at a step, unless a change of evidence is about to spoil it."""
        return None

    def summary(self) -> Listing | None:
        """The whole walk as one table, if it has one."""
        return None

    def _add(self, chapter: str, *steps: Callable[[], Moment]) -> None:
        if steps:
            self.chapters.setdefault(chapter, len(self.steps))
        self.steps += steps

    def _add_compilation(self) -> None:
        """A step that says how the network that is solved differs from the one that is drawn."""
        model, labels, sentences = self.context.model, self._notation.labels, []
        if set_by_hand := self.context.query.evidence.intervened:
            sentences.append(
                f"Intervening on {listed(labels(set_by_hand))} cuts the arcs into "
                f"{'it' if len(set_by_hand) == 1 else 'them'}. In the graph that is left, "
                "doing is the same as seeing."
            )
        if decisions := model.of_kind(Kind.DECISION):
            sentences.append(
                "With the best strategy in place, a decision is a chance node whose CPT is its "
                "policy."
            )
        if sentences:
            lit = frozenset([*set_by_hand, *decisions])
            heading, picture = "The network to solve", NetworkPicture(lit=lit, focus=lit)
            self._add(heading, lambda: simple_moment(heading, " ".join(sentences), (), picture))

    def _tables(self, variables: Iterable[int]) -> list[Term]:
        """The CPTs of the first few variables, but for gates too wide to be written out."""
        narrow = (v for v in variables if self.network.table_size(v) <= _LARGEST_CPT)
        return list(map(self._notation.table, islice(narrow, MOST_TABLES)))

    def _named(self, variables: Iterable[int]) -> Variables:
        return frozenset(self.network.variables[v] for v in variables)

    def _edges(self, pairs: Iterable[tuple[int, int]]) -> tuple[Edge, ...]:
        names = self.network.variables
        return tuple((names[a], names[b]) for a, b in pairs)

    def _edges_at(self, variables: Variables, marriages: Iterable[Edge]) -> frozenset[Edge]:
        edges = (*self.context.arcs, *marriages)
        return frozenset(edge for edge in edges if not variables.isdisjoint(edge))


class Notice(Walk):
    """One step, which says why there is nothing to walk through."""

    def __init__(self, context: WalkContext, caption: Caption, *pictures: Picture) -> None:
        super().__init__(context)
        frame = Frame((caption,), pictures or (NetworkPicture(),))
        self._add(caption.heading, lambda: Moment(frame))
