"""Saying what one column is: its variable, the state for each of its texts, or its intervals."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QWidget

from bnexplorer.data.notation import parse_number
from bnexplorer.data.preview import MOST_INTERVALS, ColumnPreview
from bnexplorer.gui.features.data.histogram import HistogramPlot
from bnexplorer.gui.features.data.parts import choice, offer, say
from bnexplorer.gui.features.data.session import DataSession
from bnexplorer.gui.widgets.basic import (
    button,
    column,
    label,
    menu_text,
    passing_menu,
    row,
    spin_box,
)
from bnexplorer.gui.widgets.grid import Cell, Grid
from bnexplorer.model import Intervals, InvalidFinding
from bnexplorer.model.data_source import ColumnUse
from bnexplorer.model.names import folded

_NEW, _COUNTS, _IGNORED = "\0new", "\0counts", "\0ignored"
"""Choices that no variable's name can clash with."""


class ColumnEditor(QWidget):
    def __init__(self, session: DataSession) -> None:
        super().__init__()
        self._session = session
        self._column: ColumnPreview | None = None
        self._title, self._remark = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.read_as = choice("Read as")
        self.values = Grid("Values")
        self.histogram = HistogramPlot(self._set_cuts)
        self.count = spin_box(2, MOST_INTERVALS, 5)
        self.count.setSuffix(" intervals")
        self.equal_widths = button("Equal Widths", partial(self._cut_evenly, by_count=False))
        self.equal_counts = button("Equal Counts", partial(self._cut_evenly, by_count=True))
        self.cuts = QLineEdit(placeholderText="18; 40; 65")
        self.cuts.setAccessibleName("Edges")
        self._cutting = QWidget()
        tools = row(self.count, self.equal_widths, self.equal_counts, None)
        self._cutting.setLayout(column(tools, row(label("Edges"), self.cuts)))

        chooser = row(label("Read as"))
        chooser.addWidget(self.read_as, 1)
        layout = column(self._title, chooser, self._remark, self._cutting)
        layout.addWidget(self.histogram, 2)
        layout.addWidget(self.values, 1)
        self.setLayout(layout)

        self.read_as.activated.connect(lambda _: self._set_use(self.read_as.currentData()))
        self.values.chosen.connect(lambda at, _: self._offer_states(at))
        self.cuts.editingFinished.connect(self._read_cuts)

    def show_column(self, shown: ColumnPreview) -> None:
        self._column, shell, node = shown, self._session.shell, shown.node
        self._title.setText(shown.name or "A column without a title")
        options = [
            ("A new variable", _NEW),
            ("The number of cases in the row", _COUNTS),
            ("Nothing: leave it out", _IGNORED),
            *((n.label, n.name) for n in shell.state.network.nodes if n.has_states),
        ]
        unused = _COUNTS if shown.use is ColumnUse.COUNTS else _IGNORED
        offer(
            self.read_as, options, unused if node is None else _NEW if shown.is_new else node.name
        )

        domain = node.domain if node else None
        cuts = domain.edges[1:-1] if isinstance(domain, Intervals) else ()
        editable = shown.histogram is not None
        self._cutting.setVisible(editable)
        self.cuts.setText("; ".join(f"{cut:.12g}" for cut in cuts))
        if cuts:
            self.count.setValue(len(cuts) + 1)
        self.histogram.setVisible(editable)
        self.histogram.set_theme(shell.theme)
        self.histogram.show_cuts(shown.name, shown.histogram, cuts)
        self.values.setVisible(self.histogram.isHidden() or bool(shown.faulty) or not cuts)
        if editable:
            hint = "Click to add an edge. Drag one to move it, or off the plot to remove it."
        else:
            hint = "Click a text to choose its state." * bool(node and not self.values.isHidden())
        if editable and not shown.is_new:
            hint += " New edges apply when the arcs are next learned."
        say(self._remark, list(filter(None, [shown.remark, hint])))
        self._show_values(shown)

    def _show_values(self, shown: ColumnPreview) -> None:
        theme = self._session.shell.theme

        def cell(at: int, place: int) -> Cell:
            value = shown.values[at]
            if place == 0:
                return Cell(value.text) if value.text else Cell("(blank)", theme.muted)
            if place == 2:
                return Cell(f"{value.rows:,}", value=value.rows)
            if value.fault:
                return Cell("Not understood", theme.danger, bold=True, tip=value.fault)
            missing = "Missing" * bool(shown.node)
            return Cell(value.meaning or missing, theme.accent if value.meaning else theme.muted)

        more = f" ({len(shown.values)} of {shown.distinct:,})" * (
            len(shown.values) < shown.distinct
        )
        self.values.fill([f"Text{more}", "Read as", "Rows"], len(shown.values), cell, 2)
        self.values.set_widths(None, None, "Rows")

    def _set_use(self, chosen: str) -> None:
        assert self._column is not None
        use = {_NEW: ColumnUse.NEW, _COUNTS: ColumnUse.COUNTS, _IGNORED: ColumnUse.IGNORED}.get(
            chosen, ColumnUse.VARIABLE
        )
        variable = "" if chosen.startswith("\0") else chosen
        self._session.set_match(self._column.name, use=use, variable=variable)

    def _offer_states(self, at: int) -> None:
        shown = self._column
        if shown is None or shown.node is None:
            return
        text, menu = shown.values[at].text, passing_menu(self)
        for state, title in zip(shown.node.states, shown.node.state_labels, strict=True):
            menu.addAction(menu_text(title), partial(self._replace, shown.name, text, state))
        menu.addSeparator()
        menu.addAction("Missing", partial(self._replace, shown.name, text, ""))
        menu.addAction("As Written", partial(self._replace, shown.name, text, None))
        place = self.values.visualRect(self.values.model().index(at, 1))
        menu.popup(self.values.viewport().mapToGlobal(QPoint(place.left(), place.bottom())))

    def _replace(self, title: str, text: str, state: str | None) -> None:
        others = [
            pair for pair in self._session.match(title).values if folded(pair[0]) != folded(text)
        ]
        values = others if state is None else [*others, (text, state)]
        self._session.set_match(title, values=tuple(values))

    def _cut_evenly(self, by_count: bool) -> None:
        if self._column and (found := self._column.histogram):
            self._set_cuts(
                (found.equal_counts if by_count else found.equal_widths)[self.count.value()]
            )

    def _read_cuts(self) -> None:
        if not self.cuts.isModified():
            return
        self.cuts.setModified(False)
        texts = self.cuts.text().replace(", ", ";").replace(";", " ").split()
        try:
            numbers = [parse_number(text, "" if "," in text else ".") for text in texts]
            if None in numbers:
                raise InvalidFinding("The edges are numbers with semicolons between, like 18; 40.")
        except InvalidFinding as error:
            self._session.shell.banner.say("refused", str(error), error=True)
        else:
            self._set_cuts(tuple(number for number in numbers if number is not None))

    def _set_cuts(self, cuts: tuple[float, ...]) -> None:
        assert self._column is not None
        self._session.set_match(self._column.name, use=ColumnUse.NEW, cuts=tuple(sorted(set(cuts))))
