"""The timeline's table: a row for each temporal variable, and a column for each slice."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.theme import Theme, mix
from bnexplorer.gui.widgets.grid import Cell, Grid, Index
from bnexplorer.model import Intervened, Node, Observed
from bnexplorer.model.display import format_chance, format_chances, format_number
from bnexplorer.model.evidence import describe_finding
from bnexplorer.model.unrolling import in_slice
from bnexplorer.temporal.timeline import Estimate, Timeline, timeline_nodes
from bnexplorer.workspace.state import State


class TimelineGrid(Grid):
    variable_chosen = Signal(str)
    slice_chosen = Signal(int)

    def __init__(self, shell: Shell) -> None:
        super().__init__("Timeline")
        self._shell = shell
        self._nodes: Sequence[Node] = ()
        self.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.chosen.connect(self._on_chosen)
        self.names = Grid("Temporal variables")
        """The first column, which stays in view beside this grid as it scrolls."""
        self.names.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.names.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.names.chosen.connect(lambda row, _: self.variable_chosen.emit(self._nodes[row].name))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollMode(Grid.ScrollMode.ScrollPerItem)
        self.setItemDelegate(_WholeCells(self))
        for a, b in ((self, self.names), (self.names, self)):
            a.verticalScrollBar().valueChanged.connect(b.verticalScrollBar().setValue)
        self.horizontalHeader().sectionClicked.connect(lambda c: self.slice_chosen.emit(c - 1))

    def show_timeline(self, timeline: Timeline | None) -> None:
        state = self._shell.state
        nodes = timeline_nodes(state.model) if state.template else []
        self._nodes, same_nodes = nodes, nodes == self._nodes
        headers = ("Slice", *map(str, range(state.model.slices)))
        cell = partial(_cell, nodes, state, timeline, self._shell.theme)
        self.fill(headers, len(nodes), cell, text_columns=len(headers))
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        labels = (label for node in nodes for label in node.state_labels)
        longest = max(labels, key=len, default="")
        # The longest number is the one nearest to certainty. Columns never shrink under a click.
        tables = timeline.distributions.values() if timeline else ()
        rests = (np.sort(rows)[:, :-1].sum(axis=1) for rows in tables)
        rest = min((each.min(where=each > 0, initial=0.5) for each in rests), default=0.5)
        number = max(format_chance(0.555), format_chance(1 - rest, rest), key=len)
        samples = [f"{longest[:16]}: {number}"] + ["mean -0.000000" for n in nodes if n.quantity]
        width = max(map(self.width_for, samples))
        header.setDefaultSectionSize(max(width, header.defaultSectionSize() * same_nodes))
        self.setColumnHidden(0, True)  # It is kept for copying and saving.
        self.names.fill(headers[:1], len(nodes), cell)
        self.names.set_widths(None)
        self.names.setFixedWidth(
            min(max([self.width_for(f"{n.label}  ") for n in nodes] or [0]), 180)
        )

    def show_slice(self, time: int) -> None:
        self.scrollTo(self.model().index(max(self.rowAt(0), 0), time + 1))

    def _on_chosen(self, row: int, column: int) -> None:
        shell, variable = self._shell, self._nodes[row].name
        self.slice_chosen.emit(column - 1)
        corner = self.visualRect(self.model().index(row, column)).bottomLeft()
        at = self.viewport().mapToGlobal(corner)
        menu = shell.open_state_menu(in_slice(variable, column - 1), shell.display, at)
        menu.aboutToHide.connect(self.clearSelection)  # Or it would hide a finding's colour.


class _WholeCells(QStyledItemDelegate):
    """Text that the edge of the view would cut shows as dots, so that no number is misread."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid
        grid.horizontalScrollBar().valueChanged.connect(lambda _: grid.viewport().update())

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        end = option.rect.left() + option.fontMetrics.horizontalAdvance(f" {option.text} ")
        if end > self._grid.viewport().width():
            option.text = "…"


def _cell(
    nodes: Sequence[Node],
    state: State,
    timeline: Timeline | None,
    theme: Theme,
    row: int,
    column: int,
) -> Cell:
    node, time = nodes[row], column - 1
    if not column:
        return Cell(node.label, bold=True, tip=f"Plot {node.label}")
    if finding := state.evidence.get(in_slice(node.name, time)):
        described = describe_finding(state.model, node.name, finding)
        if isinstance(finding, Observed):
            text = node.state_label(finding.state)
        elif isinstance(finding, Intervened):
            text = f"do({node.state_label(finding.state)})"
        else:
            text = described.removeprefix(node.label).strip()
        return Cell(
            text, background=mix(theme.surface, theme.observed, 0.25), bold=True, tip=described
        )
    rows = timeline.distributions.get(node.name, ()) if timeline else ()
    if timeline is None or time >= len(rows):
        return Cell(tip="Click to observe")
    chances = rows[time]
    likeliest = int(chances.argmax())
    if timeline.estimate is Estimate.SEQUENCE:
        return Cell(node.state_labels[likeliest], background=theme.accent_soft)
    lines = [f"{s}: {p}" for s, p in zip(node.state_labels, format_chances(chances), strict=True)]
    text, tip = lines[likeliest], "\n".join(lines)
    forecast = timeline.last_observed is None or time > timeline.last_observed
    if quantity := node.quantity:
        text = f"mean {format_number(quantity.mean(chances))}"
    return Cell(text, theme.muted if forecast else "", tip=tip)
