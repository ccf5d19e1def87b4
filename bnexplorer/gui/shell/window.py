"""The main window: menus, the banner and the graph views. Features supply everything else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLayout,
    QMainWindow,
    QMenu,
    QSplitter,
    QTabWidget,
    QWidget,
)

from bnexplorer.gui.canvas import GraphViews
from bnexplorer.gui.shell.banner import Banner
from bnexplorer.gui.shell.dock import Page
from bnexplorer.gui.widgets.basic import column, row
from bnexplorer.workspace.events import Event

SIZE = QSize(1500, 920)

MENUS = {
    "&File": ("new", "open", "save", "export", "quit"),
    "&Edit": ("history", "clipboard", "network", "find"),
    "&View": ("modes", "tabs", "zoom", "focus", "graph", "arrange", "panels", "window"),
    "E&vidence": ("findings", "targets", "cases", "sheets"),
    "&Analyse": ("questions", "diagnosis", "decisions", "time", "engines", "run"),
    "&Data": ("open", "learn", "validate", "sample"),
    "&Teach": ("walks", "lessons", "present"),
    "&Help": ("help", "about"),
}
"""Each menu's groups of entries, in order. An entry's place is written "File/open"."""


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.banner = Banner()
        self.canvas = GraphViews()
        self.canvas.setMinimumWidth(250)  # A button that appears in it must not widen the window.
        self.may_close: Callable[[], bool] = lambda: True
        self.closing: Event[[]] = Event()
        self.resized: Event[[]] = Event()
        self.laid_out: Event[[]] = Event()
        """A panel's least size has changed, or one has come or gone."""
        self.page_dragged: Event[[float]] = Event()
        """With the share of the centre that a page beside the graph now has."""
        self.height_dragged: Event[[QPoint]] = Event()
        """The user has let go of a line between two panels, one above the other."""
        self._status_reasons = {"not presenting"}
        self._status_withheld = False

        # The banner lies over the graph: were it to take room, nodes would move between clicks.
        stack = self._stack = QGridLayout()
        stack.addWidget(self.canvas, 0, 0)
        stack.addWidget(self.banner, 0, 0, Qt.AlignmentFlag.AlignBottom)
        self.centre = column(spacing=0)
        """Features may add bars above and below the graph."""
        self.centre.addLayout(stack, stretch=1)
        self._graph_column = QWidget()
        self._graph_column.setLayout(self.centre)
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(self._graph_column)
        self._splitter.splitterMoved.connect(
            lambda at, _: self.page_dragged.emit(1 - at / self._splitter.width())
        )
        self._pages: list[Page[Any]] = []
        self.setCentralWidget(self._splitter)
        self.banner.raise_()
        self.banner.resized.connect(self.canvas.set_covered)
        self.canvas.legend.installEventFilter(self)
        self.setDockOptions(self.DockOption.AllowTabbedDocks | self.DockOption.GroupedDragging)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setCorner(Qt.Corner.BottomRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)
        self.resize(SIZE)

        self._group_ends: dict[str, tuple[QMenu, QAction]] = {}
        self.menus = [self.menuBar().addMenu(title) for title in MENUS]
        for menu, (title, groups) in zip(self.menus, MENUS.items(), strict=True):
            menu.setToolTipsVisible(True)
            menu.menuAction().setVisible(False)
            for group in groups:
                self._group_ends[f"{title.replace('&', '')}/{group}"] = menu, menu.addSeparator()

        self.top_bar = row(spacing=14)
        """The right-hand end of the menu bar's row."""
        self.top_bar.setContentsMargins(0, 2, 4, 2)
        corner = QWidget(self)
        corner.setLayout(self.top_bar)
        if self.menuBar().isNativeMenuBar():  # The system's menu bar has no corner to show.
            bar = self.addToolBar("Modes")
            bar.setObjectName("top_bar")
            bar.setMovable(False)
            bar.addWidget(corner)
        else:
            self.menuBar().setCornerWidget(corner)

    def add_page(self, page: Page[Any]) -> None:
        self._pages.append(page)
        self._splitter.addWidget(page)
        page.hide()

    @contextmanager
    def holding_size(self) -> Iterator[None]:
        """Meanwhile, do not grow for widgets that come before others have gone."""
        layout = self.layout()
        assert layout
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        try:
            yield
        finally:
            self.centre.activate()  # Qt would learn only later what room is needed now.
            self._splitter.refresh()
            layout.setSizeConstraint(QLayout.SizeConstraint.SetDefaultConstraint)

    def hide_pages(self, but: Page[Any] | None) -> None:
        """Free their width at once, or the next mode's panels would be squeezed to their least."""
        for page in self._pages:
            if page is not but:
                page.hide()
        self._splitter.refresh()

    def show_page(self, page: Page[Any] | None, share: float) -> None:
        """Show a page beside the graph or in its place; or, for None, the graph alone."""
        alone = share >= 1
        self.hide_pages(but=page)
        if page:
            page.show()
        self._graph_column.setVisible(not alone)
        host = page.grid if page and alone else self._stack
        if host.indexOf(self.banner) < 0:
            host.addWidget(self.banner, 0, 0, Qt.AlignmentFlag.AlignBottom)
            self.banner.raise_()
        if page and not alone:
            shares = [1 - share, *(share * (each is page) for each in self._pages)]
            self._splitter.setSizes([round(10_000 * share) for share in shares])

    def add_to_menu(self, place: str, action: QAction) -> None:
        menu, end = self._group_ends[place]
        menu.insertAction(end, action)
        menu.menuAction().setVisible(True)
        self.addAction(action)  # Its shortcut then works with the menu bar hidden too.

    def show_status_bar(self, reason: str, wanted: bool) -> None:
        """The bar is on show while there is any reason for it."""
        self._status_reasons = self._status_reasons - {reason} | ({reason} if wanted else set())
        self.withhold_status_bar(self._status_withheld)

    def withhold_status_bar(self, withheld: bool) -> None:
        """Keep the bar away, whatever the reasons for it."""
        self._status_withheld = withheld
        self.statusBar().setVisible(bool(self._status_reasons) and not withheld)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep the banner clear of the legend."""
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide):
            legend = self.canvas.legend
            self.banner.setContentsMargins(0, 0, 0, legend.height() * legend.isVisible())
        return False

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QMouseEvent)
            and event.type() is QEvent.Type.MouseButtonRelease
            and self.cursor().shape() is Qt.CursorShape.SplitVCursor
        ):
            self.height_dragged.emit(event.position().toPoint())
        elif event.type() is QEvent.Type.LayoutRequest:
            self.laid_out.emit()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close())
        if event.isAccepted():
            self.closing.emit()
