"""The menu entries that take a table or a picture out of the window."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QMessageBox, QWidget

from bnexplorer.formats.sheets import NOTATIONS, Notation, Sheet
from bnexplorer.model import BNExplorerError

TABLE_KINDS = {notation.name: notation.suffix for notation in NOTATIONS}


def ask_for_file(
    parent: QWidget, title: str, kinds: Mapping[str, str], stem: str, folder: str = ""
) -> Path | None:
    """Ask for a file of one of the `kinds`, which map a name to an extension such as ".png"."""
    filters = {f"{name} (*{extension})": extension for name, extension in kinds.items()}
    dialog = QFileDialog(parent, title, folder)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    # The dialog adds the extension itself, so that it asks before replacing the right file.
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(f"{stem}{next(iter(kinds.values()))}")
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def ask_for_file_of(widget: QWidget, title: str, kinds: Mapping[str, str]) -> Path | None:
    """Suggests the widget's name."""
    stem = "-".join(re.findall(r"\w+", widget.accessibleName().lower())) or "untitled"
    return ask_for_file(widget.window(), title, kinds, stem)


def ask_for_dpi(widget: QWidget, usual: int) -> int | None:
    question = "Resolution, in dots per inch:"
    dpi, chosen = QInputDialog.getInt(
        widget.window(), "Save Picture", question, usual, 48, 1200, 50
    )
    return dpi if chosen else None


def save_from(
    widget: QWidget, title: str, kinds: Mapping[str, str], write: Callable[[Path], object]
) -> None:
    """Ask for a file named after the widget, and write it or say why not."""
    if path := ask_for_file_of(widget, title, kinds):
        try:
            write(path)
        except BNExplorerError as error:
            box = QMessageBox(QMessageBox.Icon.Warning, title, str(error), parent=widget.window())
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.exec()
            box.deleteLater()


def offer_table(menu: QMenu, widget: QWidget, sheet: Callable[[], Sheet]) -> None:
    add_table_entries(
        menu,
        lambda notation: QGuiApplication.clipboard().setText(notation.write(sheet())),
        lambda: save_from(widget, "Save Table", TABLE_KINDS, sheet().save),
    )


def add_table_entries(
    menu: QMenu, copy: Callable[[Notation], object], save: Callable[[], object]
) -> None:
    menu.addSeparator()
    copies = menu.addMenu("Copy Table As")
    for notation in NOTATIONS:
        copies.addAction(notation.name, partial(copy, notation))
    menu.addAction("Save Table…", save)


def passing_menu(parent: QWidget) -> QMenu:
    """A context menu that goes when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu
