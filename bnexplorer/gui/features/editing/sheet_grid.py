"""A grid that is typed into like a spreadsheet: its cursor, its keys and its field."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QItemSelectionModel, QLocale, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from bnexplorer.gui.features.editing.edits import NodePart, begins_number
from bnexplorer.gui.features.editing.fields import InlineField
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import passing_menu
from bnexplorer.gui.widgets.cpt_grid import CptGrid
from bnexplorer.gui.widgets.deferred import after_paint
from bnexplorer.gui.widgets.grid import Grid

Key = Qt.Key
Keys = QKeySequence.StandardKey

_ENTER = (Key.Key_Return, Key.Key_Enter)


class SheetGrid(CptGrid):
    """Columns of labels, then columns of entries. Columns are counted from the first entry."""

    def __init__(self, shell: Shell, name: str) -> None:
        super().__init__(name)
        self.shell = shell
        self.part: NodePart | None = None
        self.label_columns = self.entry_columns = 0
        self._tabbed_from: int | None = None
        """The column where a run of Tabs began, to which Enter returns."""
        self.field = InlineField(shell, self, "Entry")
        self.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.setSelectionMode(Grid.SelectionMode.ContiguousSelection)
        self.setShowGrid(True)
        for header in (self.horizontalHeader(), self.parents.horizontalHeader()):
            # Or it would ask the model about every cell of a selected column, only to paint.
            header.setSelectionModel(QItemSelectionModel(self.model(), header))
        self.doubleClicked.connect(lambda _: self.begin_typing())
        self.selectionModel().currentChanged.connect(self._end_tabbing)
        self.field.left_by.connect(self._move_on)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.valueChanged.connect(lambda _: self.field.finish())

    def entry_text(self, row: int, column: int) -> str:
        """The entry in full, to be typed over."""
        raise NotImplementedError

    def enter(self, rows: range, row: int, column: int, text: str) -> bool:
        """Take what was typed into a cell while `rows` were selected. False if it is refused."""
        raise NotImplementedError

    def copy(self) -> None:
        raise NotImplementedError

    def paste(self) -> None:
        raise NotImplementedError

    def begins_entry(self, typed: str) -> bool:
        return begins_number(typed)

    def add_to_menu(self, menu: QMenu) -> None:
        """Add entries to the context menu."""

    def go_to(self, row: int, column: int) -> None:
        self.put_cursor(row, column)
        self.setFocus()
        # A panel that has just opened does not have its size yet.
        after_paint(self, lambda: self.scrollTo(self.currentIndex()))

    def begin_typing(self, start: str = "") -> None:
        (rows, _), (row, column), tabbed_from = (
            self.selected(),
            self.cursor_cell(),
            self._tabbed_from,
        )
        self.put_cursor(row, column)
        self._tabbed_from = tabbed_from
        rect = self.visualRect(self.currentIndex()).translated(self.viewport().pos())
        shape = self.model().rowCount(), self.entry_columns

        def enter(text: str) -> bool:
            # New intervals may have arrived, and made this another cell.
            moved = shape != (self.model().rowCount(), self.entry_columns)
            if moved:
                self.shell.refuse(f"The table changed, so {text} was not entered.")
            return moved or self.enter(rows, row, column, text)

        self.field.open(rect, self.entry_text(row, column), enter)
        if start:
            self.field.insert(start)

    def cursor_cell(self) -> tuple[int, int]:
        """The row, and the nearest column of entries."""
        index = self.currentIndex()
        return max(index.row(), 0), self.entry_at(index.column())

    def entry_at(self, column: int) -> int:
        return min(max(column - self.label_columns, 0), self.entry_columns - 1)

    def selected(self) -> tuple[range, range]:
        """Its rows and all its columns, from its corners: listing many cells is slow."""
        selection = self.selectionModel().selection()
        if not (parts := [selection.at(at) for at in range(selection.count())]):
            row, column = self.cursor_cell()
            column += self.label_columns
            return range(row, row + 1), range(column, column + 1)
        return (
            range(min(part.top() for part in parts), max(part.bottom() for part in parts) + 1),
            range(min(part.left() for part in parts), max(part.right() for part in parts) + 1),
        )

    def put_cursor(self, row: int, column: int) -> None:
        index = self.model().index(row, self.label_columns + column)
        flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(index, flag)
        self._tabbed_from = None
        self.scrollTo(index)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and (act := self._meaning(event)):
            if event.type() is QEvent.Type.KeyPress:
                act()
            event.accept()  # Also ahead of the window's shortcuts, and of Tab moving the focus.
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.part:
            menu = passing_menu(self)
            menu.addAction("&Copy", Keys.Copy, self.copy)
            menu.addAction("&Paste", Keys.Paste, self.paste)
            self.add_to_menu(menu)
            self.offer_export(menu)
            menu.popup(event.globalPos())

    def _meaning(self, event: QKeyEvent) -> Callable[[], None] | None:
        key, text = event.key(), event.text()
        if not (self.part and self.model().rowCount()):
            return None
        if event.matches(Keys.Copy):
            return self.copy
        if event.matches(Keys.Paste):
            return self.paste
        if event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            return None
        if key == Key.Key_Escape:
            return self.shell.canvas.panes[self.shell.canvas.view].setFocus
        if key in _ENTER and self._tabbed_from is not None:
            return partial(self._move_on, key)
        if key in (*_ENTER, Key.Key_F2):
            return self.begin_typing
        if key in (Key.Key_Tab, Key.Key_Backtab) and self._neighbour(key):
            return partial(self._move_on, key)
        return partial(self.begin_typing, text) if self.begins_entry(text) else None

    def _neighbour(self, key: int) -> tuple[int, int] | None:
        """Tab goes through the entries in reading order. Enter goes down, to where Tabs began."""
        width, (row, column) = self.entry_columns, self.cursor_cell()
        if key in _ENTER and self._tabbed_from is not None:
            column = self._tabbed_from
        steps: dict[int, int] = {Key.Key_Tab: 1, Key.Key_Backtab: -1, Key.Key_Up: -width}
        row, column = divmod(row * width + column + steps.get(key, width), width)
        return (row, column) if 0 <= row < self.model().rowCount() else None

    def _move_on(self, key: int) -> None:
        (row, column), start = self.cursor_cell(), self._tabbed_from
        neighbour = self._neighbour(key)
        self.put_cursor(*neighbour or (row, column))
        if key in (Key.Key_Tab, Key.Key_Backtab) and neighbour and neighbour[0] == row:
            self._tabbed_from = min(column, neighbour[1]) if start is None else start

    def _end_tabbing(self, *_: object) -> None:
        self._tabbed_from = None


def decimal_mark() -> str:
    """The one that the user's spreadsheet expects."""
    return "," if QLocale().decimalPoint() == "," else "."
