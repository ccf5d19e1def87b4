"""A table with a line for each variable, and what the last change of findings did to it."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.theme import Theme
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.ranking import PERCENT, Bar, Column, chance_cell, points_cell
from bnexplorer.model import Evidence, Network, Node, Table
from bnexplorer.model.answer import PENDING, Answer
from bnexplorer.model.display import (
    ROUNDING_ERROR,
    format_chances,
    format_number,
    format_points,
    format_state,
)

STATES_IN_TIP = 15
NOTICEABLE = 0.001
"""The narrow table mentions no smaller change."""


class Line(NamedTuple):
    variable: str
    state: int | None = None
    """None stands for whichever state tells most."""


class Reading(NamedTuple):
    """The state that a line shows, and its probabilities, as far as they are known."""

    state: int | None
    before: float | None = None
    after: float | None = None

    @property
    def change(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before


@dataclass(frozen=True)
class Overview:
    """A snapshot of the answers, which makes the table's cells."""

    network: Network
    evidence: Evidence
    posteriors: Mapping[str, Answer]
    earlier: Mapping[str, Table]
    theme: Theme

    @classmethod
    def of(cls, shell: Shell) -> "Overview":
        state, answers = shell.state, shell.answers
        posteriors = dict(answers.posteriors)
        return cls(state.network, state.evidence, posteriors, answers.before, shell.theme)

    def wide_columns(self) -> list[Column[Line]]:
        return [
            Column("Variable", self._name, self._alphabetical),
            Column("State", self._state_cell, width=12 * "n"),
            Column(
                "Before",
                lambda line: chance_cell(self._read(line).before, self.theme.muted),
                lambda line: self._read(line).before or 0,
                PERCENT,
            ),
            Column("After", self._number, self.probability, 2 * PERCENT, self._bars),
            Column("Change", self._change_cell, self.movement, "Change"),
        ]

    def narrow_columns(self) -> list[Column[Line]]:
        """For rows of two lines, with the state under the variable."""

        def name(line: Line) -> Cell:
            cell, state, change = self._name(line), self._state_label(line), self._read(line).change
            moved = f", {format_points(change)}" if change and abs(change) >= NOTICEABLE else ""
            return replace(
                cell, text=f"{cell.text}\n{state}{moved}", value=f"{cell.text} = {state}"
            )

        return [Column("", name), Column("Posterior", self._number, None, "Posterior", self._bars)]

    def probability(self, line: Line) -> float:
        return self._read(line).after or 0

    def movement(self, line: Line) -> float:
        return abs(self._read(line).change or 0)

    def _state_cell(self, line: Line) -> Cell:
        return Cell(self._state_label(line), self.theme.muted)

    def _change_cell(self, line: Line) -> Cell:
        change = self._read(line).change
        return Cell() if change is None else points_cell(change)

    def _node(self, line: Line) -> Node:
        return self.network.node(line.variable)

    def _distribution(self, line: Line) -> Table | None:
        return self.posteriors.get(line.variable, PENDING).distribution

    def _read(self, line: Line) -> Reading:
        """A fault's likeliest faulty state; else the state that rose most, or the likeliest."""
        node, distribution, state = self._node(line), self._distribution(line), line.state
        if distribution is None or not node.has_states:
            return Reading(state)
        # Plain lists are much quicker than small arrays, when thousands of lines are sorted.
        now = distribution.tolist()
        before = self.earlier[node.name].tolist() if node.name in self.earlier else None
        if state is None:
            rises = list(map(operator.sub, now, before or now))
            faulty = list(map(node.state_index, node.annotation.faulty_states))
            scores = now if faulty or max(rises) < ROUNDING_ERROR else rises
            state = max(faulty or range(len(now)), key=scores.__getitem__)
        return Reading(state, before[state] if before else None, now[state])

    def _state_label(self, line: Line) -> str:
        node, state = self._node(line), self._read(line).state
        if not node.has_states:
            return "expected utility"
        return "" if state is None else node.state_labels[state]

    def _alphabetical(self, line: Line) -> str:
        return self._node(line).label.casefold()

    def _name(self, line: Line) -> Cell:
        node, now = self._node(line), self._distribution(line)
        tip = [node.label]
        if now is not None and node.has_states and len(now) <= STATES_IN_TIP:
            tip += map("{}: {}".format, node.state_labels, format_chances(now))
        return Cell(node.label, tip="\n".join(tip))

    def _number(self, line: Line) -> Cell:
        answer = self.posteriors.get(line.variable, PENDING)
        if not self._node(line).has_states and answer.utilities is not None:
            return Cell(format_number(answer.utilities[0]), value=float(answer.utilities[0]))
        state, _, after = self._read(line)
        if state is None or after is None or answer.distribution is None:
            return chance_cell(None)
        return replace(chance_cell(after), text=format_state(answer.distribution, state))

    def _bars(self, line: Line) -> Sequence[Bar]:
        colour = self.theme.observed if line.variable in self.evidence else self.theme.accent
        return [Bar(0, self._read(line).after or 0, colour)]
