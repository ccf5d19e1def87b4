"""The rows that show a target: a heading, and then its states against their priors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.theme import mix
from bnexplorer.gui.widgets.grid import Cell, Index
from bnexplorer.model import Node, Table
from bnexplorer.model.answer import PENDING, Answer
from bnexplorer.model.display import (
    format_bytes,
    format_chances,
    format_number,
    format_probability,
)

HEADERS = ("", "Prior", "Posterior")
PIN_COLUMN = 2


class Order(Enum):
    LISTED = "As listed"
    PROBABILITY = "By probability"
    CHANGE = "By change"


@dataclass(frozen=True)
class TargetRow:
    variable: str
    cells: tuple[Cell, Cell, Cell]
    is_heading: bool = False
    state: str | None = None
    """The state whose probabilities it shows. A row of means or of utilities has none."""
    prior: float | None = None
    posterior: float | None = None

    @property
    def has_numbers(self) -> bool:
        return bool(self.cells[1].text)


class Target:
    """A target with its answers."""

    def __init__(self, shell: Shell, node: Node) -> None:
        self._shell, self.node = shell, node
        self.prior = shell.answers.priors.get(node.name, PENDING)
        self.posterior = shell.answers.posteriors.get(node.name, PENDING)

    def rank(self, order: Order) -> float:
        """Higher comes first. A target's probability is that of its faulty, or first, states."""
        node, scores = self.node, self._scores(order)
        if order is Order.CHANGE:
            return float(scores.sum())
        states = node.annotation.faulty_states or node.states[:1]
        return float(scores[list(map(node.state_index, states))].sum())

    def rows(self, order: Order) -> Iterator[TargetRow]:
        node = self.node
        yield self._heading()
        if not node.has_states:
            before, after = (_utilities(answer, 1)[0] for answer in self._answers)
            yield self._row(Cell("expected utility"), before, after)
        elif self.posterior.utilities is not None:
            yield from self._option_rows(self.posterior.utilities)
        else:
            if quantity := node.quantity:
                before, after = (
                    None if a.distribution is None else quantity.mean(a.distribution)
                    for a in self._answers
                )
                yield self._row(
                    Cell(f"mean, {quantity.unit}" if quantity.unit else "mean"), before, after
                )
            yield from self._state_rows(Order.LISTED if node.domain.ordered else order)

    @property
    def _answers(self) -> tuple[Answer, Answer]:
        return self.prior, self.posterior

    def _scores(self, order: Order) -> Table:
        before, after = self.prior.distribution, self.posterior.distribution
        if order is Order.PROBABILITY and after is not None:
            return after
        if order is Order.CHANGE and before is not None and after is not None:
            return np.abs(after - before).round(14)
        return np.zeros(len(self.node.states))

    def _heading(self) -> TargetRow:
        theme, name, title = self._shell.theme, self.node.name, self.node.label
        if refusal := self.posterior.refusal:
            title += f": too costly, at {format_bytes(refusal.needed)}"
        pin = (
            Cell("pinned", theme.accent, tip="Click to unpin")
            if name in self._shell.state.pinned
            else Cell("pin", theme.muted, tip="Keep this target while you ask about others")
        )
        return TargetRow(name, (Cell(title, bold=True), Cell(), pin), is_heading=True)

    def _state_rows(self, order: Order) -> Iterator[TargetRow]:
        node = self.node
        before = self._chances(self.prior, self._shell.theme.muted)
        after = self._chances(self.posterior, "")
        for at in np.argsort(-self._scores(order), kind="stable").tolist():
            cells = Cell(node.state_labels[at], value=node.states[at]), before[at], after[at]
            prior, posterior = (answer.probability(at) for answer in self._answers)
            yield TargetRow(node.name, cells, False, node.states[at], prior, posterior)

    def _option_rows(self, utilities: Table) -> Iterator[TargetRow]:
        node, muted = self.node, self._shell.theme.muted
        yield TargetRow(node.name, (Cell("expected utility of each option", muted), Cell(), Cell()))
        before = _utilities(self.prior, len(utilities))
        fixed = node.name in self._shell.state.evidence.observed
        best = max((utility for utility in utilities if not math.isnan(utility)), default=None)
        for label, prior, utility in zip(node.state_labels, before, utilities, strict=True):
            is_best = bool(utility == best) and not fixed
            text = f"{label} (best)" if is_best else label
            name = Cell(text, bold=is_best, value=f"expected utility of {label}")
            yield self._row(name, prior, float(utility))

    def _row(self, name: Cell, before: float | None, after: float | None) -> TargetRow:
        prior = self._number(before, self.prior, self._shell.theme.muted)
        posterior = replace(self._number(after, self.posterior, ""), bold=name.bold)
        return TargetRow(self.node.name, (name, prior, posterior))

    def _number(self, number: float | None, answer: Answer, colour: str) -> Cell:
        if number is None or math.isnan(number):
            return self._missing(answer)
        return Cell(format_number(number), colour, value=number)

    def _chances(self, answer: Answer, colour: str) -> list[Cell]:
        if (distribution := answer.distribution) is None:
            return [self._missing(answer)] * len(self.node.states)
        texts = zip(format_chances(distribution), distribution.tolist(), strict=True)
        return [
            Cell(text, colour, tip=format_probability(share, 6), value=share)
            for text, share in texts
        ]

    def _missing(self, answer: Answer) -> Cell:
        coming = not answer.refusal and self._shell.answers.pending
        return Cell("…" if coming else "–", self._shell.theme.muted, value="")


def _utilities(answer: Answer, count: int) -> list[float | None]:
    return [None] * count if answer.utilities is None else list(answer.utilities.tolist())


class StateBars(QStyledItemDelegate):
    """Under a state's name, its posterior as a bar with a tick at its prior."""

    def __init__(self, shell: Shell, parent: QWidget) -> None:
        super().__init__(parent)
        self._shell = shell
        self.rows: list[TargetRow] = []

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme = self.rows[index.row()], self._shell.theme
        if row.state is None:
            super().paint(painter, option, index)
            return
        track = QRectF(option.rect).adjusted(4, option.rect.height() - 8, -4, -3)
        above = QStyleOptionViewItem(option)
        above.rect = option.rect.adjusted(0, 0, 0, -7)
        super().paint(painter, above, index)
        colour = theme.observed if row.variable in self._shell.state.evidence else theme.accent
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for share, fill in ((1, mix(theme.surface, theme.text, 0.09)), (row.posterior, colour)):
            if share:
                painter.setBrush(QColor(fill))
                width = max(1, share * track.width())
                painter.drawRoundedRect(QRectF(track.x(), track.y(), width, track.height()), 2, 2)
        if row.prior is not None:
            left = track.left() + row.prior * (track.width() - 1.5)
            painter.fillRect(QRectF(left, track.top() - 1, 1.5, 8), QColor(theme.text))
        painter.restore()
