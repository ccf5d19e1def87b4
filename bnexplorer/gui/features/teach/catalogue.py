"""The panel of Teach mode: the lessons to take, or the one that is being written."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from bnexplorer.gui.features.teach.authoring import LessonEditor
from bnexplorer.gui.features.teach.progress import LessonProgress
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, label


class LessonsPanel(QStackedWidget):
    def __init__(self, shell: Shell, progress: LessonProgress) -> None:
        super().__init__()
        self._progress = progress
        self.titles = QListWidget()
        self.titles.setAccessibleName("Lessons")
        self.titles.setSpacing(2)
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.titles.setCursor(Qt.CursorShape.PointingHandCursor)
        for chosen in (self.titles.clicked, self.titles.activated):
            chosen.connect(lambda index: progress.on_offer()[index.row()][1]())
        write = button("Write Your Own", shell.actions["edit_lesson"].trigger)
        words = "Take a lesson, or choose a tab to step through an algorithm on this network."
        self._catalogue, self.editor = QWidget(), LessonEditor(shell, progress)
        self._catalogue.setLayout(
            column(label(words, "muted", True), self.titles, write, margin=10)
        )
        self.addWidget(self._catalogue)
        self.addWidget(self.editor)
        shell.watch(self._refresh, progress.changed)

    def _refresh(self) -> None:
        self.setCurrentWidget(self.editor if self._progress.editing else self._catalogue)
        self.titles.clear()
        self.titles.addItems([title for title, _ in self._progress.on_offer()])
