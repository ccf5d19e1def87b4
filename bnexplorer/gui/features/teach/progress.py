"""Which page of the lesson is open, and how a clicker moves through its pages and their walks."""

from collections.abc import Callable
from functools import partial

from msgspec import structs

from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.model import BNExplorerError
from bnexplorer.model.lesson import GRAPH_TABS, ExerciseKind, LessonPage, WalkKind
from bnexplorer.workers.playback import Playback
from bnexplorer.workers.slides import Place
from bnexplorer.workspace import lesson_editing
from bnexplorer.workspace.events import Event
from bnexplorer.workspace.lessons import (
    LessonFile,
    built_in_lessons,
    opening_state,
    page_query,
    turn_to,
)
from bnexplorer.workspace.state import Change

_TOPIC = "lesson"


class LessonProgress:
    def __init__(self, shell: Shell, playback: Playback) -> None:
        self._shell, self._playback = shell, playback
        self.number: int | None = None
        """Of the page on show."""
        self.editing = False
        self.changed: Event[[]] = Event()
        shell.workspace.changed.connect(self._on_change)

    @property
    def page(self) -> LessonPage | None:
        pages, number = self._shell.state.lesson.pages, self.number
        return pages[number] if number is not None and number < len(pages) else None

    @property
    def hides_answers(self) -> bool:
        """Whether a student has a question in front of them. Its author may look anywhere."""
        return self._playback.asking is not None and not self.editing

    def on_offer(self) -> list[tuple[str, Callable[[], None]]]:
        """The lesson in this file, then the built-in ones, each with a function that starts it."""
        files, own = built_in_lessons(), self._shell.state.lesson
        offer: list[tuple[str, Callable[[], None]]] = [
            (f.title, partial(self.open, f)) for f in files
        ]
        if own.pages and all(own.pages != file.pages for file in files):
            offer.insert(0, (f"In this file: {own.title or 'a lesson'}", partial(self.turn_to, 0)))
        return offer

    def set_editing(self, editing: bool) -> None:
        self.editing = editing
        self.changed.emit()

    def open(self, file: LessonFile) -> None:
        shell = self._shell
        shell.load(opening_state, file, then=lambda state: shell.start_work(state, file.title))

    def turn_to(self, number: int) -> None:
        """Past the last page, the lesson ends."""
        shell, playback = self._shell, self._playback
        shell.interrupting.emit()
        if not 0 <= number < len(shell.state.lesson.pages):
            self.end()
            return
        shell.banner.dismiss(_TOPIC)
        self.mark(number)
        page = shell.state.lesson.pages[number]
        try:
            shell.workspace.do(turn_to, number)
            query = page_query(shell.state, number)
        except BNExplorerError as error:
            shell.banner.say(_TOPIC, str(error), error=True)
            query = None
        shell.workspace.select(filter(None, [shell.state.target]))
        if query:
            playback.open_query(query, _opening_place(page))
        else:
            playback.close()
            shell.canvas.set_tab(GRAPH_TABS.index(page.view))
            shell.canvas.fit()

    def turn(self, by: int) -> None:
        """To the next page or the previous one; or, by 0, back to this page's scene."""
        if self.number is not None and self.number + by >= 0:
            self.turn_to(self.number + by)

    def mark(self, number: int) -> None:
        """Make a page the current one, and leave the scene as it is."""
        self._shell.set_mode(Mode.TEACH)
        self.number = number
        self.changed.emit()

    def end(self) -> None:
        if self.number is not None:
            self.number = None
            if self._playback.query and isinstance(self._playback.query.kind, ExerciseKind):
                self._playback.close()
            self.changed.emit()

    def step(self, by: int) -> None:
        """One step on or back. At either end of the page's part of the walk, turn the page."""
        playback, page = self._playback, self.page
        slide, step = playback.slide, playback.step
        if page is None:
            if step is not None:
                playback.go(step + by)
        elif slide and step is not None and step != self._end_of_page(page, by):
            playback.go(step + by)
        elif slide or playback.error or not playback.query:
            self.turn(by)

    def keep_scene(self) -> None:
        """As a new page, after the current one."""
        shell = self._shell
        shell.set_mode(Mode.TEACH)  # First, since it unrolls a dynamic network.
        number = len(shell.state.lesson.pages) if self.number is None else self.number + 1
        shell.do(lesson_editing.add_page, number, self.with_scene(LessonPage()))
        self.mark(number)

    def with_scene(self, page: LessonPage) -> LessonPage:
        """The page's text and exercise, with all that is on show."""
        query, slide = self._playback.query, self._playback.slide
        page = lesson_editing.with_scene(page, self._shell.state)
        if query is None:
            view = GRAPH_TABS[self._shell.canvas.tab]
            return structs.replace(page, view=view, walk=None, chapter="", step=0, until="")
        page = structs.replace(page, subject=slide.subject if slide else query.subject)
        if not isinstance(query.kind, WalkKind):
            return structs.replace(page, exercise=query.kind, cost=query.cost)
        chapter, step, _ = slide.place if slide else Place()
        until = page.until and chapter
        return structs.replace(page, walk=query.kind, chapter=chapter, step=step, until=until)

    def _end_of_page(self, page: LessonPage, direction: int) -> int:
        """The step at which the page turns, for someone going in this direction."""
        slide, step = self._playback.slide, self._playback.step or 0
        assert slide is not None
        if direction > 0:
            last = slide.end_of(page.until)
            return last if step <= last else slide.length - 1
        chapter, offset, _ = _opening_place(page)
        first = slide.chapters.get(chapter, 0) + offset
        return first if step >= first else 0

    def _on_change(self, change: Change) -> None:
        state, shell = change.after, self._shell
        if change.touches("network") or (self.number is not None and self.page is None):
            self.end()  # Its words were about the network as it was.
        elif change.touches("lesson"):
            self.changed.emit()
        if change.opened:
            self.set_editing(False)
        if change.opened and state.lesson.pages:
            shell.loop.post(self._start_or_offer)

    def _start_or_offer(self) -> None:
        """Findings that were saved beside the lesson are not swept away unasked."""
        state = self._shell.state
        if state.shows_lesson_page:
            self.turn_to(0)
        elif state.lesson.pages:
            start = {"Start the Lesson": lambda: self.turn_to(0)}
            self._shell.banner.say(_TOPIC, "This file holds a lesson.", start)


def _opening_place(page: LessonPage) -> Place:
    return Place() if page.exercise else Place(page.chapter, page.step)
