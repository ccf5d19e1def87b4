"""The view that a workspace file keeps: the tab, where each graph looks, and what is shown."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QPointF

from bnexplorer.formats.bnx_schema import Camera, Graph, Tab, View
from bnexplorer.gui import canvas
from bnexplorer.gui.shell import Shell
from bnexplorer.workspace.commands import Positions
from bnexplorer.workspace.state import Change

_TABS: tuple[Tab, ...] = get_args(Tab)
_GRAPHS: tuple[Graph, ...] = get_args(Graph)
_TOGGLES = {
    "compact": "Compact Nodes",
    "fill_in": "Fill-in Edges",
    "legend": "Legend",
    "minimap": "Minimap",
}


def install(shell: Shell) -> None:
    views = shell.canvas
    shell.add_toggle("View/graph", "Compact &Nodes", views.set_compact, tip="Names without bars")
    shell.add_toggle("View/graph", "M&inimap", views.set_minimap_visible, on=True)
    waiting: dict[Graph, Camera] = {}  # A graph is drawn, and fitted, only when it is first shown.

    def aim(graph: Graph) -> None:
        pane = views.panes[canvas.View(graph)]
        if graph in waiting and pane.scene and not pane.isHidden():
            _point(shell, graph, waiting.pop(graph))
            if graph != "cliques":  # From now on, each of these two follows the other.
                waiting.pop("dag", None)
                waiting.pop("moral", None)

    def aim_soon(graph: Graph) -> None:
        if graph in waiting:  # Not now, because selecting the target may yet pan the graph.
            shell.loop.post(partial(aim, graph))

    def on_change(change: Change) -> None:
        if change.opened:
            waiting.clear()
        if change.opened and (view := shell.workspace.view):
            views.set_tab(_TABS.index(view.tab))
            for field, action in _TOGGLES.items():
                shell.actions[action].setChecked(getattr(view, field))
            waiting.update(view.cameras)
            for graph in _GRAPHS:
                _point(shell, graph, view.cameras.get(graph))
                aim_soon(graph)

    for graph in _GRAPHS:
        views.panes[canvas.View(graph)].scene_changed.connect(partial(aim_soon, graph))
    shell.workspace.changed.connect(on_change)


def _point(shell: Shell, graph: Graph, camera: Camera | None) -> None:
    pane = shell.canvas.panes[canvas.View(graph)]
    if camera:
        pane.look_at(QPointF(*camera.centre), camera.zoom)
    else:
        pane.fit()


def current_view(shell: Shell) -> View:
    cameras = {}
    for graph in _GRAPHS:
        pane = shell.canvas.panes[canvas.View(graph)]
        if not pane.fitted:
            centre = pane.visible_area().center()
            cameras[graph] = Camera((round(centre.x(), 1), round(centre.y(), 1)), pane.zoom)
    shown = {field: shell.actions[action].isChecked() for field, action in _TOGGLES.items()}
    return View(_TABS[shell.canvas.tab], cameras, **shown)


def laid_out(shell: Shell) -> Positions:
    """Where the nodes stand that the user has not moved."""
    layout = shell.computations.layout.result
    return layout.positions if layout else {}
