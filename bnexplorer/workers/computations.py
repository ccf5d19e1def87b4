"""The workers of one workspace, and the computations that every part of the window shares."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bnexplorer.graphs.clique_tree import CliqueTree, compile_tree
from bnexplorer.inference.compile import with_strategy_arcs
from bnexplorer.layout.arrangement import USUAL_SPACE, Layout, layout_network
from bnexplorer.layout.footprint import Size
from bnexplorer.layout.trees import layout_tree
from bnexplorer.model import Network
from bnexplorer.workers import comparison, ordering_search
from bnexplorer.workers.answers import Answers
from bnexplorer.workers.live_query import LiveQuery, Question
from bnexplorer.workers.pool import ProcessPool
from bnexplorer.workers.process import clear_caches
from bnexplorer.workers.worker import Activity, Job, Worker
from bnexplorer.workspace.events import Event, Loop
from bnexplorer.workspace.state import Change, State
from bnexplorer.workspace.workspace import Workspace

POSTERIORS = Activity("posteriors", "Computing posteriors")

COMPARISON_PATIENCE = 2
"""Seconds after which timing waits only for the targets, since the rest may take minutes."""


class Computations:
    """A workspace's workers, with its posteriors, layout, clique tree, timings and search."""

    def __init__(self, workspace: Workspace, loop: Loop) -> None:
        self._workspace = workspace
        self._loop = loop
        self._queries: list[LiveQuery[Any]] = []
        self.workers: dict[Activity, Worker] = {}
        self.worker_added: Event[[Activity, Worker]] = Event()

        self.space: Callable[[], Size] = lambda: USUAL_SPACE
        """Says how much room a graph has. It is asked on opening, and by `remeasure`."""
        self.measured_space: Size = USUAL_SPACE
        self.remeasured: Event[[]] = Event()
        self._layout_space: Size = USUAL_SPACE
        self._first_looks: object = None
        workspace.changed.connect(self._measure)
        # A priority cannot be raised again, so each has a pool of its own.
        self._pools = {low: ProcessPool(low_priority=low) for low in (False, True)}

        # A click must be answered at once, and CTP be timed with the messages that it has.
        self._add_worker(POSTERIORS, ProcessPool(permanent=True))
        self._add_worker(comparison.ACTIVITY, ProcessPool(low_priority=True, permanent=True))
        self.answers = Answers(workspace, self.workers[POSTERIORS])
        self.layout: LiveQuery[Layout[str]] = self.live_query(
            Activity("layout", "Laying out"),
            layout_network,
            lambda state: None if state.all_placed else (state.network, self._layout_space),
            key=lambda state: (
                state.all_placed
                or (
                    state.structure,
                    [n.position for n in state.network.nodes],
                    self._first_looks,
                    self._layout_space,
                )
            ),
        )
        """Where the nodes are before the user moves any. None once the user has placed them all."""
        self.tree: LiveQuery[tuple[CliqueTree, Layout[int]]] = self.live_query(
            Activity("clique_tree", "Compiling the clique tree"),
            _draw_tree,
            lambda state: (
                (state.network, state.ordering, self.measured_space)
                if state.network.nodes
                else None
            ),
            key=lambda state: (
                state.structure,
                state.ordering,
                self.measured_space,
                [(n.label, n.kind) for n in state.network.nodes],
            ),
            enabled=False,
        )
        """The clique tree and its layout. Whoever first needs it enables it."""

        # The comparison yields to the posteriors, which it would delay and be slowed by.
        workspace.changed.connect(lambda _: self._let_comparison_run())
        self.answers.changed.connect(self._let_comparison_run)
        self._slow_answer: Job | None = None
        self.answers.worker.submitted.connect(
            lambda job: loop.post(partial(self._stop_waiting_for, job), COMPARISON_PATIENCE)
        )
        timer = self.workers[comparison.ACTIVITY]
        self.comparison = comparison.LiveComparison(workspace, timer)
        self._queries.append(self.comparison)
        workspace.changed.connect(self._free_memory)

        self.worker(ordering_search.ACTIVITY, low_priority=True)
        self.search = ordering_search.BackgroundSearch(workspace, self.workers, self.answers.worker)
        self.worker_added.connect(lambda _, worker: self.search.make_way_for(worker))

    def worker(self, activity: Activity, low_priority: bool = False) -> Worker:
        """The worker for an activity, named as the status bar should show it."""
        if activity not in self.workers:
            self._add_worker(activity, self._pools[low_priority])
        return self.workers[activity]

    def live_query(
        self,
        activity: Activity,
        function: Callable[..., Any],
        ask: Callable[[State], Question | None],
        *,
        key: Callable[[State], object] | None = None,
        enabled: bool = True,
        low_priority: bool = False,
    ) -> LiveQuery[Any]:
        """A computation that follows the state, in the activity's worker."""
        worker = self.worker(activity, low_priority)
        self._queries.append(
            LiveQuery(self._workspace, worker, function, ask, key=key, enabled=enabled)
        )
        return self._queries[-1]

    def warm_up(self) -> None:
        """Start the workers that a first network needs, side by side and not one after another."""
        for worker in (self.answers.worker, self.layout.worker, self.comparison.worker):
            worker.run_if_idle(_load_modules)

    @property
    def settled(self) -> bool:
        """Whether all work has ended, and been announced."""
        due = self.answers.changed.due or any(query.changed.due for query in self._queries)
        busy = self.search.pending or any(worker.busy for worker in self.workers.values())
        return not due and not busy

    def remeasure(self, move_nodes: bool) -> None:
        """Lay the clique tree out for the room that there is now, and perhaps the network too."""
        self.measured_space = self.space()
        if move_nodes:
            self._layout_space = self.measured_space
        self.layout.refresh()
        self.tree.refresh()
        self.remeasured.emit()

    def retry(self) -> None:
        """Run again whatever failed or was cancelled."""
        self.answers.resume()
        for query in self._queries:
            query.refresh(again=query.cut_short)

    def close(self) -> None:
        for worker in self.workers.values():
            worker.close()

    def _measure(self, change: Change) -> None:
        """Note what else a layout depends on. Editing these later moves no node."""
        if change.opened:
            network = change.after.network
            self.measured_space = self._layout_space = self.space()
            looks = [(node.label, node.annotation, node.local.name) for node in network.nodes]
            self._first_looks = looks, network.annotation

    def _add_worker(self, activity: Activity, processes: ProcessPool) -> None:
        self.workers[activity] = Worker(self._loop, processes)
        self.worker_added.emit(activity, self.workers[activity])

    def _free_memory(self, change: Change) -> None:
        """On opening a network, have the permanent processes drop the last one's engines."""
        if change.opened:
            for worker in (self.answers.worker, self.comparison.worker):
                worker.run_if_idle(clear_caches)

    def _let_comparison_run(self) -> None:
        answers, targets = self.answers, self._workspace.state.targets
        slow = self._slow_answer is not None and self._slow_answer.active
        overdue = slow and all(target in answers.posteriors for target in targets)
        self.comparison.set_enabled(not answers.pending or overdue)

    def _stop_waiting_for(self, job: Job) -> None:
        if job.active:
            self._slow_answer = job
            self._let_comparison_run()


def _load_modules() -> None:
    """Do nothing. To find this function, a worker imports all that its first jobs need."""


def _draw_tree(
    network: Network, ordering: tuple[str, ...] | None, space: Size
) -> tuple[CliqueTree, Layout[int]]:
    tree = compile_tree(with_strategy_arcs(network), ordering=ordering)
    return tree, layout_tree(network, tree, space)
