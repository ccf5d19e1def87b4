"""Which panels each mode shows, and where."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QPoint, QSettings, QSize, Qt

from bnexplorer.gui.shell.dock import Dock, Page
from bnexplorer.gui.shell.heights import share_height
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.window import MainWindow
from bnexplorer.gui.widgets.deferred import Deferred, after_paint
from bnexplorer.workspace.events import Event

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_SIDES = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


@dataclass
class ModeLayout:
    open: set[str]
    """The ids of the open panels, including those that are hidden for being empty."""
    docks: bytes
    """Their places and sizes, from `QMainWindow.saveState`."""
    fitted: bool = True
    """Whether heights follow the panels' contents, as they do until the user drags one."""
    page_share: float = 0
    """The part of the centre that the user gave to a page beside the graph, if they did."""


class Panels:
    """The current mode, and a layout of the panels for each mode."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.docks: dict[str, Dock[Any]] = {}
        self.pages: dict[Mode, Page[Any]] = {}
        self.mode = Mode.EXPLORE
        self.mode_changed: Event[[Mode]] = Event()
        self.view_changed: Event[[]] = Event()
        """A dock has come into view, or gone out of it."""
        self._layouts: dict[Mode, ModeLayout] = {}
        self._hiders: set[object] = set()
        self._sizes_before: dict[str, QSize] = {}
        self._last_fit: dict[Qt.DockWidgetArea, object] = {}
        self._fitting = Deferred(window, self._fit_heights)
        window.height_dragged.connect(self._stop_fitting)
        window.page_dragged.connect(self._keep_page_share)
        window.resized.connect(self._fitting.start)
        self.view_changed.connect(self._fitting.start)
        window.laid_out.connect(self._fitting.start)

    def add_dock(self, dock: Dock[Any]) -> None:
        self.docks[dock.objectName()] = dock
        dock.setParent(self._window)
        dock.hide()
        dock.revealing.connect(partial(self._reveal, dock))
        dock.closed.connect(partial(self._on_closed, dock))
        dock.empty_changed.connect(partial(self._on_empty_changed, dock))
        dock.height_wanted.connect(self._fitting.start)
        dock.in_view_changed.connect(lambda _: self.view_changed.emit())

    def add_page(self, page: Page[Any]) -> None:
        self.pages[page.mode] = page
        self._window.add_page(page)
        page.revealing.connect(partial(self.set_mode, page.mode))
        page.share_changed.connect(self._show_page)

    def available(self) -> list[Dock[Any]]:
        """The panels that can be opened in this mode."""
        return [dock for dock in self.docks.values() if self.mode in dock.placement.modes]

    def set_mode(self, mode: Mode) -> None:
        if mode is not self.mode:
            self._remember()
            self.mode = mode
            with self._window.holding_size():
                self._arrange()
                self.mode_changed.emit(mode)

    def set_hidden(self, asker: object, hidden: bool) -> None:
        """Put the docks away, until everyone who asked for that has taken it back."""
        if hidden != (asker in self._hiders):
            self._remember()
            self._hiders ^= {asker}
            self._arrange()

    def reset(self) -> None:
        """Put every mode's panels back as they first were."""
        self._layouts.clear()
        self._arrange()

    def load(self, settings: QSettings) -> None:
        """Show the layouts that `save` kept, once all the panels have been added."""
        for mode in Mode:
            with suppress(TypeError, msgspec.DecodeError):  # There is none, or it is damaged.
                saved: Any = settings.value(f"layouts/{mode.key}")
                self._layouts[mode] = msgspec.json.decode(saved, type=ModeLayout)
        self._arrange()

    def save(self, settings: QSettings) -> None:
        self._remember()
        settings.remove("layouts")
        for mode, layout in self._layouts.items():
            settings.setValue(f"layouts/{mode.key}", msgspec.json.encode(layout).decode())

    @property
    def _version(self) -> int:
        """A layout that was saved for another set of panels is not restored."""
        return zlib.crc32(" ".join(d.objectName() for d in self.available()).encode()) >> 1

    @property
    def _open(self) -> set[str]:
        return self._layouts[self.mode].open if self.mode in self._layouts else set()

    def _snapshot(self) -> bytes:
        return bytes(self._window.saveState(self._version).data())

    def _remember(self) -> None:
        if not self._hiders and self.mode in self._layouts:
            self._layouts[self.mode].docks = self._snapshot()

    def _arrange(self) -> None:
        self._sizes_before.clear()
        self._last_fit.clear()
        available = self.available()
        self._window.hide_pages(but=self.pages.get(self.mode))
        for dock in self.docks.values():
            if dock not in available:
                dock.hide()  # Qt keeps a placeholder, which would bring back a visible dock.
                self._window.removeDockWidget(dock)
        layout = self._layouts.get(self.mode)
        if not (layout and self._window.restoreState(layout.docks, self._version)):
            self._arrange_afresh(available)
        for dock in self.docks.values():
            self._show_if_wanted(dock)
        self._show_page()
        self._fitting.start()

    def _arrange_afresh(self, docks: list[Dock[Any]]) -> None:
        """A closed panel is a tab of the tallest on its side, so that opening it crowds nothing."""
        window = self._window
        opened = [dock for dock in docks if self.mode in dock.placement.open_in]
        for dock in docks:
            window.removeDockWidget(dock)
        for dock in opened:
            window.addDockWidget(dock.placement.area, dock)
            if dock.placement.tab_of:
                window.tabifyDockWidget(self.docks[dock.placement.tab_of], dock)
            dock.show()
        stacked = [dock for dock in opened if not dock.placement.tab_of]
        by_height = sorted(stacked, key=lambda dock: dock.placement.size.height())
        tallest = {dock.placement.area: dock for dock in by_height if dock.placement.titled}
        for dock in docks:
            if dock not in opened:
                window.addDockWidget(dock.placement.area, dock, _DOWN)
                if (first := tallest.setdefault(dock.placement.area, dock)) is not dock:
                    window.tabifyDockWidget(first, dock)
        window.resizeDocks(stacked, [dock.placement.size.width() for dock in stacked], _ACROSS)
        window.resizeDocks(stacked, [dock.placement.size.height() for dock in stacked], _DOWN)
        ids = {dock.objectName() for dock in opened}
        self._layouts[self.mode] = ModeLayout(ids, self._snapshot())

    def _show_if_wanted(self, dock: Dock[Any]) -> None:
        wanted = dock.objectName() in self._open and not (dock.empty or self._hiders)
        if wanted == dock.isHidden():
            dock.setVisible(wanted)

    def _on_empty_changed(self, dock: Dock[Any]) -> None:
        self._show_if_wanted(dock)
        if dock.placement.tab_of and not dock.isHidden():
            dock.raise_()

    def _fit_heights(self) -> None:
        if self.mode not in self._layouts or not self._layouts[self.mode].fitted:
            return
        for side in _SIDES:
            docks = sorted(self._in_view_at(side), key=lambda dock: dock.y())
            if len(docks) > 1 and len({dock.x() for dock in docks}) == 1:
                wishes = [
                    dock.wanted_height and dock.wanted_height + dock.title_height for dock in docks
                ]
                weights = [dock.placement.size.height() for dock in docks]
                total = sum(dock.height() for dock in docks)
                heights = share_height(total, wishes, weights)
                now = [(dock.height(), dock.minimumSizeHint().height()) for dock in docks]
                # Resizing has the window laid out again, which leads back here.
                if self._last_fit.get(side) != (heights, now):
                    self._last_fit[side] = heights, now
                    self._window.resizeDocks(docks, heights, _DOWN)

    def _stop_fitting(self, at: QPoint) -> None:
        stacked = (dock for side in _SIDES for dock in self._in_view_at(side))
        if any(dock.x() <= at.x() <= dock.geometry().right() for dock in stacked):
            self._layouts[self.mode].fitted = False

    def _in_view_at(self, area: Qt.DockWidgetArea) -> list[Dock[Any]]:
        return [d for d in self.available() if d.in_view and self._window.dockWidgetArea(d) == area]

    def _show_page(self) -> None:
        page = self.pages.get(self.mode)
        share = page.share if page else 0
        if 0 < share < 1 and self.mode in self._layouts:
            share = self._layouts[self.mode].page_share or share
        self._window.show_page(page if share else None, share)

    def _keep_page_share(self, share: float) -> None:
        self._layouts[self.mode].page_share = share

    def _reveal(self, dock: Dock[Any]) -> None:
        if self.mode not in dock.placement.modes:
            self.set_mode(next(iter(dock.placement.modes)))
            if dock.in_view:
                return
        area, size = self._window.dockWidgetArea(dock), QSize(dock.placement.size)
        if beside := self._in_view_at(area):
            self._sizes_before[dock.objectName()] = beside[0].size()
            size.setWidth(max(size.width(), beside[0].width()))
        self._open.add(dock.objectName())
        dock.show()
        dock.raise_()
        self._resize(dock, size)

    def _on_closed(self, dock: Dock[Any]) -> None:
        """The side goes back to the size that it had before the panel opened."""
        area = self._window.dockWidgetArea(dock)

        def give_back(size: QSize) -> None:
            for other in self._in_view_at(area)[:1]:
                self._resize(other, size)

        self._open.discard(dock.objectName())
        if size := self._sizes_before.pop(dock.objectName(), None):
            after_paint(self._window, partial(give_back, size))

    def _resize(self, dock: Dock[Any], size: QSize) -> None:
        self._window.resizeDocks([dock], [size.width()], _ACROSS)
        self._window.resizeDocks([dock], [size.height()], _DOWN)
        self._fitting.start()
