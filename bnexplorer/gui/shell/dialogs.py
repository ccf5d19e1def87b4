"""The questions that the window asks: which file, which sample, and whether to go on."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QListWidget,
    QMessageBox,
    QWidget,
)

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, label, row
from bnexplorer.workspace.gallery import Sample, samples

_Button = QDialogButtonBox.StandardButton

POINTS_SHOWN = 8


def _last_folder(shell: Shell) -> Path:
    return Path(str(shell.settings.value("folder", "")) or Path.cwd())


def remember_folder(shell: Shell, path: Path) -> None:
    shell.settings.setValue("folder", str(path.parent))


def ask_what_to_open(shell: Shell, title: str, kind: str, extensions: Iterable[str]) -> Path | None:
    """Ask for a file of a `kind`, though any other may be chosen."""
    patterns = " ".join(f"*{extension}" for extension in extensions)
    name, _ = QFileDialog.getOpenFileName(
        shell.window,
        title,
        str(_last_folder(shell)),
        f"{kind} ({patterns});;All files (*)",
        options=QFileDialog.Option.HideNameFilterDetails,
    )
    if not name:
        return None
    remember_folder(shell, Path(name))
    return Path(name)


def ask_for_file(
    parent: QWidget, title: str, kinds: Mapping[str, str], stem: str, folder: str = ""
) -> Path | None:
    """Ask for a file of one of the `kinds`, which map a name to an extension such as ".png"."""
    filters = {f"{name} (*{extension})": extension for name, extension in kinds.items()}
    dialog = QFileDialog(parent, title, folder)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    # The dialog adds the extension itself, so that it asks before replacing the right file.
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(f"{stem}{next(iter(kinds.values()))}")
    # Once it has closed, `selectedFiles` may name another file than the one agreed to be replaced.
    accepted: list[str] = []
    dialog.fileSelected.connect(accepted.append)
    path = Path((accepted or dialog.selectedFiles())[-1]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def ask_where_to_save(
    shell: Shell, title: str, kinds: Mapping[str, str], ending: str = "", after: Path | None = None
) -> Path | None:
    """As `ask_for_file`, suggesting the name of the open work, or of the file `after`."""
    stem = (after.name if after else shell.workspace.title).removesuffix(".gz")
    stem = Path(stem).stem if after or shell.workspace.path else stem
    path = ask_for_file(shell.window, title, kinds, stem + ending, str(_last_folder(shell)))
    if path:
        remember_folder(shell, path)
    return path


def confirm(shell: Shell, question: str, points: Sequence[str], verb: str) -> bool:
    """Ask whether to do something despite some points against it. The default is not to."""
    box = _message_box(shell, question, points)
    go_on = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is go_on


def tell(shell: Shell, text: str, points: Sequence[str]) -> None:
    box = _message_box(shell, text, points)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.exec()
    box.deleteLater()


def _message_box(shell: Shell, text: str, points: Sequence[str]) -> QMessageBox:
    bullets = [f"•  {point}" for point in points]
    box = QMessageBox(shell.window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText("\n\n".join([text, *bullets[:POINTS_SHOWN]]))
    if len(bullets) > POINTS_SHOWN:
        box.setInformativeText(f"The details list all {len(bullets):,}.")
        box.setDetailedText("\n".join(bullets))
    return box


class GalleryDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gallery")
        self.resize(680, 380)
        self.titles = QListWidget()
        self.titles.setAccessibleName("Sample networks")
        self.titles.setSpacing(2)
        self.titles.addItems([each.title for each in samples()])
        self._heading = label(role="heading", wrap=True)
        self._description = label(wrap=True)
        self._credit = label(role="muted", wrap=True)
        buttons = QDialogButtonBox(_Button.Open | _Button.Cancel)
        body = row(spacing=16)
        body.addWidget(self.titles, stretch=2)
        body.addLayout(column(self._heading, self._description, self._credit, None, spacing=10), 3)
        self.setLayout(column(body, buttons, margin=14, spacing=12))

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.titles.itemDoubleClicked.connect(self.accept)
        self.titles.currentRowChanged.connect(self._describe)
        self.titles.setCurrentRow(0)

    @property
    def chosen(self) -> Sample:
        return samples()[self.titles.currentRow()]

    def _describe(self) -> None:
        self._heading.setText(self.chosen.title)
        self._description.setText(self.chosen.description)
        self._credit.setText(self.chosen.credit)
