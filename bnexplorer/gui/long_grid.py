"""A table that may be too long to copy or save on the window's thread."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from bnexplorer.formats.sheets import Sheet
from bnexplorer.gui.sharing import TABLE_KINDS, add_table_entries, ask_for_file_of
from bnexplorer.gui.shell import Shell
from bnexplorer.gui.widgets import Grid
from bnexplorer.gui.writing import copy_when_ready, write_in_turn
from bnexplorer.model.progress import checkpoint

LONG = 4_000
"""Cells. A worker copies, saves or edits more than this at once."""


class LongGrid(Grid):
    """Comes last among a grid's bases."""

    shell: Shell

    def portable_sheet(self) -> Callable[[], Sheet]:
        """A picklable function that gives the `sheet` as it is now."""
        return self.sheet

    def offer_export(self, menu: QMenu) -> None:
        if self._is_long():
            add_table_entries(menu, lambda notation: self._copy_as(notation.write), self._save_as)
        else:
            super().offer_export(menu)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self._is_long():
            self._copy_as(partial(Sheet.csv, delimiter="\t"))
        else:
            super().keyPressEvent(event)

    def _is_long(self) -> bool:
        return self.model().rowCount() * self.model().columnCount() > LONG

    def _copy_as(self, write: Callable[[Sheet], str]) -> None:
        copy_when_ready(self.shell, "table", partial(_written, self.portable_sheet(), write))

    def _save_as(self) -> None:
        if path := ask_for_file_of(self, "Save Table", TABLE_KINDS):
            work = partial(_save, self.portable_sheet(), path)
            write_in_turn(self.shell, "Saving the table", path, work)


def _written(sheet: Callable[[], Sheet], write: Callable[[Sheet], str]) -> str:
    return write(sheet())


def _save(sheet: Callable[[], Sheet], path: Path) -> None:
    table = sheet()
    checkpoint()
    table.save(path)
