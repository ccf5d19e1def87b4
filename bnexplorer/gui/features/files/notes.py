"""Free text that is saved with the workspace."""

from dataclasses import replace
from functools import partial

from bnexplorer.gui.features.editing.fields import TextField
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.workspace.commands.exploring import Edit
from bnexplorer.workspace.state import State

_PAUSE_MS = 500
"""Typing becomes a step to undo when it pauses for this long."""


def install(shell: Shell) -> None:
    dock = shell.add_panel("notes", "Notes", partial(_panel, shell), "right", modes=tuple(Mode))
    tip = "Your own words, saved with the workspace"
    shell.add_action("notes", "Edit/network", "No&tes", lambda: dock.reveal().setFocus(), tip=tip)


def _panel(shell: Shell) -> TextField:
    panel = TextField(shell, "Notes", lambda text: shell.do(_set_notes, text), _PAUSE_MS)
    panel.setPlaceholderText("Sources, assumptions, things to do. Saved with the workspace.")
    panel.setStyleSheet("")  # It fills its dock, and needs no frame.
    panel.document().setDocumentMargin(10)
    panel.document().setModified(False)
    shell.watch(lambda: panel.show_value(None, shell.state.notes), shell.workspace.changed)
    return panel


def _set_notes(state: State, notes: str) -> Edit:
    return Edit("edit the notes", replace(state, notes=notes))
