"""The two bars at the top of Teach mode: the walks, and the page of the lesson."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QMenu, QTabBar, QToolButton, QWidget

from bnexplorer.gui.features.teach.progress import LessonProgress
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, flat_button, label, row
from bnexplorer.model.lesson import ExerciseKind, WalkKind
from bnexplorer.workers.playback import Playback

_TABS = {
    None: ("Network", "The graph with its posteriors"),
    WalkKind.SEPARATION: ("d-separation", "Click a name to test it against the target"),
    WalkKind.PRUNING: ("Pruning", "Click a name to see why it is kept or pruned"),
    WalkKind.ELIMINATION: ("VE", "Click a name to sum it out next"),
    WalkKind.BUILDING: ("Building the tree", "Click a name to eliminate it, or see its subtree"),
    WalkKind.PROPAGATION: ("CTP", "Click a name to ask, a state to observe, a port to read it"),
    WalkKind.CALIBRATION: ("Calibration", "Click a state to observe, a port to read it"),
    WalkKind.BOTH: ("VE beside CTP", "Click a name to ask, a state to observe, a port to read it"),
}


def hint_for(kind: WalkKind) -> str:
    return _TABS[kind][1]


class WalkBar(QWidget):
    def __init__(
        self, shell: Shell, playback: Playback, progress: LessonProgress, lessons: QMenu
    ) -> None:
        super().__init__()
        self._playback, self._progress = playback, progress
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.setStyleSheet("QTabBar::tab { padding: 7px 8px; }")  # To fit beside a panel.
        self.tabs.setAccessibleName("Walks")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for number, (title, tip) in enumerate(_TABS.values()):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(number, tip)
        self._exercise_tab = self.tabs.addTab("Exercise")
        self.tabs.currentChanged.connect(self._open)
        actions, more = shell.actions, QMenu(self, toolTipsVisible=True)
        for group in (
            ("keep_page", "edit_lesson"),
            ("step_tables", "follow_step"),
            ("save_step", "save_walk", "save_walk_table", "save_worksheet"),
        ):
            more.addActions([actions[action] for action in group])
            more.addSeparator()
        presenting = actions["presentation_mode"]
        self.present = flat_button("Present", "Presentation mode (F11)", presenting.toggle)
        presenting.toggled.connect(self._show_presenting)
        self._show_presenting(presenting.isChecked())
        buttons = _menu_button("Lessons", lessons), self.present, _menu_button("More", more)
        self.setLayout(layout := row(self.tabs, None, *buttons, spacing=2))
        layout.setContentsMargins(4, 0, 8, 0)
        shell.watch(self._refresh, playback.switched, playback.changed, progress.changed)

    def _show_presenting(self, on: bool) -> None:
        self.present.setText("Leave" if on else "Present")

    def _open(self, tab: int) -> None:
        if kind := list(_TABS)[tab]:
            self._playback.open(kind)
        else:
            self._playback.close()

    def _refresh(self) -> None:
        kind = self._playback.query.kind if self._playback.query else None
        tab = self._exercise_tab if isinstance(kind, ExerciseKind) else list(_TABS).index(kind)
        with QSignalBlocker(self.tabs):
            self.tabs.setTabVisible(self._exercise_tab, tab == self._exercise_tab)
            self.tabs.setCurrentIndex(tab)
            for other in range(self._exercise_tab):
                self.tabs.setTabEnabled(other, not self._progress.hides_answers)


class LessonBar(QFrame):
    def __init__(self, shell: Shell, progress: LessonProgress) -> None:
        super().__init__()
        self._shell, self._progress = shell, progress
        self.heading, self.text = label(role="heading", wrap=True), label(wrap=True)
        self.text.setObjectName("lesson")
        self.back = button("Back", lambda: progress.turn(-1), tip="Ctrl+Page Up")
        self.next = button("Next", lambda: progress.turn(1), "primary", "Ctrl+Page Down")
        for turner in (self.back, self.next):
            turner.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the walk.
        close = flat_button("✕", "End the lesson", progress.end)
        words = column(self.heading, self.text, spacing=1)
        self.setLayout(layout := row(words, self.back, self.next, close, spacing=8))
        layout.setContentsMargins(14, 6, 8, 6)
        layout.setStretch(0, 1)
        shell.watch(self._restyle, shell.theme_changed)
        shell.watch(self._refresh, progress.changed)

    def _refresh(self) -> None:
        lesson, number, page = self._shell.state.lesson, self._progress.number, self._progress.page
        self.setVisible(page is not None)
        if page is not None and number is not None:
            place = f"{number + 1} of {len(lesson.pages)}"
            self.heading.setText(f"{lesson.title or 'Lesson'}  ·  {place}")
            self.text.setText(page.text)
            self.back.setEnabled(number > 0)
            self.next.setText("Next" if number + 1 < len(lesson.pages) else "Finish")

    def _restyle(self) -> None:
        self.setStyleSheet(f"LessonBar {{ background: {self._shell.theme.accent_soft} }}")


def _menu_button(text: str, menu: QMenu) -> QToolButton:
    opener = flat_button(f"{text} ▾", text, lambda: None)
    opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    opener.setStyleSheet("QToolButton::menu-indicator { image: none; }")
    opener.setMenu(menu)
    return opener
