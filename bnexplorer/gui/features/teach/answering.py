"""The row in which a student answers an exercise, by typing or by clicking on the picture."""

from PySide6.QtWidgets import QLineEdit, QWidget

from bnexplorer.gui.widgets.basic import button, label, row
from bnexplorer.model.lesson import ExerciseKind
from bnexplorer.workers.playback import Playback

_PROMPTS = {
    ExerciseKind.PRUNED: "Click or type the variables, or type none",
    ExerciseKind.INDEPENDENT: "",
    ExerciseKind.POSTERIOR: "Such as 0.25, 25 % or 1/4",
    ExerciseKind.ORDERING: "Click or type the variables in order",
    ExerciseKind.MESSAGES: "Click the ports, or type messages such as C1>C2, or none",
}


class AnswerBar(QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self.field = QLineEdit()
        self.field.setAccessibleName("Your answer")
        self.check = button("Check", lambda: playback.answer(self.field.text().strip()), "primary")
        self.yes = button("Yes", lambda: playback.answer("yes"))
        self.no = button("No", lambda: playback.answer("no"))
        self.solution = button("Show the Solution", lambda: playback.go(1))
        self.field.returnPressed.connect(self.check.click)
        answers = self.field, self.check, self.yes, self.no
        self.setLayout(layout := row(label("Your answer", "muted"), *answers, None, self.solution))
        layout.setContentsMargins(14, 4, 8, 4)
        layout.setStretchFactor(self.field, 100)
        playback.switched.connect(self.field.clear)

    def refresh(self) -> None:
        self.setVisible(bool(kind := self._playback.asking) and not self._playback.error)
        if kind:
            self.field.setPlaceholderText(_PROMPTS[kind])
            for widget in (self.field, self.check, self.yes, self.no):
                by_buttons = kind is ExerciseKind.INDEPENDENT
                widget.setVisible((widget in (self.yes, self.no)) == by_buttons)

    def toggle(self, item: str) -> None:
        """Add an item to the end of the answer, or take it out."""
        text = f", {self.field.text().strip(' ,')}, "
        text = text.replace(f", {item}, ", ", ") if f", {item}, " in text else text + item
        self.field.setText(text.strip(" ,"))
