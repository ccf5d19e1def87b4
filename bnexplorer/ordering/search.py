"""The search for an ordering, run for as long as it is expected to pay."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from random import Random
from time import perf_counter
from typing import NamedTuple

from bnexplorer.graphs.elimination import Heuristic, Ordering
from bnexplorer.graphs.moral import families
from bnexplorer.model import Network
from bnexplorer.model.progress import checkpoint
from bnexplorer.ordering.candidates import OrderingSpace
from bnexplorer.ordering.cost import Features, cost_models
from bnexplorer.ordering.stopping import Arrivals, StopDecision, decide_whether_to_stop

PRIORS = (1e-5, 1e-4, 1e-3, 0.05, 0.2)
BIN_RATIO = 4
"""Each bin of the operation count spans this factor. Finer bins spread the prior too thin."""


class Measure(StrEnum):
    """What makes an ordering the best."""

    OPERATIONS = "operations"
    WIDTH = "width"
    CELLS = "cells"


class OrderingSize(NamedTuple):
    """An ordering by each measure."""

    operations: int
    """The sum over the buckets of their cells times their number of factors."""
    width: int
    cells: int
    """Of all the products that elimination forms."""

    @classmethod
    def of(cls, ordering: Ordering, scopes: Sequence[Collection[int]]) -> "OrderingSize":
        return cls(ordering.operations(scopes), ordering.width, ordering.cells)


@dataclass(frozen=True)
class SearchSettings:
    queries: float = 30
    """How many queries the ordering is expected to serve."""
    prior: float = 0.2
    measure: Measure = Measure.OPERATIONS
    heuristic: Heuristic | None = None
    """One heuristic to repeat at random, in place of min-fill improved by annealing."""
    seed: int = 0


@dataclass(frozen=True)
class Iteration:
    """Where the search stands after one more ordering. It is small, to be sent to a plot."""

    number: int
    seconds: float
    """The search time so far."""
    size: OrderingSize
    improved: bool
    compute_seconds: float
    """The time that the best ordering so far is predicted to take, over all the queries."""
    decision: StopDecision


class StoppingRule:
    """Applies the stopping rule to a search's results, whether live or recorded."""

    def __init__(self, features: Features, bound: OrderingSize, settings: SearchSettings) -> None:
        self._features, self._settings = features, settings
        self._by_width = settings.measure is Measure.WIDTH
        self._lowest = self._outcome(bound)
        self._arrivals: Arrivals | None = None
        self._best = bound

    def record(self, size: OrderingSize, seconds: float) -> Iteration:
        outcome = self._outcome(size)
        improved = self._arrivals is None or self._score(size) < self._score(self._best)
        if improved:
            self._best = size
        if self._arrivals is None:
            classes = range(min(self._lowest, outcome), outcome + 1)
            self._arrivals = Arrivals(self._settings.prior, classes)
        self._arrivals.record(outcome, seconds)
        compute = self._seconds_for(self._best.operations)
        decision = decide_whether_to_stop(self._arrivals, compute, self._class_seconds)
        return Iteration(self._arrivals.iterations, seconds, size, improved, compute, decision)

    def _score(self, size: OrderingSize) -> tuple[int, OrderingSize]:
        return getattr(size, self._settings.measure), size

    def _outcome(self, size: OrderingSize) -> int:
        if self._by_width:
            return size.width
        return int(math.log(size.operations or 1, BIN_RATIO))

    def _class_seconds(self, outcome: int) -> float:
        if not self._by_width:
            return self._seconds_for(BIN_RATIO**outcome)
        # A width not yet seen has no operation count, so the width model scales the best one's.
        ratio = cost_models().by_width.time_ratio(outcome, self._best.width)
        return ratio * self._seconds_for(self._best.operations)

    def _seconds_for(self, operations: float) -> float:
        each = cost_models().by_operations.seconds(self._features.variables, operations)
        return self._settings.queries * each


class OrderingSearch(Iterator[Iteration]):
    """An anytime search: each `next` tries one more ordering, and `best` is always ready.

    The same seed gives the same orderings in the same order. Time between calls is not counted.
    """

    def __init__(
        self,
        scopes: Sequence[Collection[int]],
        sizes: Sequence[int],
        settings: SearchSettings | None = None,
    ) -> None:
        began = perf_counter()
        self.settings = settings = settings or SearchSettings()
        self.space = space = OrderingSpace(scopes, sizes)
        self.features = Features.of(scopes, sizes)
        self._scopes = scopes
        self.best, self.best_size = space.first, OrderingSize.of(space.first, scopes)
        prefix = space.prefix
        self.bound = OrderingSize(prefix.cells, prefix.width, prefix.cells)
        """What every ordering needs at least, for the simplicial variables."""
        self._rule = StoppingRule(self.features, self.bound, settings)
        rng = Random(settings.seed)
        if settings.heuristic is None:
            self._orderings: Iterator[Ordering] = chain([space.first], space.improve(rng))
        else:
            self._orderings = space.repeat(settings.heuristic, rng)
        self._seconds = perf_counter() - began

    @classmethod
    def of(cls, network: Network, settings: SearchSettings | None = None) -> "OrderingSearch":
        return cls(families(network), network.sizes, settings)

    def __next__(self) -> Iteration:
        checkpoint()
        began = perf_counter()
        ordering = next(self._orderings)
        size = OrderingSize.of(ordering, self._scopes)
        self._seconds += perf_counter() - began
        iteration = self._rule.record(size, self._seconds)
        if iteration.improved:
            self.best, self.best_size = ordering, size
        return iteration

    def run(self, most_seconds: float = math.inf) -> Ordering:
        """Search until the rule says stop, or the time is up."""
        for iteration in self:
            if iteration.decision.stop or iteration.seconds >= most_seconds:
                break
        return self.best
