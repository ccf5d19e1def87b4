"""Which walk is open and at which step. It follows the workspace's question."""

from dataclasses import replace

from bnexplorer.inference.ctp import Port
from bnexplorer.model.lesson import ExerciseKind, WalkKind
from bnexplorer.teaching.building import SUBTREE
from bnexplorer.teaching.frames import Graphs
from bnexplorer.teaching.independence import TRAILS
from bnexplorer.teaching.pruning import WHY
from bnexplorer.teaching.tables import TablePage
from bnexplorer.teaching.walk import EarlierQuery, WalkQuery
from bnexplorer.workers.computations import Computations
from bnexplorer.workers.live_query import CoalescingEvent
from bnexplorer.workers.slides import Place, Slide, StepTables, TableRequest, read_table, show_step
from bnexplorer.workers.worker import Activity, Job
from bnexplorer.workspace.events import Event
from bnexplorer.workspace.lesson_editing import set_own_ordering
from bnexplorer.workspace.lessons import walk_query
from bnexplorer.workspace.state import Change
from bnexplorer.workspace.workspace import Workspace

ACTIVITY = Activity("walk", "Preparing the step")
_START = Place()
_ABOUT_THE_SUBJECT = {
    WalkKind.SEPARATION: TRAILS,
    WalkKind.PRUNING: WHY,
    WalkKind.BUILDING: SUBTREE,
}


class Playback:
    """`graphs`, `slide`, `tables` and `page` are None unless they belong to the current query."""

    def __init__(self, workspace: Workspace, computations: Computations) -> None:
        self._workspace = workspace
        self._worker = computations.worker(ACTIVITY)
        self._job: Job | None = None
        self._place = _START
        self.query: WalkQuery | None = None
        self.graphs: Graphs | None = None
        self.slide: Slide | None = None
        self.tables: StepTables | None = None
        self.request: TableRequest | None = None
        """The one table that is being read, in place of all the step's."""
        self.page: TablePage | None = None
        self.error = ""
        self.shows_tables = True
        self.changed = CoalescingEvent(self._worker.loop)
        self.switched: Event[[]] = Event()
        """When a walk opens or closes."""
        workspace.changed.connect(self._on_change)

    @property
    def step(self) -> int | None:
        """The step last asked for, so that keys pressed in a hurry all count. None if unknown."""
        place = self._place
        return None if place.chapter or place.eliminating else place.offset

    @property
    def asking(self) -> ExerciseKind | None:
        """The kind of exercise whose question is on show."""
        kind = self.query.kind if self.query else None
        return kind if isinstance(kind, ExerciseKind) and self.step == 0 else None

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def open(self, kind: WalkKind | ExerciseKind) -> None:
        """A walk through the workspace's question."""
        self.open_query(walk_query(self._workspace.state, kind), _START)

    def open_query(self, query: WalkQuery, place: Place) -> None:
        self._ask(query, place)
        self.switched.emit()

    def close(self) -> None:
        if self.query:
            self.query = self.graphs = self.slide = self.tables = self.request = self.page = None
            self._worker.cancel()
            self.switched.emit()

    def go(self, step: int) -> None:
        step = max(0, min(step, self.slide.length - 1) if self.slide else step)
        if self.query and (step != self.step or not (self.slide or self.busy)):
            self._place = Place(offset=step)
            self._request_step()

    def read(self, table: int | Port, page: int = 0) -> None:
        if self.query and self.slide and self.slide.number == self.step:
            self.request, self.page = TableRequest(table, page), None
            network = self._workspace.state.network
            self._follow(
                self._worker.submit(read_table, network, self.query, self.step, self.request)
            )

    def set_shows_tables(self, shown: bool) -> None:
        """Show all the step's tables, or none. Either ends the reading of one."""
        self.shows_tables = shown
        self._request_step()

    def eliminate_next(self, variable: str) -> bool:
        """Add the variable to the lecturer's ordering at this step, if it is still there."""
        if not (self.query and self.slide and variable in self.slide.frame.choices):
            return False
        first = (*self.slide.frame.eliminated, variable)
        self._workspace.do(set_own_ordering, first, self.query.ordering.prune)
        self._place = Place(eliminating=variable)
        self._request_step()
        return True

    def set_subject(self, variable: str) -> None:
        """Show the variable's trails to the target, or its subtree."""
        if (query := self.query) and isinstance(query.kind, WalkKind):
            self._ask(
                replace(query, subject=variable), Place(_ABOUT_THE_SUBJECT.get(query.kind, ""))
            )

    def answer(self, attempt: str) -> None:
        """Have an answer to the exercise marked."""
        if self.query:
            self._ask(replace(self.query, attempt=attempt), _START)

    def _on_change(self, change: Change) -> None:
        old, state = self.query, change.after
        if old is None:
            return
        if change.opened or not state.network.nodes:
            self.close()
            return
        query = replace(walk_query(state, old.kind), subject=old.subject, cost=old.cost)
        if change.touches("network", "unfinished", "ordering"):
            self._ask(query, _START)
        elif change.touches("own_ordering"):  # The ports were another tree's.
            self._ask(query, Place(self.slide.place.chapter) if self.slide else self._place)
        elif change.touches("evidence", "target"):
            earlier, sent = old.earlier, self.slide.frame.sent if self.slide else 0
            if old.target and (sent or earlier):
                earlier += (EarlierQuery(old.evidence, old.target, sent),)
            if (
                old.kind is WalkKind.SEPARATION and self.slide
            ):  # The same pair, given other findings.
                query = replace(query, subject=self.slide.subject)
            stays = old.kind in (WalkKind.BUILDING, WalkKind.SEPARATION) and self.slide
            place = self.slide.place if stays and self.slide else _START
            self._ask(replace(query, earlier=earlier), place)

    def _ask(self, query: WalkQuery, place: Place) -> None:
        self.query, self._place = query, place
        self.graphs = self.slide = None
        self._request_step()

    def _request_step(self) -> None:
        state = self._workspace.state
        self.tables = self.request = self.page = self._job = None
        if self.query and not state.unfinished:
            wanted = self._place, self.graphs is None, self.shows_tables
            self._follow(self._worker.submit(show_step, state.network, self.query, *wanted))
        else:
            self._worker.cancel()
            self.error = state.unfinished
            self.changed.emit_soon()

    def _follow(self, job: Job) -> None:
        self._job, self.error = job, ""
        job.result.connect(self._on_result)
        job.failed.connect(lambda error: setattr(self, "error", str(error)))
        job.ended.connect(lambda: self._on_end(job))
        self.changed.emit_soon()

    def _on_result(self, result: Graphs | Slide | StepTables | TablePage) -> None:
        if isinstance(result, Graphs):
            self.graphs = result
        elif isinstance(result, Slide):
            self.slide, self._place = result, Place(offset=result.number)
        elif isinstance(result, StepTables):
            self.tables = result
        else:
            self.page = result
        self.changed.emit_soon()

    def _on_end(self, job: Job) -> None:
        if job is self._job and self.query:
            awaited = (
                self.page if self.request else self.tables if self.shows_tables else self.slide
            )
            if awaited is None:
                self.error = self.error or "Cancelled."
            self.changed.emit()
