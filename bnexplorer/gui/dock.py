"""A panel's place in the window."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QDockWidget, QWidget

from bnexplorer.gui.widgets import column, flat_button, label, row
from bnexplorer.workspace.events import Event, Loop

W = TypeVar("W", bound=QWidget)


class Dock(QDockWidget, Generic[W]):
    """Builds its panel only after it has first been seen, so that the window opens quickly."""

    def __init__(self, title: str, build: Callable[[], W], size: QSize, loop: Loop) -> None:
        super().__init__(title)
        self.setObjectName(title)
        feature = QDockWidget.DockWidgetFeature
        self.setFeatures(feature.DockWidgetClosable | feature.DockWidgetMovable)
        self.setTitleBarWidget(self._title_bar(title))
        self._build = build
        self._frame = _Frame(size, lambda: loop.post(self.build))
        self.setWidget(self._frame)
        self.in_view = False
        """False while closed, or behind another tab."""
        self.in_view_changed: Event[[bool]] = Event()
        self.visibilityChanged.connect(self._on_visibility)

    @cached_property
    def panel(self) -> W:
        panel = self._build()
        self._frame.setLayout(column(panel))
        return panel

    def build(self) -> None:
        self.panel.show()

    def reveal(self) -> W:
        self.show()
        self.raise_()
        return self.panel

    def _title_bar(self, title: str) -> QWidget:
        close = flat_button("✕", f"Close {title}", self.close)
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row(label(title, "heading"), None, close)
        layout.setContentsMargins(10, 4, 4, 4)
        bar = QWidget()
        bar.setLayout(layout)
        return bar

    def _on_visibility(self, visible: bool) -> None:
        if visible != self.in_view:
            self.in_view = visible
            self.in_view_changed.emit(visible)


class _Frame(QWidget):
    def __init__(self, size: QSize, on_blank_paint: Callable[[], None]) -> None:
        super().__init__()
        self._size = size
        self._on_blank_paint = on_blank_paint
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.setAutoFillBackground(True)

    def sizeHint(self) -> QSize:
        return self._size

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.layout() is None:
            self._on_blank_paint()
