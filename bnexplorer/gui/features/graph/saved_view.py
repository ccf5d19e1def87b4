"""The view that a workspace file keeps: the tab, where each graph looks, and what is shown."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QPointF

from bnexplorer.formats.bnx.view import Camera, Graph, SavedView, Tab
from bnexplorer.gui import canvas
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.workspace.state import Change

_TABS: tuple[Tab, ...] = get_args(Tab)
_GRAPHS: tuple[Graph, ...] = get_args(Graph)
_TWINS: dict[Graph, Graph] = {"dag": "moral", "moral": "dag"}
"""These are one picture, so the second to be shown looks where the first does by then."""
_TOGGLES = {
    "compact": "compact_nodes",
    "names_only": "names_only",
    "arc_strengths": "arc_strengths",
    "fill_in": "fill_in_edges",
    "legend": "legend",
    "minimap": "minimap",
}


def install(shell: Shell) -> None:
    views = shell.canvas
    # A graph is drawn, and fitted, only when it is first shown.
    waiting: dict[Graph, Camera | None] = {}

    def aim(graph: Graph) -> None:
        pane = views.panes[canvas.View(graph)]
        if graph in waiting and pane.scene and not pane.isHidden():
            camera, twin = waiting.pop(graph), _TWINS.get(graph)
            _point(shell, graph, _camera(shell, twin) if twin and twin not in waiting else camera)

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
            for graph in _GRAPHS:
                waiting[graph] = view.cameras.get(graph)
                _point(shell, graph, waiting[graph])
                aim_soon(graph)

    for graph in _GRAPHS:
        views.panes[canvas.View(graph)].scene_changed.connect(partial(aim_soon, graph))
    shell.workspace.changed.connect(on_change)


def _camera(shell: Shell, graph: Graph) -> Camera | None:
    pane = shell.canvas.panes[canvas.View(graph)]
    centre = round(pane.looking_at.x(), 1), round(pane.looking_at.y(), 1)
    rearranged = shell.canvas.rearranged(canvas.View(graph))
    return None if pane.fitted or rearranged else Camera(centre, pane.zoom)


def _point(shell: Shell, graph: Graph, camera: Camera | None) -> None:
    pane = shell.canvas.panes[canvas.View(graph)]
    if camera:
        pane.look_at(QPointF(*camera.centre), camera.zoom)
    else:
        pane.fit()


def current_view(shell: Shell) -> SavedView:
    cameras = {graph: camera for graph in _GRAPHS if (camera := _camera(shell, graph))}
    shown = {field: shell.actions[action].isChecked() for field, action in _TOGGLES.items()}
    return SavedView(_TABS[shell.canvas.tab], cameras, **shown)
