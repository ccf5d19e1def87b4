"""The panel in which a lecturer writes a lesson: its pages, their text and their exercises."""

from collections.abc import Callable
from typing import Any

from msgspec import structs
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from bnexplorer.gui.features.teach.progress import LessonProgress
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, flat_button, row, spin_box
from bnexplorer.model.lesson import ExerciseKind, LessonPage
from bnexplorer.workspace import lesson_editing

_EXERCISES = {
    None: "No exercise",
    ExerciseKind.PRUNED: "Ask which nodes are pruned",
    ExerciseKind.INDEPENDENT: "Ask if X and Y are independent",
    ExerciseKind.POSTERIOR: "Ask for the posterior",
    ExerciseKind.ORDERING: "Ask for an ordering within a cost",
    ExerciseKind.MESSAGES: "Ask which messages are sent again",
}


class _PageText(QPlainTextEdit):
    def __init__(self, left: Callable[[], object]) -> None:
        super().__init__(placeholderText="What to say about this scene", tabChangesFocus=True)
        self._left = left
        self.setAccessibleName("Text of the page")
        self.setStyleSheet("QPlainTextEdit { border: 1px solid palette(mid); border-radius: 6px }")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._left()


class LessonEditor(QWidget):
    def __init__(self, shell: Shell, progress: LessonProgress) -> None:
        super().__init__()
        self._shell, self._progress = shell, progress
        self._shown: tuple[int, LessonPage] | None = None
        """The page that the fields were filled from."""
        self.title = QLineEdit(placeholderText="Title of the lesson")
        self.title.setAccessibleName("Title of the lesson")
        self.pages = QListWidget()
        self.pages.setAccessibleName("Pages")
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text, self.exercise = _PageText(self._commit), QComboBox()
        self.exercise.setAccessibleName("Exercise")
        self.exercise.addItems(list(_EXERCISES.values()))
        self.cost = spin_box(0, 2_000_000_000, 0)
        self.cost.setAccessibleName("Multiplications allowed")
        self.cost.setSpecialValueText("As cheap as the best ordering known")
        self.cost.setSuffix(" multiplications")
        self.cost.setKeyboardTracking(False)
        self.brief = QCheckBox("Turn the page after this part of the walk")
        self.keep = button("Keep Scene as Page", shell.actions["keep_page"].trigger, "primary")
        tip = "Put the current scene on this page, and keep its text"
        self.retake = button("Retake", self._retake, tip=tip)
        self.up = flat_button("↑", "Move the page up", lambda: self._move(-1))
        self.down = flat_button("↓", "Move the page down", lambda: self._move(1))
        self.remove = flat_button("Remove", "Remove the page", self._remove)
        tools = row(self.retake, None, self.up, self.down, self.remove, spacing=4)
        fields = self.text, self.exercise, self.cost, self.brief
        done = flat_button("Done", "Stop editing", lambda: progress.set_editing(False))
        top = row(self.title, done)
        self.setLayout(column(top, self.keep, self.pages, tools, *fields, margin=10))
        self._connect()

    def _connect(self) -> None:
        shell, progress = self._shell, self._progress
        self.title.editingFinished.connect(self._commit)
        self.pages.currentRowChanged.connect(progress.turn_to)
        self.exercise.activated.connect(self._set_exercise)
        self.cost.valueChanged.connect(lambda cost: self._restage(cost=cost or None))
        self.brief.clicked.connect(self._set_brief)
        shell.interrupting.connect(self._commit)
        shell.watch(self._refresh, progress.changed, shell.workspace.changed)

    def _refresh(self) -> None:
        lesson, number, page = self._shell.state.lesson, self._progress.number, self._progress.page
        if not self.title.isModified():
            self.title.setText(lesson.title)
        names = [_summary(n, each) for n, each in enumerate(lesson.pages)]
        with QSignalBlocker(self.pages), QSignalBlocker(self.cost):
            if names != [self.pages.item(n).text() for n in range(self.pages.count())]:
                self.pages.clear()
                self.pages.addItems(names)
            self.pages.setCurrentRow(-1 if page is None or number is None else number)
            self.cost.setValue(min((page and page.cost) or 0, self.cost.maximum()))
        shown = None if page is None or number is None else (number, page)
        if shown != self._shown:
            self._shown = shown
            if self.text.toPlainText() != (text := page.text if page else ""):
                self.text.setPlainText(text)
        for widget in (self.text, self.exercise, self.retake, self.remove):
            widget.setEnabled(page is not None)
        self.up.setEnabled(bool(number))
        self.down.setEnabled(number is not None and number + 1 < len(lesson.pages))
        self.exercise.setCurrentIndex(list(_EXERCISES).index(page.exercise if page else None))
        self.cost.setVisible(page is not None and page.exercise is ExerciseKind.ORDERING)
        self.brief.setVisible(bool(page and page.chapter and not page.exercise))
        self.brief.setChecked(bool(page and page.until))

    def _commit(self) -> None:
        """Hand in whatever has been typed."""
        if self.title.isModified():
            self.title.setModified(False)
            self._shell.do(lesson_editing.set_lesson_title, self.title.text().strip())
        if self._shown and self._shown[1].text != self.text.toPlainText():
            self._change(text=self.text.toPlainText())

    def _change(self, **fields: Any) -> None:
        if self._shown:
            number, page = self._shown
            self._shell.do(lesson_editing.replace_page, number, structs.replace(page, **fields))

    def _restage(self, **fields: Any) -> None:
        self._commit()
        self._change(**fields)
        self._progress.turn(0)

    def _set_exercise(self, index: int) -> None:
        self._restage(exercise=list(_EXERCISES)[index])

    def _set_brief(self, brief: bool) -> None:
        if page := self._progress.page:
            self._change(until=page.chapter if brief else "")

    def _retake(self) -> None:
        self._commit()
        if page := self._progress.page:
            self._restage(**structs.asdict(self._progress.with_scene(page)))

    def _move(self, by: int) -> None:
        self._commit()
        if (number := self._progress.number) is not None:
            self._shell.do(lesson_editing.move_page, number, number + by)
            self._progress.mark(number + by)

    def _remove(self) -> None:
        self._commit()
        if (number := self._progress.number) is not None:
            self._shell.do(lesson_editing.remove_page, number)
            self._progress.turn_to(min(number, len(self._shell.state.lesson.pages) - 1))


def _summary(number: int, page: LessonPage) -> str:
    start = " ".join(page.text.split())[:80]
    return f"{number + 1}. {'Exercise: ' * bool(page.exercise)}{start or '(no text)'}"
