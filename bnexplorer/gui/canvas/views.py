"""The three graphs in one widget, as tabs or side by side."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QTabBar, QToolButton, QVBoxLayout, QWidget

from bnexplorer.graphs.clique_tree import CliqueTree
from bnexplorer.graphs.layout import Layout
from bnexplorer.gui.canvas import legend
from bnexplorer.gui.canvas.clique_scene import CliqueScene
from bnexplorer.gui.canvas.display import Display, View
from bnexplorer.gui.canvas.figure import Figure
from bnexplorer.gui.canvas.graph_view import GraphView
from bnexplorer.gui.canvas.network_scene import NetworkScene
from bnexplorer.gui.canvas.state_menu import StateMenu
from bnexplorer.gui.canvas.viewport import ZOOM_STEP
from bnexplorer.gui.theme import LIGHT, Theme
from bnexplorer.model import Network

_TABS = (*((view,) for view in View), tuple(View))
_CARD_VIEWS = View.DAG, View.MORAL


class GraphViews(QWidget):
    """A scene is built only when its view is on show."""

    state_clicked = Signal(str, str)
    title_clicked = Signal(str)
    pin_clicked = Signal(str)
    finding_cleared = Signal(str)
    nodes_moved = Signal(object)
    selection_changed = Signal(object)
    clique_selected = Signal(int)
    context_menu_requested = Signal(str, QPoint)
    tab_changed = Signal(int)
    escaped = Signal()
    """Esc was pressed with nothing selected."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.view = View.DAG
        self.offers_states = True
        """Whether a click on a node too small to show its states opens a menu of them."""
        self.panes = {view: self._make_pane(view) for view in View}
        self._figure = Figure(Network(), View.DAG, Display())
        self._focus: Layout[str] | None = None
        self._last_layout: Layout[str] | None = None
        self._theme = LIGHT
        self._outdated = set(View)
        self._unfitted = set(View)
        self.legend = legend.Legend()
        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("Graph views")
        for label in (*(view.label for view in View), "Side by side"):
            self._tabs.addTab(label)
        self._tabs.currentChanged.connect(self._tab_chosen)
        self._arrange()
        self._show_tab()

    @property
    def tab(self) -> int:
        return self._tabs.currentIndex()

    @property
    def focused(self) -> bool:
        return self._focus is not None

    def set_tab(self, tab: int) -> None:
        self._tabs.setCurrentIndex(tab)

    def set_network(
        self, network: Network, layout: Layout[str] | None, *, edited: bool = False
    ) -> None:
        """The cameras stay where they are for an `edited` form of the last network."""
        old = self._figure
        if network is old.network and layout is old.layout:
            return
        self._figure = replace(old, network=network, layout=layout)
        if network is not old.network:
            # The old tree and numbers belong to the old network.
            self._figure = replace(self._figure, tree=None, tree_layout=None, display=Display())
            self._outdated.add(View.CLIQUES)
        renamed = network.variables != old.network.variables
        if renamed:
            self._focus = None
        if renamed and not edited:
            self._unfitted = set(View)
        elif layout and self._last_layout and layout.rearranges(self._last_layout):
            self._unfitted.update(_CARD_VIEWS)
        self._last_layout = layout or self._last_layout
        self._rebuild(_CARD_VIEWS)

    def add_tool(self, tool: QWidget) -> None:
        """Put a control in the row of tabs, ahead of the zoom buttons."""
        self._bar.insertWidget(1, tool)

    def add_bar(self, bar: QWidget) -> None:
        """Put a bar between the tabs and the graph."""
        self._column.insertWidget(1, bar)

    def set_tree(self, tree: CliqueTree | None, layout: Layout[int] | None) -> None:
        if tree is not self._figure.tree or layout is not self._figure.tree_layout:
            self._figure = replace(self._figure, tree=tree, tree_layout=layout)
            self._unfitted.add(View.CLIQUES)
            self._rebuild([View.MORAL, View.CLIQUES])

    def set_display(self, display: Display) -> None:
        reselected = display.selection != self._figure.display.selection
        self._figure = replace(self._figure, display=display)
        self._refresh()
        for pane in self._shown():
            if reselected and pane.scene:
                pane.reveal(pane.scene.selected())

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        for pane in self.panes.values():
            pane.set_theme(theme)
        self._refresh()

    def set_compact(self, compact: bool) -> None:
        self._figure = replace(self._figure, compact=compact)
        self._rebuild(_CARD_VIEWS)

    def set_focus(self, layout: Layout[str] | None) -> None:
        """Show only the variables of this layout, and the cliques that hold them."""
        if layout is not self._focus:
            self._focus = layout
            self._unfitted = set(View)
            self._rebuild(tuple(View))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        event.ignore()

    def set_legend_visible(self, visible: bool) -> None:
        self.legend.setVisible(visible)

    def set_minimap_visible(self, visible: bool) -> None:
        for pane in self.panes.values():
            pane.minimap.set_wanted(visible)

    def fit(self) -> None:
        for pane in self._shown():
            pane.fit()

    def zoom_in(self) -> None:
        self.panes[self.view].zoom_by(ZOOM_STEP)

    def zoom_out(self) -> None:
        self.panes[self.view].zoom_by(1 / ZOOM_STEP)

    def centre_on(self, variable: str) -> None:
        for pane in self._shown():
            pane.centre_on(variable)

    def visible_variables(self) -> list[str]:
        """The variables whose numbers are in view, which are the ones to answer first."""
        names: dict[str, None] = {}
        for pane in self._shown():
            if isinstance(scene := pane.scene, NetworkScene):
                names |= dict.fromkeys(scene.names[b] for b in scene.within(pane.visible_area()))
        return list(names)

    def figure(self, view: View | None = None) -> Figure:
        """What a view shows, by default the one last used."""
        figure = replace(self._figure, view=view or self.view)
        if self._focus is None:
            return figure
        if figure.tree and figure.tree_layout:
            inside = set(map(figure.network.index, self._focus.positions))
            cliques, places = figure.tree.cliques, figure.tree_layout.positions
            kept = {c: place for c, place in places.items() if cliques[c] & inside}
            figure = replace(figure, tree_layout=replace(figure.tree_layout, positions=kept))
        return replace(figure, layout=self._focus)

    def _make_pane(self, view: View) -> GraphView:
        pane = GraphView(view.label)
        pane.state_clicked.connect(self.state_clicked)
        pane.title_clicked.connect(self.title_clicked)
        pane.pin_clicked.connect(self.pin_clicked)
        pane.finding_cleared.connect(self.finding_cleared)
        pane.selection_changed.connect(self.selection_changed)
        pane.context_menu_requested.connect(self.context_menu_requested)
        pane.states_requested.connect(self._offer_states)
        pane.boxes_moved.connect(partial(self._boxes_moved, view))
        pane.box_selected.connect(partial(self._box_selected, view))
        pane.camera_moved.connect(partial(self._camera_moved, view))
        pane.used.connect(partial(setattr, self, "view", view))
        return pane

    def _arrange(self) -> None:
        bar = self._bar = QHBoxLayout()
        bar.setContentsMargins(4, 0, 6, 0)
        bar.addWidget(self._tabs, 1)
        buttons: list[tuple[str, str, Callable[[], None]]] = [
            ("−", "Zoom out", self.zoom_out),
            ("+", "Zoom in", self.zoom_in),
            ("Fit", "Fit to the window", self.fit),
        ]
        for text, tip, action in buttons:
            button = QToolButton()
            button.setText(text)
            button.setToolTip(tip)
            button.setAccessibleName(tip)
            button.clicked.connect(action)
            bar.addWidget(button)
        self._pair = QSplitter(childrenCollapsible=False)
        self._pair.addWidget(self.panes[View.DAG])
        self._pair.addWidget(self.panes[View.MORAL])
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(self._pair)
        self._splitter.addWidget(self.panes[View.CLIQUES])
        column = self._column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(self._splitter, 1)
        column.addWidget(self.legend)

    def _tab_chosen(self, tab: int) -> None:
        before, focused = self.view, any(pane.hasFocus() for pane in self.panes.values())
        self._show_tab()
        if focused:
            self.panes[self.view].setFocus()
        self._lead(before)
        self.tab_changed.emit(tab)

    def _camera_moved(self, view: View) -> None:
        if view is self.view:
            self._lead(view)

    def _lead(self, view: View) -> None:
        """The DAG and the moral graph are one picture, so one looks where the other does."""
        for other in _TABS[self.tab]:
            if {view, other} == set(_CARD_VIEWS):
                self.panes[other].follow(self.panes[view])

    def _show_tab(self) -> None:
        views = _TABS[self.tab]
        if self.view not in views:
            self.view = views[0]
        for view, pane in self.panes.items():
            pane.setVisible(view in views)
        self._pair.setVisible(views != (View.CLIQUES,))
        # Give the panes their sizes now, so that they are fitted to the right ones.
        self._splitter.refresh()
        self._pair.refresh()
        self._refresh()
        if len(views) > 1:
            self._share_room()

    def _share_room(self) -> None:
        """Three columns for a tall network; for a wide one, the DAG above the moral graph."""
        scene = self.panes[View.DAG].scene
        size = scene.bounds().size() if scene else self.size().toSizeF()
        wide = 1.5 * size.width() * self.height() > size.height() * self.width()
        self._pair.setOrientation(Qt.Orientation.Vertical if wide else Qt.Orientation.Horizontal)
        self._pair.setSizes([self.width()] * 2)
        self._splitter.setSizes([self.width() * (1 if wide else 2), self.width()])

    def _shown(self) -> list[GraphView]:
        return [self.panes[view] for view in _TABS[self.tab]]

    def _rebuild(self, views: Collection[View]) -> None:
        self._outdated.update(views)
        self._refresh()

    def _refresh(self) -> None:
        views, display = _TABS[self.tab], self._figure.display
        for view in views:
            if view in self._outdated:
                scene = self.figure(view).scene()
                self.panes[view].set_scene(scene, self._notice(view), refit=view in self._unfitted)
                self._outdated.remove(view)
                if scene:
                    self._unfitted.discard(view)
            self.panes[view].set_display(display)
        self.legend.describe(legend.entries(views, display, complete=True), self._theme)

    def _notice(self, view: View) -> str:
        if not self._figure.network.nodes:
            return (
                "No variables yet. Open a network, or click Edit to draw one."
                if self._figure.layout
                else ""
            )
        return "Compiling…" if view is View.CLIQUES else "Laying out…"

    def _box_selected(self, view: View, box: int) -> None:
        if isinstance(scene := self.panes[view].scene, CliqueScene):
            self.clique_selected.emit(scene.cliques[box])

    def _boxes_moved(self, view: View, boxes: list[int]) -> None:
        scene, figure = self.panes[view].scene, self._figure
        if isinstance(scene, CliqueScene) and figure.tree_layout:
            cliques = {scene.cliques[box]: scene.centre(box) for box in boxes}
            self._figure = replace(figure, tree_layout=figure.tree_layout.moved(cliques))
        elif isinstance(scene, NetworkScene):
            moved = {scene.names[box]: scene.centre(box) for box in boxes}
            self._outdated.update(_CARD_VIEWS)
            if self._focus is not None:
                self._focus = self._focus.moved(moved)
            elif figure.layout:
                self._last_layout = figure.layout.moved(moved)
                self._figure = replace(figure, layout=self._last_layout)
                self.nodes_moved.emit(moved)
            self._refresh()

    def _offer_states(self, variable: str, at: QPoint) -> None:
        if not self.offers_states:
            self.title_clicked.emit(variable)
            return
        menu = StateMenu(self._figure.network.node(variable), self._figure.display, self)
        menu.state_clicked.connect(self.state_clicked)
        menu.title_clicked.connect(self.title_clicked)
        menu.finding_cleared.connect(self.finding_cleared)
        menu.popup(at)
