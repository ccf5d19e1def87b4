"""A conditional probability table that is edited like a spreadsheet."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QItemSelectionModel, QLocale, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence

from bnexplorer.formats.sheets import Entry, Sheet
from bnexplorer.gui.features.editing.edits import InlineField, apply
from bnexplorer.gui.sharing import passing_menu
from bnexplorer.gui.shell import Shell
from bnexplorer.gui.theme import mix
from bnexplorer.gui.widgets import Cell, Grid
from bnexplorer.model.display import format_probability
from bnexplorer.workspace import pasting, tables
from bnexplorer.workspace.commands import Edit
from bnexplorer.workspace.state import State

Key = Qt.Key
Keys = QKeySequence.StandardKey

_DIGITS = 6
_LONGEST_HEADER = 16


class TableGrid(Grid):
    """A column for each parent, then one for each state, then the row's sum."""

    def __init__(self, shell: Shell) -> None:
        super().__init__("Table")
        self._shell = shell
        self._variable = ""
        self._shape: object = None
        self._labels = self._states = 0
        self._last_typed: tuple[str, int, int] | None = None
        self.field = InlineField(shell, self, "Probability")
        self.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.setSelectionMode(Grid.SelectionMode.ContiguousSelection)
        self.setShowGrid(True)
        self.doubleClicked.connect(lambda _: self._type())
        self.field.left_by.connect(self._move_on)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.valueChanged.connect(lambda _: self.field.finish())

    def show_table(self, variable: str) -> None:
        """Of a variable of the current state, or nothing for ""."""
        state, theme = self._shell.state, self._shell.theme
        self._variable = variable
        if not variable:
            self._shape = None
            self.fill((), 0, lambda *_: Cell())
            return
        node, drafts = state.network.node(variable), state.drafts.get(variable, {})
        given = [state.network.states(parent) for parent in node.parents]
        strides = [math.prod(map(len, given[at + 1 :])) for at in range(len(given))]
        labels, states = self._labels, self._states = len(given), len(node.states)
        faulty = mix(theme.surface, theme.danger, 0.14)

        def labels_of(row: int) -> list[str]:
            return [
                names[row // step % len(names)] for names, step in zip(given, strides, strict=True)
            ]

        def cell(row: int, column: int) -> Cell:
            if column < labels:
                return Cell(labels_of(row)[column], theme.muted, theme.window)
            entries = tables.typed_row(state, variable, row)
            if column == labels + states:
                total = f"{sum(entries):.{_DIGITS + 1}g}"
                if row in drafts:
                    return Cell(
                        f"⚠ {total}", theme.danger, faulty, True, "Not in use until it is 1"
                    )
                return Cell(total, theme.muted, theme.window)
            entry = entries[column - labels]
            text, tip = format_probability(entry, _DIGITS), repr(entry)
            if row in drafts:
                tip += f"\nThe posteriors use {node.table[row, column - labels]:g}"
            return Cell(text, background=faulty if row in drafts else "", tip=tip)

        def sheet() -> Sheet:
            rows = range(len(node.table))
            lines: list[list[Entry]] = [
                [*labels_of(row), *tables.typed_row(state, variable, row)] for row in rows
            ]
            return Sheet((*node.parents, *node.states), lines, labels)

        self.sheet = sheet
        self.fill((*node.parents, *node.states, "Sum"), len(node.table), cell, labels)
        if (shape := (variable, node.parents, given, node.states)) != self._shape:
            self._shape = shape
            pairs = zip(node.parents, given, strict=True)
            widest = [max(parent, *names, key=len) for parent, names in pairs]
            widest += [max(name, "0.0000000", key=len) for name in (*node.states, "")]
            self.set_widths(*(text[:_LONGEST_HEADER] + "0" for text in widest))
            self._put_cursor(0, 0)

    def go_to(self, row: int, column: int) -> None:
        self._put_cursor(row, column)
        self.setFocus()

    def copy(self) -> None:
        """The selected numbers; with everything selected, the headers as well."""
        rows, columns = self._selected()
        if (len(rows), len(columns)) == (self.model().rowCount(), self.model().columnCount()):
            self.copy_table()
        elif states := [c - self._labels for c in columns if 0 <= c - self._labels < self._states]:
            typed = (tables.typed_row(self._shell.state, self._variable, row) for row in rows)
            lines = ("\t".join(_local(entries[s]) for s in states) for entries in typed)
            QGuiApplication.clipboard().setText("\n".join(lines) + "\n")

    def copy_table(self) -> None:
        sheet = self.sheet()
        rows = [[_local(e) if isinstance(e, float) else e for e in row] for row in sheet.rows]
        QGuiApplication.clipboard().setText(Sheet(sheet.headers, rows).csv("\t"))

    def paste(self) -> None:
        rows, columns = self._selected()
        column = min(max(columns.start - self._labels, 0), self._states - 1)
        text = QGuiApplication.clipboard().text()
        apply(self._shell, pasting.paste, self._variable, text, rows, column)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and (act := self._meaning(event)):
            if event.type() is QEvent.Type.KeyPress:
                act()
            event.accept()  # Also ahead of the window's shortcuts, and of Tab moving the focus.
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._variable:
            menu = passing_menu(self)
            menu.addAction("&Copy", Keys.Copy, self.copy)
            menu.addAction("&Paste", Keys.Paste, self.paste)
            self.offer_export(menu)
            menu.popup(event.globalPos())

    def _meaning(self, event: QKeyEvent) -> Callable[[], None] | None:
        key, text = event.key(), event.text()
        if not self._variable:
            return None
        if event.matches(Keys.Copy):
            return self.copy
        if event.matches(Keys.Paste):
            return self.paste
        if event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            return None
        if key in (Key.Key_Return, Key.Key_Enter, Key.Key_F2):
            return self._type
        if key in (Key.Key_Tab, Key.Key_Backtab) and self._neighbour(key):
            return partial(self._move_on, key)
        return partial(self._type, text) if text and text in "0123456789.," else None

    def _cursor(self) -> tuple[int, int]:
        """The row, and the number of the nearest state."""
        index = self.currentIndex()
        return max(index.row(), 0), min(max(index.column() - self._labels, 0), self._states - 1)

    def _selected(self) -> tuple[range, range]:
        """Its rows and columns, from its corners: listing a large selection's cells is slow."""
        selection = self.selectionModel().selection()
        if not (parts := [selection.at(at) for at in range(selection.count())]):
            row, column = self._cursor()
            return range(row, row + 1), range(self._labels + column, self._labels + column + 1)
        return (
            range(min(part.top() for part in parts), max(part.bottom() for part in parts) + 1),
            range(min(part.left() for part in parts), max(part.right() for part in parts) + 1),
        )

    def _put_cursor(self, row: int, column: int) -> None:
        index = self.model().index(row, self._labels + column)
        self.selectionModel().setCurrentIndex(
            index, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self.scrollTo(index)

    def _neighbour(self, key: int) -> tuple[int, int] | None:
        """Tab goes through the entries in reading order, and Enter goes down."""
        steps: dict[int, int] = {Key.Key_Tab: 1, Key.Key_Backtab: -1, Key.Key_Up: -self._states}
        row, column = self._cursor()
        row, column = divmod(
            row * self._states + column + steps.get(key, self._states), self._states
        )
        return (row, column) if 0 <= row < self.model().rowCount() else None

    def _move_on(self, key: int) -> None:
        if neighbour := self._neighbour(key):
            self._put_cursor(*neighbour)

    def _type(self, start: str = "") -> None:
        variable, (row, column) = self._variable, self._cursor()
        self._put_cursor(row, column)

        def enter(state: State, text: str) -> Edit:
            # The other entry follows, unless the user has just typed that one too.
            complete = self._last_typed != (variable, row, 1 - column)
            entry = pasting.parse_entry(text)
            self._last_typed = variable, row, column
            return tables.set_entry(state, variable, row, column, entry, complete)

        rect = self.visualRect(self.currentIndex()).translated(self.viewport().pos())
        shown = _local(tables.typed_row(self._shell.state, variable, row)[column])
        self.field.open(rect, shown, lambda text: apply(self._shell, enter, text))
        if start:
            self.field.insert(start)


def _local(entry: float) -> str:
    """In full, with the decimal mark that the user's spreadsheet expects."""
    return (
        repr(entry).removesuffix(".0").replace(".", "," if QLocale().decimalPoint() == "," else ".")
    )
