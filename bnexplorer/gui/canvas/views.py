"""What the three panes show, and what the user does in them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from bnexplorer.graphs.clique_tree import CliqueTree
from bnexplorer.gui.canvas import legend
from bnexplorer.gui.canvas.clique_scene import CliqueScene
from bnexplorer.gui.canvas.display import Display, View
from bnexplorer.gui.canvas.figure import Figure
from bnexplorer.gui.canvas.graph_view import GraphView
from bnexplorer.gui.canvas.network_scene import NetworkScene
from bnexplorer.gui.canvas.nodes.card import NodeStyle
from bnexplorer.gui.canvas.panes import CARD_VIEWS, Panes, TabKind
from bnexplorer.gui.canvas.state_menu import StateMenu
from bnexplorer.gui.theme import LIGHT, Theme
from bnexplorer.gui.widgets.deferred import Deferred
from bnexplorer.layout.arrangement import Layout
from bnexplorer.layout.panes import PaneLayouts
from bnexplorer.layout.trees import layout_tree
from bnexplorer.model import Network

_MOST_TO_REARRANGE = 500
"""More cliques than this would hold the window up, and they fill the picture as they lie."""
_MOST_TO_REBUILD_AT_ONCE = 2000
"""With more nodes, an edit and its new scene each take a turn of the event loop."""


class GraphViews(Panes):
    """A scene is built only when its view is on show."""

    state_clicked = Signal(str, str)
    title_clicked = Signal(str)
    pin_clicked = Signal(str)
    finding_cleared = Signal(str)
    nodes_moved = Signal(object)
    selection_changed = Signal(object)
    clique_selected = Signal(int)
    context_menu_requested = Signal(str, QPoint)
    escaped = Signal()
    """Esc was pressed with nothing selected."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.offers_states = True
        """Whether a click on a node too small to show its states opens a menu of them."""
        self._figure = Figure(Network(), View.DAG, Display())
        self._focus: Layout[str] | None = None
        self._focus_tree: Layout[int] | None = None
        """Made when it is first asked for."""
        self._pane_layouts: dict[TabKind, PaneLayouts] = {}
        self._drawn: dict[View, object] = {}
        """The layout from among those that each scene was built with, if any."""
        self._last_tree: CliqueTree | None = None
        self._last_layout: Layout[str] | None = None
        self._theme = LIGHT
        self._outdated = set(View)
        self._unfitted = set(View)
        self._pause = Deferred(self, self._refresh)
        for view, pane in self.panes.items():
            self._listen(view, pane)
        self.panes_shown.connect(self._refresh)
        self._refresh()

    @property
    def focused(self) -> bool:
        return self._focus is not None

    def rearranged(self, view: View) -> bool:
        """Whether a pane shows another layout than the usual one."""
        return self.focused or self._drawn.get(view) is not None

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
            if network.structure != old.network.structure:
                self._pane_layouts.clear()
        renamed = network.variables != old.network.variables
        if renamed:
            self._focus = None
        held_still = edited and network is not old.network
        if renamed and not edited:
            self._unfitted = set(View)
        elif (
            not held_still and layout and self._last_layout and layout.rearranges(self._last_layout)
        ):
            self._unfitted.update(CARD_VIEWS)
        self._last_layout = layout or self._last_layout
        if held_still and len(network.nodes) > _MOST_TO_REBUILD_AT_ONCE:
            self._pause.start()
        self._rebuild(CARD_VIEWS)

    def when_rebuilt(self, then: Callable[[], object]) -> None:
        """Call back as soon as the scenes show the last edit."""
        if self._pause.isActive():
            self._pause.timeout.connect(then, Qt.ConnectionType.SingleShotConnection)
        else:
            then()

    def set_tree(self, tree: CliqueTree | None, layout: Layout[int] | None) -> None:
        if tree is not self._figure.tree or layout is not self._figure.tree_layout:
            self._figure = replace(self._figure, tree=tree, tree_layout=layout)
            self._focus_tree = None
            self._unfitted.add(View.CLIQUES)
            if tree and tree is not self._last_tree:
                self._last_tree = tree
                for kind, layouts in self._pane_layouts.items():
                    self._pane_layouts[kind] = layouts._replace(tree=None)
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

    def set_node_style(self, style: NodeStyle) -> None:
        self._figure = replace(self._figure, style=style)
        self._rebuild(CARD_VIEWS)

    def set_focus(self, layout: Layout[str] | None) -> None:
        """Show only the variables of this layout, and the cliques that hold their tables."""
        if layout is not self._focus:
            self._focus, self._focus_tree = layout, None
            self._unfitted = set(View)
            self._rebuild(tuple(View))

    def set_pane_layouts(self, kind: TabKind, layouts: PaneLayouts | None) -> None:
        """Layouts for one kind of tab to show in place of the usual ones."""
        self._pane_layouts[kind] = layouts or PaneLayouts()
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        event.ignore()

    def visible_variables(self) -> list[str]:
        """The variables whose numbers are in view, which are the ones to answer first."""
        names: dict[str, None] = {}
        for pane in self._shown():
            if isinstance(scene := pane.scene, NetworkScene):
                names |= dict.fromkeys(scene.names[b] for b in scene.within(pane.visible_area()))
        return list(names)

    def shows_part(self, view: View) -> bool:
        """Whether a view is of a focus or a close-up."""
        own = self._own_layout(view)
        return self.focused or bool(own and own.rest)

    def figure(self, view: View | None = None, *, whole: bool = False) -> Figure:
        """What a view shows, by default the one last used; or its `whole` graph as usual."""
        figure = replace(self._figure, view=view or self.view)
        if whole:
            return figure
        if self._focus is None:
            layout, tree_layout = self._own_layouts(figure.view)
            return replace(
                figure,
                layout=layout or figure.layout,
                tree_layout=tree_layout or figure.tree_layout,
            )
        if figure.view is View.CLIQUES:
            self._focus_tree = self._focus_tree or _subtree(figure, self._focus.positions)
            figure = replace(figure, tree_layout=self._focus_tree)
        return replace(figure, layout=self._focus)

    def _own_layouts(self, view: View) -> PaneLayouts:
        shown = view in self.views and self._focus is None
        return self._pane_layouts.get(self.kind, PaneLayouts()) if shown else PaneLayouts()

    def _own_layout(self, view: View) -> Layout[str] | Layout[int] | None:
        layouts = self._own_layouts(view)
        return layouts.tree if view is View.CLIQUES else layouts.network

    def _listen(self, view: View, pane: GraphView) -> None:
        pane.state_clicked.connect(self.state_clicked)
        pane.title_clicked.connect(self.title_clicked)
        pane.pin_clicked.connect(self.pin_clicked)
        pane.finding_cleared.connect(self.finding_cleared)
        pane.selection_changed.connect(self.selection_changed)
        pane.context_menu_requested.connect(self.context_menu_requested)
        pane.states_requested.connect(self._offer_states)
        pane.boxes_moved.connect(partial(self._boxes_moved, view))
        pane.box_selected.connect(partial(self._box_selected, view))

    def _rebuild(self, views: Collection[View]) -> None:
        self._outdated.update(views)
        self._refresh()

    def _refresh(self) -> None:
        if self._pause.isActive():
            return
        views, display = self.views, self._figure.display
        for view in views:
            if (own := self._own_layout(view)) is not self._drawn.get(view):
                self._drawn[view] = own
                self._outdated.add(view)
                self._unfitted.add(view)
        refitted = self._outdated & self._unfitted
        for view in views:
            if view in self._outdated:
                scene = self.figure(view).scene()
                self.panes[view].set_scene(scene, self._notice(view), refit=view in self._unfitted)
                self._outdated.remove(view)
                if scene:
                    self._unfitted.discard(view)
            self.panes[view].set_display(display)
        if len(views) > 1 and View.DAG in refitted and not self._drawn.get(View.DAG):
            self._share_room()
        scenes = [scene for view in views if (scene := self.panes[view].scene)]
        self.legend.describe(legend.entries_on_screen(views, display, scenes), self._theme)

    def _notice(self, view: View) -> str:
        if not self._figure.network.nodes:
            return (
                "No variables yet. Open a network, or draw one in Edit mode."
                if self._figure.layout
                else ""
            )
        return "Compiling…" if view is View.CLIQUES else "Laying out…"

    def _box_selected(self, view: View, box: int) -> None:
        if isinstance(scene := self.panes[view].scene, CliqueScene):
            self.clique_selected.emit(scene.cliques[box])

    def _boxes_moved(self, view: View, boxes: list[int]) -> None:
        scene, figure, own = self.panes[view].scene, self._figure, self._own_layouts(view)
        if isinstance(scene, CliqueScene) and figure.tree_layout:
            cliques = {scene.cliques[box]: scene.centre(box) for box in boxes}
            if self._focus and self._focus_tree:
                self._focus_tree = self._focus_tree.moved(cliques)
            elif own.tree:
                self._keep_own(own._replace(tree=own.tree.moved(cliques)))
            else:
                self._figure = replace(figure, tree_layout=figure.tree_layout.moved(cliques))
        elif isinstance(scene, NetworkScene):
            moved = {scene.names[box]: scene.centre(box) for box in boxes}
            self._outdated.update(CARD_VIEWS)
            if self._focus is not None:
                self._focus = self._focus.moved(moved)
            elif own.network:
                self._keep_own(own._replace(network=own.network.moved(moved)))
            elif figure.layout:
                self._last_layout = figure.layout.moved(moved)
                self._figure = replace(figure, layout=self._last_layout)
                self.nodes_moved.emit(moved)
            self._refresh()

    def _keep_own(self, layouts: PaneLayouts) -> None:
        """Take note of a drag, without moving the cameras."""
        self._pane_layouts[self.kind] = layouts
        self._drawn |= {view: self._own_layout(view) for view in self.views}

    def _offer_states(self, variable: str, at: QPoint) -> None:
        if not self.offers_states:
            self.title_clicked.emit(variable)
            return
        menu = StateMenu(self._figure.network.node(variable), self._figure.display, self)
        menu.state_clicked.connect(self.state_clicked)
        menu.title_clicked.connect(self.title_clicked)
        menu.finding_cleared.connect(self.finding_cleared)
        menu.popup(at)


def _subtree(figure: Figure, variables: Collection[str]) -> Layout[int] | None:
    """The cliques that hold these variables' tables and those between them, drawn together."""
    network, tree, whole = figure.network, figure.tree, figure.tree_layout
    if tree is None or whole is None:
        return None
    inside = set(map(network.index, variables))
    homes = {tree.home[v] for v in inside}
    if len(homes) <= _MOST_TO_REARRANGE:
        return layout_tree(network, tree, only=homes)
    kept = {c: place for c, place in whole.positions.items() if tree.cliques[c] & inside}
    return replace(whole, positions=kept)
