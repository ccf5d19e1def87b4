"""Save As: the network in another tool's format, after saying what that format cannot hold."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop

from bnexplorer.formats import FORMATS
from bnexplorer.gui.dialogs import ask_where_to_save, confirm
from bnexplorer.gui.features.opening import remember_file
from bnexplorer.gui.shell import Shell
from bnexplorer.workspace.documents import losses_on_saving, write_file

ACTIVITY = "Saving"


def install(shell: Shell) -> None:
    shell.add_action(
        "File/save",
        "Save &As…",
        partial(_choose_file, shell),
        "Ctrl+Shift+S",
        "Write the network in a format that other tools read",
        enabled=lambda: shell.state.network.nodes,
    )
    shell.guards.append(partial(_finish_saving, shell))


def save_as(shell: Shell, path: Path) -> None:
    _finish_saving(shell)
    state, layout = shell.state, shell.computations.layout.result
    arguments = (state, layout.positions if layout else {}, path)

    def write(lost: list[str]) -> None:
        question = f"{path.name} cannot hold everything. Save it all the same?"
        if not lost or confirm(shell, question, lost, "Save"):
            shell.run(ACTIVITY, write_file, *arguments, then=written)

    def written(_: None) -> None:
        remember_file(shell, path)
        shell.notify(f"Saved {path.name}.")

    shell.run(ACTIVITY, losses_on_saving, *arguments, then=write)


def _choose_file(shell: Shell) -> None:
    kinds = {each.name: each.extensions[0] for each in FORMATS if each.write}
    if path := ask_where_to_save(shell, "Save the Network As", dict(sorted(kinds.items()))):
        save_as(shell, path)


def _finish_saving(shell: Shell) -> bool:
    """Wait for a save that is under way. False if it fails, so that its message can be read."""
    lane = shell.computations.lanes.get(ACTIVITY)
    if not (lane and lane.busy):
        return True
    while lane.busy:
        turn = QEventLoop()
        shell.loop.post(turn.quit, 0.02)
        turn.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return ACTIVITY not in shell.banner.messages
