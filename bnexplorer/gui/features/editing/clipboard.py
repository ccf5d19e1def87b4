"""Cut, Copy, Paste and Duplicate for nodes. The clipboard carries them between windows."""

from functools import partial

from PySide6.QtCore import QMimeData, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence

from bnexplorer.formats.document import Document
from bnexplorer.gui.canvas import View
from bnexplorer.gui.features.editing.edits import apply
from bnexplorer.gui.features.editing.placing import free_room
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.layout.footprint import node_size
from bnexplorer.model import BNExplorerError
from bnexplorer.model.display import plural
from bnexplorer.workspace.commands import clipboard, structure

NODES = "application/x-bnexplorer-nodes"
Keys = QKeySequence.StandardKey


def install(shell: Shell) -> None:
    def selected() -> bool:
        return bool(shell.workspace.selection)

    def editable() -> bool:
        return selected() and not shell.state.template

    for action_id, text, act, keys, tip, enabled in (
        (
            "select_nodes",
            "Select A&ll Nodes",
            _select_all,
            Keys.SelectAll,
            "To copy or move them",
            None,
        ),
        ("cut_nodes", "Cut Nod&es", _cut, Keys.Cut, "Copy the selection and delete it", editable),
        ("copy_nodes", "C&opy Nodes", _copy, Keys.Copy, "For this window or another", selected),
        ("paste_nodes", "Pa&ste Nodes", _paste, Keys.Paste, "Add the copied nodes", None),
        (
            "duplicate_nodes",
            "&Duplicate Nodes",
            _duplicate,
            "Ctrl+D",
            "Copy them in place",
            editable,
        ),
    ):
        trigger = partial(act, shell)
        action = shell.add_action(action_id, "Edit/clipboard", text, trigger, keys, tip, enabled)
        # Only on the graph, and only while editing: elsewhere these keys are for text and tables.
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        shell.window.removeAction(action)
    pane = shell.canvas.panes[View.DAG]
    pane.addActions([shell.actions["select_nodes"], shell.actions["copy_nodes"]])
    changing = [shell.actions[f"{verb}_nodes"] for verb in ("cut", "paste", "duplicate")]

    def follow_mode(mode: Mode) -> None:
        for action in changing:
            (pane.addAction if mode is Mode.EDIT else pane.removeAction)(action)

    shell.mode_changed.connect(follow_mode)


def _select_all(shell: Shell) -> None:
    shell.workspace.select(shell.state.network.variables)


def _selection(shell: Shell) -> Document:
    places = {**shell.laid_out, **shell.state.positions}
    chosen = {name: places.get(name, (0, 0)) for name in shell.workspace.selection}
    return clipboard.copy_nodes(shell.state, chosen)


def _copy(shell: Shell) -> bool:
    try:
        copied = _selection(shell)
        text = clipboard.as_text(copied)
    except BNExplorerError as error:
        shell.refuse(str(error))
        return False
    data = QMimeData()
    data.setData(NODES, text.encode())
    data.setText("\n".join(copied.positions))
    QGuiApplication.clipboard().setMimeData(data)
    shell.notify(f"Copied {plural(len(copied.positions), 'node')}.")
    return True


def _cut(shell: Shell) -> None:
    if _copy(shell):
        shell.set_mode(Mode.EDIT)
        apply(shell, structure.remove_nodes, shell.workspace.selection)


def _paste(shell: Shell) -> None:
    data = QGuiApplication.clipboard().mimeData()
    if not (data and data.hasFormat(NODES)):
        shell.notify("There are no nodes on the clipboard.")
        return
    try:
        _add(shell, clipboard.from_text(bytes(data.data(NODES).data()).decode(errors="replace")))
    except BNExplorerError as error:
        shell.refuse(str(error))


def _duplicate(shell: Shell) -> None:
    _add(shell, _selection(shell))


def _add(shell: Shell, copied: Document) -> None:
    """In the same arrangement, at the nearest free place to the originals or the view's middle."""
    shell.set_mode(Mode.EDIT)
    pane, bounds = shell.canvas.panes[View.DAG], QRectF()
    for name, (x, y) in copied.positions.items():
        width, height = node_size(copied.network.node(name))
        bounds |= QRectF(x - width / 2, y - height / 2, width, height)
    view = pane.visible_area()
    near = bounds.center() if view.contains(bounds.center()) else view.center()
    room = free_room(pane, bounds.size(), near)
    shift, before = room.center() - bounds.center(), len(shell.state.network.nodes)
    if apply(shell, clipboard.paste_nodes, copied, (round(shift.x()), round(shift.y()))):
        shell.workspace.select(shell.state.network.variables[before:])
        if not view.contains(room):
            shell.canvas.when_rebuilt(shell.canvas.fit)
