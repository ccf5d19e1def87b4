"""Saving or copying the step on show, or the whole walk."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog

from bnexplorer.formats.files import write_atomically
from bnexplorer.gui.dialogs import ask_where_to_save
from bnexplorer.gui.export.devices import (
    KINDS,
    Drawing,
    checked_suffix,
    encode,
    encode_pdf,
)
from bnexplorer.gui.features.teach.pages import draw_page, encode_gif
from bnexplorer.gui.features.teach.scenes import Setting
from bnexplorer.gui.sharing import copy_png
from bnexplorer.gui.shell import Shell
from bnexplorer.gui.writing import write_in_turn
from bnexplorer.model import Cancelled
from bnexplorer.workspace.playback import Playback
from bnexplorer.workspace.slides import Numbers, Slide, all_steps

ACTIVITY = "Saving the walk"
_WALK_KINDS = {"PDF with a page per step": ".pdf", "Animated image": ".gif"}
_ENCODERS = {".pdf": encode_pdf, ".gif": encode_gif}
MOST_STEPS = {".pdf": 10_000, ".gif": 300}
"""A GIF's frames are all in memory at once."""


def save_step(shell: Shell, playback: Playback, setting: Setting) -> None:
    query, slide, numbers = playback.query, playback.slide, playback.numbers
    if not (query and slide):
        return

    def write(path: Path) -> None:
        page = draw_page(setting, slide, numbers, shell.theme)
        write_atomically(path, encode(page, checked_suffix(path)))

    if path := ask_where_to_save(shell, "Save Step", KINDS, f"-{query.kind}-{slide.number + 1}"):
        shell.attempt(lambda: write(path), f"Saved {path.name}.")


def copy_step(shell: Shell, playback: Playback, setting: Setting) -> None:
    if slide := playback.slide:
        page = partial(draw_page, setting, slide, playback.numbers, shell.theme)
        shell.attempt(lambda: copy_png(encode(page(), ".png")), "Copied the step.")


def save_walk(shell: Shell, playback: Playback, setting: Setting) -> None:
    query = playback.query
    if not (query and playback.slide):
        return
    path = ask_where_to_save(shell, "Save Walk", _WALK_KINDS, f"-{query.kind}")
    if path is None:
        return
    if (suffix := path.suffix.lower()) not in _ENCODERS:
        refusal = f"The name of a walk must end in .pdf or .gif: {path.name!r}."
        shell.banner.say(ACTIVITY, refusal, error=True)
        return

    def write(steps: Sequence[tuple[Slide, Numbers]]) -> None:
        write_atomically(path, _ENCODERS[suffix](_pages(shell, setting, steps)))

    def finish(steps: Sequence[tuple[Slide, Numbers]]) -> None:
        shell.attempt(lambda: write(steps), f"Saved {path.name}.")

    work = partial(all_steps, setting.network, query, MOST_STEPS[suffix])
    write_in_turn(shell, ACTIVITY, path, work, finish)


def _pages(
    shell: Shell, setting: Setting, steps: Sequence[tuple[Slide, Numbers]]
) -> Iterator[Drawing]:
    progress = QProgressDialog(f"{ACTIVITY}…", "Cancel", 0, len(steps), shell.window)
    progress.setWindowModality(Qt.WindowModality.WindowModal)
    progress.setMinimumDuration(300)
    try:
        for done, step in enumerate(steps):
            progress.setValue(done)  # This lets the window repaint.
            if progress.wasCanceled():
                raise Cancelled("The walk was not saved.")
            yield draw_page(setting, *step, shell.theme)
    finally:
        progress.reset()
        progress.deleteLater()
