"""VE against CTP on the same question, click after click."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from time import perf_counter, thread_time

from bnexplorer.graphs.clique_tree import compile_tree
from bnexplorer.graphs.relevance import relevance
from bnexplorer.inference.budget import default_budget
from bnexplorer.inference.compile import compile_model, with_strategy_arcs
from bnexplorer.inference.core.findings import full_table
from bnexplorer.inference.core.steps import count_operations
from bnexplorer.inference.ctp import CliqueTreePropagation, Port
from bnexplorer.inference.timing import (
    AGREEMENT,
    FEWEST_TRUSTED_RUNS,
    TimedEngine,
    Timing,
    largest_gap,
    timed_queries,
)
from bnexplorer.inference.ve import VariableElimination
from bnexplorer.model import Evidence, Network, Table, TooLarge
from bnexplorer.model.progress import checkpoint, monitored

MOST_RUNS = 7
SECONDS_FOR_REPEATS = 0.3
SECONDS_FOR_ALL_POSTERIORS = 5
"""With no target, an engine is stopped after this long: nobody has asked to wait for it."""


@dataclass(frozen=True)
class Comparison:
    """The timings of VE and CTP on one question, with what each pruned or reused."""

    ve: Timing
    ctp_cold: Timing
    """From empty ports, so it depends on the question alone."""
    ctp_stored: Timing
    """With the messages that the earlier questions left."""
    compilation: Timing
    """Of the clique tree, whenever that was done."""
    trees_compiled: int
    """It grows when a question needs another tree."""
    posteriors: int
    all_posteriors: bool
    """Whether there was no target, so that every variable was asked about."""
    difference: float | None
    """The largest gap between the engines' posteriors, if both answered."""
    pruned: int
    """The variables that VE left out for every target."""
    messages_reused: int
    """The messages that the answer rests on and that were there before the question."""
    recomputed: frozenset[Port]
    reused: frozenset[Port]
    """The ports of the messages sent and reused, if the tree is the one that is drawn."""

    @property
    def agree(self) -> bool | None:
        return None if self.difference is None else self.difference <= AGREEMENT


class Comparator:
    """Times VE against CTP. Keep one for a network, so that CTP keeps its messages."""

    def __init__(
        self,
        network: Network,
        memory_budget: int | None = None,
        ordering: Sequence[str] | None = None,
    ) -> None:
        self.network = network
        """The model. It may be replaced by one that differs only in its numbers."""
        self._ordering = ordering
        self._budget = default_budget() if memory_budget is None else memory_budget
        self._engines: tuple[CliqueTreePropagation, CliqueTreePropagation] | None = None
        """One that stays cold, and one that has answered the earlier questions."""
        self._compilation, self._trees_compiled, self._is_models_tree = Timing(), 0, True

    def run(self, evidence: Evidence, targets: Sequence[str] = ()) -> Comparison:
        """Time the engines in turn on the targets, or on all posteriors; repeatedly, if quick.

        Raises:
            ImpossibleEvidence: P(e) is 0.
        """
        self.network.check(evidence)
        network, evidence = compile_model(self.network, evidence)
        wanted = list(map(network.index, targets or self.network.variables))
        ve = _Series("VE", lambda: VariableElimination(network, self._budget))
        try:
            blank, before = self._engines_for(network)
        except TooLarge as error:
            before, cold = None, _Series("CTP", None, Timing(refusal=error.with_traceback(None)))
        else:
            cold = _Series("CTP", blank.copy)
        stored = _Series("CTP again", before.copy) if before and before.ports else cold

        limit = math.inf if targets else SECONDS_FOR_ALL_POSTERIORS
        # In CPU time, so that a busy machine gets more repeats to outvote its stalls, not fewer.
        deadline = thread_time() + SECONDS_FOR_REPEATS
        for _ in range(MOST_RUNS):
            for series in dict.fromkeys([ve, cold, stored]):
                series.run(evidence, wanted, limit, keep_engine=series is stored)
            if thread_time() > deadline:
                break

        sent, reused = self._store(stored.engine, wanted)
        answered = [series.answers for series in (cold, stored) if series.answers and ve.answers]
        kept = relevance(network, targets, evidence).kept if targets else network.variables
        return Comparison(
            ve.timing,
            cold.timing,
            stored.timing,
            self._compilation,
            self._trees_compiled,
            posteriors=len(wanted),
            all_posteriors=not targets,
            difference=max((largest_gap(ve.answers, other) for other in answered), default=None),
            pruned=len(network.nodes) - len(kept),
            messages_reused=len(reused),
            recomputed=sent if self._is_models_tree else frozenset(),
            reused=reused if self._is_models_tree else frozenset(),
        )

    def _engines_for(self, network: Network) -> tuple[CliqueTreePropagation, CliqueTreePropagation]:
        for v in range(len(network.nodes)):
            full_table(network, v)  # Tabulating a gate or an equation is no engine's cost.
        if self._engines and self._engines[0].tree.covers(network):
            for engine in self._engines:
                engine.set_tables(network)
                engine.initialise()
        else:
            blank = self._compile(network)
            self._engines = blank, blank.copy()
        return self._engines

    def _compile(self, network: Network) -> CliqueTreePropagation:
        # The model's own tree serves any intervention, but a finding can give a policy new parents.
        model = with_strategy_arcs(self.network)
        tree = compile_tree(model, ordering=self._ordering)
        is_models_tree, seconds = tree.covers(network), []
        for _ in range(FEWEST_TRUSTED_RUNS):
            checkpoint("Compiling the clique tree")
            began = perf_counter()
            tree = compile_tree(model if is_models_tree else network, ordering=self._ordering)
            engine = CliqueTreePropagation(network, self._budget, tree)
            engine.initialise()
            seconds.append(perf_counter() - began)
            if sum(seconds) > 2 * SECONDS_FOR_REPEATS:
                break
        self._compilation, self._is_models_tree = Timing(tuple(seconds)), is_models_tree
        self._trees_compiled += 1
        return engine

    def _store(
        self, after: TimedEngine | None, targets: Sequence[int]
    ) -> tuple[frozenset[Port], frozenset[Port]]:
        """Keep CTP's messages for the next question. Returns those sent, and those reused."""
        if not (self._engines and isinstance(after, CliqueTreePropagation)):
            return frozenset(), frozenset()
        blank, before = self._engines
        self._engines = blank, after
        sent = frozenset(p for p, m in after.ports.items() if m is not before.ports.get(p))
        return sent, frozenset(after.ports_towards(targets).intersection(after.ports) - sent)


class _OutOfTime(Exception):
    pass


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Raise `_OutOfTime` at the first checkpoint after this long. Cancelling still works."""
    outer, deadline = copy_context(), perf_counter() + seconds

    def monitor(activity: str, fraction: float | None) -> None:
        outer.run(checkpoint, activity, fraction)
        if perf_counter() > deadline:
            raise _OutOfTime

    with monitored(monitor):
        yield


class _Series:
    """Runs of one engine on one question, each from the same starting point."""

    def __init__(
        self, name: str, start: Callable[[], TimedEngine] | None, timing: Timing | None = None
    ) -> None:
        self._name, self._start = name, start
        self.timing = timing or Timing()
        self.answers: list[Table] = []
        self.engine: TimedEngine | None = None

    def run(
        self, evidence: Evidence, targets: Sequence[int], limit: float, keep_engine: bool
    ) -> None:
        if not self._start or self.timing.refusal:
            return
        self.engine = None  # Its messages go before the next run makes its own.
        engine, first = self._start(), not self.timing.seconds
        seconds, answers, counts, peak = 0.0, [], [], 0
        try:
            with _time_limit(limit):
                query_began = perf_counter()
                for query in timed_queries(engine, evidence, targets):
                    seconds += query.seconds
                    answers.append(query.result.distribution)
                    if first:
                        counts.append(query.result.operations)
                        peak = max(peak, query.result.peak_bytes)
                    query_began = perf_counter()
                    if len(answers) < len(targets):
                        checkpoint(f"Timing {self._name}", len(answers) / len(targets))
        except _OutOfTime:
            if not first:
                return
            seconds += perf_counter() - query_began
        except TooLarge as error:
            self.timing = Timing(refusal=error.with_traceback(None))
            return
        if first:
            stopped_after = len(answers) if len(answers) < len(targets) else None
            self.timing = Timing((), count_operations(counts), peak, stopped_after=stopped_after)
        self.timing = replace(self.timing, seconds=(*self.timing.seconds, seconds))
        self.answers, self.engine = answers, engine if keep_engine else None
