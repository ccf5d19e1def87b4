"""Small pieces that the tabs of Data mode share."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from textwrap import shorten

from PySide6.QtWidgets import QComboBox, QLabel

from bnexplorer.formats.sheets import Sheet
from bnexplorer.gui.widgets.basic import tooltip
from bnexplorer.gui.widgets.grid import Cell, Grid

_LONGEST_NOTE = 230


def choice(name: str, options: Iterable[tuple[str, object]] = ()) -> QComboBox:
    """A list of texts, each with its value, that a long text does not widen."""
    box = QComboBox(minimumContentsLength=8, maxVisibleItems=20)
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    offer(box, options)
    return box


def offer(box: QComboBox, options: Iterable[tuple[str, object]], wanted: object = None) -> None:
    """Replace the options. The wanted value, or else the chosen one, stays chosen if it can."""
    wanted = box.currentData() if wanted is None else wanted
    box.clear()
    for text, value in options:
        box.addItem(text, value)
    box.setCurrentIndex(max(0, box.findData(wanted)))


def say(note: QLabel, sentences: Sequence[str]) -> None:
    """As much as fits a few lines, and all of it in the tooltip. An empty note is hidden."""
    text = " ".join(sentences)
    note.setText(shorten(text, _LONGEST_NOTE, placeholder="…"))
    note.setToolTip(tooltip("\n".join(sentences[:30])))
    note.setVisible(bool(text))


def show_sheet(
    grid: Grid, sheet: Sheet, style: Callable[[int, int, str], Cell] = lambda *at: Cell(at[2])
) -> None:
    texts = sheet.texts()
    grid.fill(
        sheet.headers,
        len(texts),
        lambda row, column: style(row, column, texts[row][column]),
        sheet.text_columns,
        partial(Sheet, sheet.headers, sheet.rows, sheet.text_columns),
    )
