"""A panel's place in the window: a dock at one side, or a page in the centre."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Literal, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QHideEvent, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QGridLayout, QWidget

from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.widgets.basic import flat_button, label, row
from bnexplorer.workspace.events import Event, Loop

W = TypeVar("W", bound=QWidget)

Side = Literal["left", "right", "bottom"]
SIDES = {
    "left": (Qt.DockWidgetArea.LeftDockWidgetArea, QSize(230, 220)),
    "right": (Qt.DockWidgetArea.RightDockWidgetArea, QSize(290, 300)),
    "bottom": (Qt.DockWidgetArea.BottomDockWidgetArea, QSize(600, 112)),
}
"""Each side's area, and the usual size of a panel there."""


class LazyFrame(QWidget, Generic[W]):
    """Builds its panel only after it has first been seen, so that the window opens quickly."""

    def __init__(self, build: Callable[[], W], size: QSize, loop: Loop) -> None:
        super().__init__()
        self._build, self._size, self._loop = build, size, loop
        self.built = False
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.setAutoFillBackground(True)

    @cached_property
    def panel(self) -> W:
        panel = self._build()
        self.built = True
        self.grid.addWidget(panel, 0, 0)
        panel.lower()
        return panel

    def build(self) -> None:
        self.panel.show()

    def sizeHint(self) -> QSize:
        return self._size

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.built:
            self._loop.post(self.build)


class Page(LazyFrame[W]):
    """A mode's own widget in the centre of the window, beside the graph or in its place."""

    def __init__(self, build: Callable[[], W], loop: Loop, mode: Mode, share: float) -> None:
        super().__init__(build, QSize(), loop)
        self.mode = mode
        self.share = share
        """How much of the centre's width it first takes. At 1 the graph is hidden."""
        self.share_changed: Event[[]] = Event()
        self.revealing: Event[[]] = Event()
        self.in_view = False
        self.in_view_changed: Event[[bool]] = Event()

    def set_share(self, share: float) -> None:
        """Take this much of the centre's width: 0 to stand aside, 1 to replace the graph."""
        if share != self.share:
            self.share = share
            self.share_changed.emit()

    def reveal(self) -> W:
        """Switch to the page's mode."""
        self.revealing.emit()
        return self.panel

    def showEvent(self, event: QShowEvent) -> None:
        self.in_view = True
        self.in_view_changed.emit(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.in_view = False
        self.in_view_changed.emit(False)


@dataclass(frozen=True)
class Placement:
    """Where a panel is until the user moves it."""

    area: Qt.DockWidgetArea
    size: QSize
    modes: Collection[Mode]
    """Those in which it can be opened."""
    open_in: Collection[Mode]
    titled: bool
    tab_of: str = ""
    """The id of an open panel whose place it shares, as a tab in front."""


class Dock(QDockWidget, Generic[W]):
    """A panel at a side of the window. It is on show while it is open and not empty."""

    def __init__(
        self, panel_id: str, title: str, build: Callable[[], W], placement: Placement, loop: Loop
    ) -> None:
        super().__init__(title)
        self.setObjectName(panel_id)
        self.placement = placement
        feature = QDockWidget.DockWidgetFeature
        self.setFeatures(feature.DockWidgetClosable | feature.DockWidgetMovable)
        self._title_bar, self._no_title_bar = self._make_title_bar(title), QWidget(self)
        self._no_title_bar.hide()
        self.set_titled(True)
        self._frame = LazyFrame(build, placement.size, loop)
        self.setWidget(self._frame)
        self.empty = False
        self.wanted_height: int | None = None
        self.height_wanted: Event[[]] = Event()
        self.in_view = False
        """False while closed, empty, in another mode or behind another tab."""
        self.in_view_changed: Event[[bool]] = Event()
        self.empty_changed: Event[[]] = Event()
        self.revealing: Event[[]] = Event()
        self.closed: Event[[]] = Event()
        self.visibilityChanged.connect(self._on_visibility)

    @property
    def panel(self) -> W:
        return self._frame.panel

    @property
    def title_height(self) -> int:
        return self.height() - self._frame.height()

    def build(self) -> None:
        self._frame.build()

    def reveal(self) -> W:
        """Open the panel in front, at the size that it asked for, in one of its modes."""
        if not self.in_view:
            self.revealing.emit()
        return self.panel

    def set_empty(self, empty: bool) -> None:
        """An empty panel takes no room, unless the user asks for it."""
        if empty != self.empty:
            self.empty = empty
            self.empty_changed.emit()

    def fit_height(self, height: int | None) -> None:
        """Say how tall the panel's contents are, so that its neighbours can have the rest."""
        if height != self.wanted_height:
            self.wanted_height = height
            self.height_wanted.emit()

    def set_titled(self, titled: bool) -> None:
        bar = self._title_bar if titled and self.placement.titled else self._no_title_bar
        if bar is not self.titleBarWidget():
            self.setTitleBarWidget(bar)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def _make_title_bar(self, title: str) -> QWidget:
        close = flat_button("✕", f"Close {title}", self.close)
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row(label(title, "heading"), None, close)
        layout.setContentsMargins(10, 4, 4, 4)
        bar = QWidget(self)
        bar.setLayout(layout)
        bar.hide()
        return bar

    def _on_visibility(self, visible: bool) -> None:
        if visible != self.in_view:
            self.in_view = visible
            self.in_view_changed.emit(visible)
