"""The lanes of one workspace, and the computations that every part of the window shares."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bnexplorer.graphs.clique_tree import CliqueTree, compile_tree
from bnexplorer.graphs.layout import Layout, layout_network, layout_tree
from bnexplorer.inference.comparison import Comparison, Race
from bnexplorer.model import Evidence, Network
from bnexplorer.workspace.answers import Answers
from bnexplorer.workspace.events import Event, Loop
from bnexplorer.workspace.lane import Job, Lane
from bnexplorer.workspace.live import Live, Question
from bnexplorer.workspace.search import background
from bnexplorer.workspace.state import Change, State
from bnexplorer.workspace.worker import forget, kept
from bnexplorer.workspace.workspace import Workspace

RACE_PATIENCE = 2
"""Seconds after which the race waits only for the targets, since the rest may take minutes."""


class Computations:
    def __init__(self, workspace: Workspace, loop: Loop) -> None:
        self._workspace = workspace
        self._loop = loop
        self._lives: list[Live[Any]] = []
        self.lanes: dict[str, Lane] = {}
        self.lane_added: Event[[str, Lane]] = Event()

        self.answers = Answers(workspace, self.lane("Computing posteriors"))
        self.layout: Live[Layout[str]] = self.live(
            "Laying out",
            layout_network,
            lambda state: None if state.all_placed else (state.network,),
            key=lambda state: (
                state.all_placed or (state.structure, [n.position for n in state.network.nodes])
            ),
        )
        """Where the nodes are before the user moves any. None once the user has placed them all."""
        self.tree: Live[tuple[CliqueTree, Layout[int]]] = self.live(
            "Compiling the clique tree",
            _draw_tree,
            lambda state: (state.network, state.ordering) if state.network.nodes else None,
            key=lambda state: (state.structure, state.ordering),
            enabled=False,
        )
        """The clique tree and its layout. Whoever first needs it enables it."""

        # The race yields to the posteriors, which it would delay and be slowed by.
        workspace.changed.connect(lambda _: self._let_race_run())
        self.answers.changed.connect(self._let_race_run)
        self._slow_answer: Job | None = None
        self.answers.lane.submitted.connect(
            lambda job: loop.post(partial(self._stop_waiting_for, job), RACE_PATIENCE)
        )
        self.race: Live[Race] = self.live(
            "Timing VE and CTP", _race, _race_question, low_priority=True
        )
        # A click must be answered at once, and CTP be timed with the messages that it has.
        self.answers.lane.keeps_worker = self.race.lane.keeps_worker = True
        workspace.changed.connect(self._free_memory)

        self.lane(background.ACTIVITY, low_priority=True)
        self.search = background.BackgroundSearch(workspace, self.lanes, self.answers.lane)
        self.lane_added.connect(lambda _, lane: self.search.make_way_for(lane))

    def lane(self, activity: str, low_priority: bool = False) -> Lane:
        """The lane for an activity, named as the status bar should show it."""
        if activity not in self.lanes:
            self.lanes[activity] = Lane(self._loop, low_priority)
            self.lane_added.emit(activity, self.lanes[activity])
        return self.lanes[activity]

    def live(
        self,
        activity: str,
        function: Callable[..., Any],
        ask: Callable[[State], Question | None],
        *,
        key: Callable[[State], object] | None = None,
        enabled: bool = True,
        low_priority: bool = False,
    ) -> Live[Any]:
        """A computation that follows the state, in the activity's lane."""
        lane = self.lane(activity, low_priority)
        self._lives.append(Live(self._workspace, lane, function, ask, key=key, enabled=enabled))
        return self._lives[-1]

    def warm_up(self) -> None:
        """Start the workers that a first network needs, side by side and not one after another."""
        for lane in (self.answers.lane, self.layout.lane, self.race.lane):
            lane.run_if_idle(_load_modules)

    @property
    def settled(self) -> bool:
        """Whether all work has ended, and been announced."""
        due = self.answers.changed.due or any(live.changed.due for live in self._lives)
        busy = self.search.pending or any(lane.busy for lane in self.lanes.values())
        return not due and not busy

    def retry(self) -> None:
        """Take up whatever failed or was cancelled."""
        self.answers.resume()
        for live in self._lives:
            live.refresh(again=live.result is None and not live.pending)

    def close(self) -> None:
        for lane in self.lanes.values():
            lane.close()

    def _free_memory(self, change: Change) -> None:
        """Idle workers would hold on to their engines for a network that is no longer open."""
        if change.opened:
            for lane in self.lanes.values():
                if lane.started:
                    lane.run_if_idle(forget)

    def _let_race_run(self) -> None:
        answers, targets = self.answers, self._workspace.state.targets
        slow = self._slow_answer is not None and self._slow_answer.active
        overdue = slow and all(target in answers.posteriors for target in targets)
        self.race.set_enabled(not answers.pending or overdue)

    def _stop_waiting_for(self, job: Job) -> None:
        if job.active:
            self._slow_answer = job
            self._let_race_run()


def _load_modules() -> None:
    """Finding this function makes a worker import all that the jobs below need."""


def _draw_tree(
    network: Network, ordering: tuple[str, ...] | None
) -> tuple[CliqueTree, Layout[int]]:
    tree = compile_tree(network, ordering=ordering)
    return tree, layout_tree(network, tree)


def _race_question(state: State) -> Question | None:
    return (state.network, state.ordering, state.evidence, state.targets) if state.targets else None


def _race(
    network: Network, ordering: tuple[str, ...] | None, evidence: Evidence, targets: tuple[str, ...]
) -> Race:
    comparison = kept(_comparison, network, ordering, key=(network.structure, ordering))
    comparison.set_network(network)
    return comparison.run(evidence, targets)


def _comparison(network: Network, ordering: tuple[str, ...] | None) -> Comparison:
    return Comparison(network, ordering=ordering)
