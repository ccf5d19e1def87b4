"""What a node has to say at present: its numbers as text, and which states stand out."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bnexplorer.gui.canvas.display import Display, Role
from bnexplorer.model import Answer, Finding, InRange, Intervened, Node, Observed, RuledOut
from bnexplorer.model.display import format_chances, format_number
from bnexplorer.model.local import Kind


@dataclass(frozen=True)
class NodeReadout:
    node: Node
    answer: Answer
    finding: Finding | None
    role: Role
    explained: int | None
    """The state in the most probable explanation."""

    @classmethod
    def of(cls, node: Node, display: Display) -> "NodeReadout":
        name = node.name
        explained = node.state_index(state) if (state := display.explanation.get(name)) else None
        finding = display.evidence.get(name)
        return cls(node, display.answer(name), finding, display.role(name), explained)

    @property
    def fixed(self) -> int | None:
        """The state that is observed, or set by an intervention."""
        if isinstance(self.finding, Observed | Intervened):
            return self.node.state_index(self.finding.state)
        return None

    @property
    def refused(self) -> bool:
        return self.answer.refusal is not None and self.finding is None

    def excluded(self) -> set[int]:
        """The states that a finding rules out, by name or by lying outside its range."""
        if not isinstance(self.finding, RuledOut | InRange):
            return set()
        return set(np.flatnonzero(self.finding.vector(self.node) == 0).tolist())

    def best(self) -> list[int]:
        """A decision's options of the highest expected utility, unless it waits for news."""
        utilities, chances = self.answer.utilities, self.answer.distribution
        if utilities is None or self.node.kind is not Kind.DECISION:
            return []
        if chances is not None and np.count_nonzero(chances) > 1:
            return []
        top = utilities.max(initial=-math.inf, where=np.isfinite(utilities))
        return np.flatnonzero(np.isclose(utilities, top, rtol=1e-12, atol=0)).tolist()

    def share(self, state: int) -> float:
        """The length of a state's bar."""
        probability = self.answer.probability(state)
        return float(state == self.fixed) if probability is None else probability

    def number(self, state: int) -> str:
        """A state's probability, or its expected utility. "" while there is none."""
        if (utilities := self.answer.utilities) is not None:
            return format_number(utilities[state]) if np.isfinite(utilities[state]) else "–"
        return self._chances[state] if self._chances else ""

    @cached_property
    def _chances(self) -> list[str]:
        posterior = self.answer.distribution
        return (
            [] if posterior is None or self.node.kind is Kind.UTILITY else format_chances(posterior)
        )

    def mean(self) -> str:
        """Such as "45.2 ± 3.1 kg"; "" unless the node is numeric and has its posterior."""
        quantity, posterior = self.node.quantity, self.answer.distribution
        if quantity is None or posterior is None:
            return ""
        mean, spread = quantity.mean(posterior), quantity.standard_deviation(posterior)
        if abs(mean) < 1e-9 * spread:
            mean = 0  # What is left of it is rounding error.
        return f"{format_number(mean)} ± {format_number(spread, quantity.unit, 3)}"

    def headline(self) -> tuple[str, str, float]:
        """For a node with room for one line: a state, a number, and the length of a bar."""
        labels, posterior = self.node.state_labels, self.answer.distribution
        if self.refused:
            return "too costly", "", 0
        if self.node.kind is Kind.UTILITY:
            return "", self.number(0), 0
        if (state := self.fixed) is not None:
            return labels[state], "", 1
        if (state := self.explained) is not None:
            return labels[state], "", self.share(state)
        if best := self.best():
            return labels[best[0]], self.number(best[0]), 0
        if posterior is None:
            return "", "", 0
        if self.node.quantity:
            return "", self.mean(), 0
        state = int(posterior.argmax())
        return labels[state], self.number(state), self.share(state)
