"""The choices for a picture, beside a preview of the result."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, QSettings, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QWidget,
)

from bnexplorer.gui.canvas import View
from bnexplorer.gui.export.fonts import font_choices
from bnexplorer.gui.export.saving import GRAPH_KINDS, Preview, preview_picture
from bnexplorer.gui.export.subject import FigureRequest
from bnexplorer.gui.shell.dialogs import ask_where_to_save
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.theme import DARK, LIGHT, mix
from bnexplorer.gui.widgets.basic import column, label, row
from bnexplorer.model import BNExplorerError
from bnexplorer.reports.style import Colours, Style, Width
from bnexplorer.workers.worker import Activity

_SHOWN, _WHOLE, _VISIBLE = "The part in this tab", "Whole graph", "What is visible"
_SELECTION, _RELEVANT = "Selection", "Relevant to the targets"
_WIDTHS = {
    "Natural": Width.NATURAL,
    "Column, 85 mm": Width.COLUMN,
    "Page, 170 mm": Width.PAGE,
    "Slide, 16:9": Width.SLIDE,
}
_COLOURS = {colours.title(): colours for colours in Colours}
_RESOLUTIONS = {"Automatic": None} | {f"{dpi} dpi": dpi for dpi in (96, 150, 300, 600, 1200)}
_MENUS: dict[str, Mapping[str, object]] = {
    "width": _WIDTHS,
    "colours": _COLOURS,
    "dpi": _RESOLUTIONS,
}
_SWITCHES = {
    "probabilities": "States and &probabilities",
    "short_labels": "Short labels, with a &key",
    "legend": "&Legend",
    "caption": "Caption with the &evidence",
    "transparent": "&Transparent background",
}
_PREVIEW_SIDE = 1000


def stored_style(settings: QSettings) -> Style:
    """The style of the last picture."""
    choices: dict[str, Any] = {}
    for name, options in _MENUS.items():
        if (text := str(settings.value(f"picture/{name}"))) in options:
            choices[name] = options[text]
    for name in _SWITCHES:
        choices[name] = settings.value(f"picture/{name}", getattr(Style, name), bool)
    font = str(settings.value("picture/font", ""))
    return Style(**choices, font=font if font and font in font_choices() else "")


def request_for(shell: Shell, view: View, *, whole: bool) -> FigureRequest:
    """Of the `whole` graph, or else of what the view's tab shows."""
    figure = shell.canvas.figure(view, whole=whole)
    return FigureRequest(figure, shell.state.ordering, shell.state.positions)


class _PreviewArea(QWidget):
    """A picture as large as fits, on a backdrop that shows where it is transparent."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.dark = False
        self.current = False
        self.setAccessibleName("Preview")
        self.setMinimumSize(420, 300)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        backdrop = mix(palette.window().color().name(), palette.text().color().name(), 0.08)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(backdrop))
            if not self.image.isNull():
                room = QRectF(self.rect()).adjusted(14, 14, -14, -14)
                place = QRectF()
                fitted = Qt.AspectRatioMode.KeepAspectRatio
                place.setSize(self.image.size().toSizeF().scaled(room.size(), fitted))
                place.moveCenter(room.center())
                pixels = (place.size() * self.devicePixelRatioF()).toSize()
                smooth = Qt.TransformationMode.SmoothTransformation
                painter.setOpacity(1 if self.current else 0.45)
                painter.fillRect(place, self._chequers())
                painter.drawImage(place, self.image.scaled(pixels, fitted, smooth))

    def _chequers(self) -> QBrush:
        theme = DARK if self.dark else LIGHT
        tile = QImage(2, 2, QImage.Format.Format_RGB32)
        tile.fill(QColor(theme.surface))
        for corner in range(2):
            tile.setPixelColor(corner, corner, QColor(theme.hover))
        return QBrush(tile.scaled(16, 16))


class PictureDialog(QDialog):
    """Once accepted, `path` is the file to write, or None for the clipboard."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self.setWindowTitle("Save Picture")
        self.resize(980, 600)
        self.path: Path | None = None
        self.preview: Preview | None = None
        self._shell = shell
        self._worker = shell.computations.worker(Activity("preview", "Drawing the preview"))

        style = stored_style(shell.settings)
        self.view, self.part = QComboBox(), QComboBox()
        self.view.addItems([view.label for view in View])
        self.view.setCurrentText(shell.canvas.view.label)
        self.menus = {name: QComboBox() for name in _MENUS}
        for name, options in _MENUS.items():
            self.menus[name].addItems(list(options))
            self.menus[name].setCurrentIndex(list(options.values()).index(getattr(style, name)))
        self.typeface = QComboBox(maxVisibleItems=20)
        self.typeface.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.typeface.addItems(font_choices())
        self.typeface.setCurrentText(style.font)
        self.switches = {name: QCheckBox(text) for name, text in _SWITCHES.items()}
        for name, switch in self.switches.items():
            switch.setChecked(getattr(style, name))
        self.preview_area, self.summary = _PreviewArea(), label(role="muted")
        self.warning = label(role="error", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.copy = buttons.addButton("Cop&y", QDialogButtonBox.ButtonRole.ActionRole)
        self.save = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setDefault(True)
        self._arrange(buttons)
        self._offer_parts()

        self.view.currentIndexChanged.connect(self._offer_parts)
        for menu in (self.view, self.part, self.typeface, *self.menus.values()):
            menu.currentIndexChanged.connect(self._redraw)
        for switch in self.switches.values():
            switch.toggled.connect(self._redraw)
        self.copy.clicked.connect(self.accept)
        buttons.accepted.connect(self._ask_for_file)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._remember)
        self.finished.connect(lambda: self._worker.cancel())
        self._redraw()

    def chosen_style(self) -> Style:
        choices: dict[str, Any] = {name: box.isChecked() for name, box in self.switches.items()}
        choices |= {name: _MENUS[name][menu.currentText()] for name, menu in self.menus.items()}
        font = self.typeface.currentText() if self.typeface.currentIndex() else ""
        return Style(**choices, font=font)

    def subject(self) -> FigureRequest:
        part = self.part.currentText()
        subject = request_for(self._shell, self._view(), whole=part not in (_SHOWN, _VISIBLE))
        if part == _RELEVANT:
            return subject.relevant_part()
        if part == _SELECTION:
            return replace(subject, only=frozenset(self._shell.workspace.selection))
        return self._visible_part(subject) if part == _VISIBLE else subject

    def _view(self) -> View:
        return tuple(View)[self.view.currentIndex()]

    def _visible_boxes(self) -> list[int]:
        pane = self._shell.canvas.panes[self._view()]
        return pane.scene.within(pane.visible_area()) if pane.scene and pane.isVisible() else []

    def _visible_part(self, subject: FigureRequest) -> FigureRequest:
        """Whatever is at least partly in view, whole and in its place."""
        figure, boxes = subject.figure, self._visible_boxes()
        if figure.view is View.CLIQUES and figure.tree_layout:
            cliques = list(figure.tree_layout.positions.items())
            in_view = replace(figure.tree_layout, positions=dict(cliques[box] for box in boxes))
            figure = replace(figure, tree_layout=in_view)
        elif figure.layout and (scene := self._shell.canvas.panes[figure.view].scene):
            places = {n: figure.layout.positions[n] for box in boxes for n in scene.variables(box)}
            figure = replace(figure, layout=replace(figure.layout, positions=places))
            subject = replace(subject, moved=places)
        return replace(subject, figure=figure)

    def _offer_parts(self) -> None:
        shell, chosen = self._shell, self.part.currentText()
        available = {
            _SHOWN: shell.canvas.shows_part(self._view()),
            _WHOLE: True,
            _VISIBLE: self._visible_boxes(),
            _SELECTION: shell.workspace.selection,
            _RELEVANT: shell.display.relevance,
        }
        self.part.clear()
        self.part.addItems([part for part, possible in available.items() if possible])
        self.part.setCurrentText(chosen)

    def _redraw(self) -> None:
        self.switches["probabilities"].setEnabled(self._view() is not View.CLIQUES)
        pixels = round(_PREVIEW_SIDE * self.devicePixelRatioF())
        job = self._worker.submit(preview_picture, self.subject(), self.chosen_style(), pixels)
        job.result.connect(self._show_preview)
        job.failed.connect(self._show_failure)
        self.preview = None
        self._report("Drawing…", "")

    def _show_preview(self, preview: Preview) -> None:
        self.preview = preview
        self.preview_area.image = QImage.fromData(preview.png)
        self.preview_area.dark = self.chosen_style().colours is Colours.DARK
        self._report(preview.summary, f"{preview.warning} {preview.refusal}".strip())

    def _show_failure(self, error: BNExplorerError) -> None:
        self.preview_area.image = QImage()
        self._report("", str(error), possible=False)

    def _report(self, summary: str, warning: str, possible: bool = True) -> None:
        self.summary.setText(summary)
        self.warning.setText(warning)
        self.save.setEnabled(possible)
        self.copy.setEnabled(possible and not (self.preview and self.preview.refusal))
        self.preview_area.current = self.preview is not None
        self.preview_area.update()

    def _ask_for_file(self) -> None:
        self.path = ask_where_to_save(self._shell, "Save Picture", GRAPH_KINDS, f"-{self._view()}")
        if self.path:
            self.accept()

    def _remember(self) -> None:
        self._shell.settings.setValue("picture/font", self.chosen_style().font)
        for name, menu in self.menus.items():
            self._shell.settings.setValue(f"picture/{name}", menu.currentText())
        for name, switch in self.switches.items():
            self._shell.settings.setValue(f"picture/{name}", switch.isChecked())

    def _arrange(self, buttons: QDialogButtonBox) -> None:
        form = QFormLayout(verticalSpacing=8)
        form.addRow("&Graph", self.view)
        form.addRow("P&art", self.part)
        form.addRow("&Width", self.menus["width"])
        form.addRow("C&olours", self.menus["colours"])
        form.addRow("&Font", self.typeface)
        form.addRow("P&NG at", self.menus["dpi"])
        choices = QWidget()
        choices.setLayout(column(form, *self.switches.values(), None, self.warning, spacing=10))
        choices.setFixedWidth(22 * self.fontMetrics().horizontalAdvance("M"))
        body = row(spacing=16)
        body.addWidget(self.preview_area, stretch=1)
        body.addWidget(choices)
        self.setLayout(column(body, row(self.summary, None, buttons), margin=14, spacing=12))
