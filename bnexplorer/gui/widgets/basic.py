"""The few widgets that panels are built from. All of them show users' text as text."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` is "heading", "muted" or "error"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(60)  # Or one long name would widen the whole panel.
    return widget


class OneLine(QLabel):
    """A text that ends in dots where there is no room, and is whole in its tooltip."""

    def __init__(self, *, muted: bool = True) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._muted = muted

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            if self._muted:
                painter.setPen(self.palette().placeholderText().color())
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


def button(text: str, on_click: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip)
    made.setProperty("role", role)
    made.clicked.connect(lambda: on_click())
    return made


def flat_button(text: str, tip: str, on_click: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    button.setAccessibleName(tip)
    button.setStyleSheet("QToolButton { padding: 0 3px; }")
    button.clicked.connect(lambda: on_click())
    return button


def narrow_combo_box(name: str) -> QComboBox:
    """One that a long entry does not widen."""
    box = QComboBox(maxVisibleItems=20)
    box.setAccessibleName(name)
    box.setToolTip(name)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box


def set_items(box: QComboBox, texts: tuple[str, ...]) -> None:
    """Fill the box, unless it holds these already."""
    if texts != tuple(map(box.itemText, range(box.count()))):
        box.clear()
        box.addItems(texts)


def spin_box(least: int, most: int, value: int) -> QSpinBox:
    return QSpinBox(minimum=least, maximum=most, value=value)


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    """Text for a menu or a button, where an ampersand would mark a mnemonic."""
    text = " ".join(text.split())
    return (text if len(text) <= 60 else text[:59] + "…").replace("&", "&&")


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """The items from top to bottom. None is space that stretches."""
    return _filled(QVBoxLayout(), items, margin, spacing)


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def fill_form(owner: QWidget, *fields: tuple[str, QWidget, str]) -> None:
    """Lay out each field beside its name, with its tooltip."""
    form = QFormLayout(owner)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(4)
    for name, field, tip in fields:
        field.setToolTip(tip)
        form.addRow(name, field)
        if beside := form.labelForField(field):  # Or its text would sit above the field's.
            field.ensurePolished()
            beside.setMinimumHeight(
                min(field.sizeHint().height(), 2 * field.fontMetrics().height())
            )


def _filled(
    layout: QBoxLayout, items: Sequence[QWidget | QLayout | None], margin: int, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def passing_menu(parent: QWidget) -> QMenu:
    """A context menu that goes when it closes."""
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_checked(menu: QMenu, text: str, trigger: Callable[[], object], checked: bool) -> QAction:
    """An entry with a tick box, for a menu that is filled afresh each time it opens."""
    action = menu.addAction(text, trigger)
    action.setCheckable(True)
    action.setChecked(checked)
    return action


def close_popups() -> None:
    for widget in QApplication.topLevelWidgets():
        if widget.windowType() is Qt.WindowType.Popup and widget.isVisible():
            widget.close()
