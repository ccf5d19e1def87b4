"""The search for an ordering, run for as long as it is expected to pay."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from random import Random
from time import perf_counter

from bnexplorer.graphs.moral import families
from bnexplorer.graphs.ordering import Heuristic, Ordering
from bnexplorer.graphs.search import OrderingSpace
from bnexplorer.graphs.stopping import Arrivals, Verdict, judge
from bnexplorer.inference.cost import Features, cost_models
from bnexplorer.model import Network
from bnexplorer.model.progress import checkpoint

PRIORS = (1e-5, 1e-4, 1e-3, 1e-2, 0.05, 0.2)
BINS_PER_DOUBLING = 4


class Measure(StrEnum):
    """What an ordering is judged by, and so which model predicts its compute time."""

    OPERATIONS = "operations"
    WIDTH = "width"


@dataclass(frozen=True)
class SearchSettings:
    queries: float = 30
    """How many queries the ordering is expected to serve."""
    prior: float = 0.05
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
    width: int
    operations: int
    outcome: int
    improved: bool
    compute_seconds: float
    """The time that the best ordering so far is predicted to take, over all the queries."""
    verdict: Verdict


class Referee:
    """Applies the stopping rule to a search's results, whether live or recorded."""

    def __init__(self, features: Features, bound: Ordering, settings: SearchSettings) -> None:
        self._features, self._settings = features, settings
        self._models = cost_models()
        self._lowest = self._outcome(bound.width, bound.cells)
        self._arrivals: Arrivals | None = None
        self._best = (math.inf, math.inf)

    def record(self, width: int, operations: int, seconds: float) -> Iteration:
        outcome = self._outcome(width, operations)
        if self._arrivals is None:
            classes = range(min(self._lowest, outcome), outcome + 1)
            self._arrivals = Arrivals(self._settings.prior, classes)
        self._arrivals.record(outcome, seconds)
        score = width if self._by_width else operations, operations
        if improved := score < self._best:
            self._best = score
        compute = self._seconds(self._best[0])
        verdict = judge(self._arrivals, compute, self._class_seconds)
        number = self._arrivals.iterations
        return Iteration(number, seconds, width, operations, outcome, improved, compute, verdict)

    @property
    def _by_width(self) -> bool:
        return self._settings.measure is Measure.WIDTH

    def _outcome(self, width: int, operations: int) -> int:
        return width if self._by_width else int(BINS_PER_DOUBLING * math.log2(operations or 1))

    def _class_seconds(self, outcome: int) -> float:
        return self._seconds(outcome if self._by_width else 2 ** (outcome / BINS_PER_DOUBLING))

    def _seconds(self, amount: float) -> float:
        if self._by_width:
            each = self._models.by_width.seconds(self._features, int(amount))
        else:
            each = self._models.by_operations.seconds(self._features.variables, amount)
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
        self.best = space.first
        self._referee = Referee(self.features, space.prefix, settings)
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
        self._seconds += perf_counter() - began
        iteration = self._referee.record(ordering.width, ordering.cells, self._seconds)
        if iteration.improved:
            self.best = ordering
        return iteration

    def run(self, most_seconds: float = math.inf) -> Ordering:
        """Search until the rule says stop, or the time is up."""
        for iteration in self:
            if iteration.verdict.stop or iteration.seconds >= most_seconds:
                break
        return self.best
