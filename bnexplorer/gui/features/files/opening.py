"""Opening a network: by dialog, by dropping it, from the recent files or from the gallery."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from bnexplorer.data.reading import WORKBOOKS
from bnexplorer.formats import FORMATS, FaultyRows
from bnexplorer.gui.features.editing import edit_entry
from bnexplorer.gui.shell.dialogs import GalleryDialog, ask_what_to_open, remember_folder
from bnexplorer.gui.shell.shell import OPENING, Shell
from bnexplorer.gui.widgets.basic import menu_text, tooltip
from bnexplorer.model import BNExplorerError
from bnexplorer.workspace import lessons
from bnexplorer.workspace.documents import Opened, open_document, read_sample
from bnexplorer.workspace.gallery import sample

MOST_RECENT = 10


def install(shell: Shell) -> None:
    keys = QKeySequence.StandardKey
    tip = "A network in any known format, or a saved workspace"
    shell.add_action("open", "File/open", "&Open…", partial(_choose_file, shell), keys.Open, tip)
    shell.add_menu("File/open", "Open Re&cent", partial(_fill_recent, shell))
    shell.add_action(
        "gallery",
        "File/open",
        "&Gallery…",
        partial(_choose_sample, shell),
        "Ctrl+G",
        "Sample networks",
    )
    shell.add_action("quit", "File/quit", "&Quit", shell.window.close, "Ctrl+Q")
    shell.window.setAcceptDrops(True)
    shell.window.installEventFilter(_DropFilter(shell))


def open_file(shell: Shell, path: Path, unfinished: bool = False) -> None:
    """Read in the background. The current work is replaced only once the file has proved sound.

    With `unfinished`, wrong or missing rows are opened for the user to mend.
    """
    path = path.absolute()

    def explain(error: BNExplorerError) -> None:
        buttons: dict[str, Callable[[], object]] = {}
        if isinstance(error, FaultyRows):
            buttons["Open with Unfinished Rows"] = partial(open_file, shell, path, unfinished=True)
        if path.suffix.lower() in (".csv", ".tsv", ".cas", *WORKBOOKS):
            buttons["Open as Data"] = partial(shell.data_chosen.emit, path)
        elif not shell.state.network.nodes:
            buttons["Open…"] = shell.actions["open"].trigger
            buttons["Gallery…"] = shell.actions["gallery"].trigger
        shell.banner.say(OPENING, str(error), buttons, error=True)

    adopt = partial(_adopt_file, shell, path, unfinished)
    shell.load(open_document, path, unfinished, then=adopt).failed.connect(explain)


def open_sample(shell: Shell, key: str) -> None:
    shell.load(read_sample, key, then=partial(shell.start_work, title=sample(key).title))


def recent_files(shell: Shell) -> list[Path]:
    stored = shell.settings.value("recent", [], list)
    return [Path(str(entry)) for entry in stored] if isinstance(stored, list) else []


def remember_file(shell: Shell, path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_files(shell)]))[:MOST_RECENT]
    shell.settings.setValue("recent", list(map(str, paths)))
    remember_folder(shell, path)


def _adopt_file(shell: Shell, path: Path, unfinished: bool, opened: Opened) -> None:
    workspace = shell.workspace
    before = workspace.fingerprint
    if not shell.may_discard():
        return
    if workspace.fingerprint != before:
        # The work has just been saved, perhaps to this very file.
        open_file(shell, path, unfinished)
        return
    shell.banner.clear()
    workspace.open(opened.state, path.name, path, view=opened.view, fingerprint=opened.fingerprint)
    remember_file(shell, path)
    if unfinished and (drafts := opened.state.drafts):
        variable, rows = next(iter(drafts.items()))
        edit_entry(shell, variable, min(rows))


def _choose_file(shell: Shell) -> None:
    extensions = [
        end + zipped for each in FORMATS for end in each.extensions for zipped in ("", ".gz")
    ]
    kind = "Bayesian networks and lessons"
    if path := ask_what_to_open(shell, "Open a Network", kind, [*extensions, lessons.EXTENSION]):
        open_file(shell, path)


def _choose_sample(shell: Shell) -> None:
    dialog = GalleryDialog(shell.window)
    dialog.accepted.connect(lambda: open_sample(shell, dialog.chosen.key))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _fill_recent(shell: Shell, menu: QMenu) -> None:
    for path in recent_files(shell):
        action = menu.addAction(menu_text(path.name), partial(open_file, shell, path))
        action.setToolTip(tooltip(str(path)))
    if menu.isEmpty():
        menu.addAction("No Recent Files").setEnabled(False)
    else:
        menu.addSeparator()
        menu.addAction("&Clear the List", lambda: shell.settings.remove("recent"))


class _DropFilter(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell = shell

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # Entering and moving are kinds of it.
            return False
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            if event.type() is QEvent.Type.Drop:
                open_file(self._shell, Path(files[0]))
        return bool(files)
