"""Questions that cost enough to deserve their own ordering, or to be taken apart."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from bnexplorer.graphs.elimination import Ordering, eliminate_in_order
from bnexplorer.graphs.moral import interaction_graph
from bnexplorer.graphs.relevance import requisite_tables
from bnexplorer.inference.auto.conditioning import Conditioning
from bnexplorer.inference.auto.pruned_tree import PrunedTrees
from bnexplorer.inference.core.plan import HOPELESS_CELLS, Plan, refuse_if_hopeless
from bnexplorer.inference.core.refinement import refined_tree
from bnexplorer.inference.engine import AnswerGroup, Solution
from bnexplorer.inference.garbage_collection import collector_paused
from bnexplorer.model import TooLarge
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.answer import Answer, refused
from bnexplorer.model.progress import checkpoint
from bnexplorer.ordering.cost import cost_models
from bnexplorer.ordering.search import OrderingSearch, SearchSettings

_SEARCH = SearchSettings(queries=1)
_MOST_SEARCH_SECONDS = 10
_REFINING_SHARE = 0.15
_MOST_REFINING_SECONDS = 2
_MOST_REFINING_SECONDS_PER_SLICE = 0.05
_MOST_SAVED_BY_REFINING = 4
_SECONDS_WORTH_DIVIDING = 0.2
_SECONDS_WORTH_POSTPONING = 2
_PRICE_OF_EARLY_ANSWERS = 1.2
_SINKS_SAMPLED = 3


class ExpensiveQuery:
    """Some targets' posteriors, or P(e) if there are none. The cost is known before solving."""

    def __init__(
        self, trees: PrunedTrees, targets: Sequence[int], global_ordering: Sequence[int]
    ) -> None:
        checkpoint()
        self.trees, self.targets, self._global_ordering = trees, targets, global_ordering
        self._tables = self._needed_tables()
        self._leaves = trees.leaves(self._tables)
        scopes, sizes = [leaf.variables for leaf in self._leaves], trees.findings.network.sizes
        self._search = OrderingSearch(scopes, sizes, _SEARCH)
        graph = interaction_graph(scopes)
        self._inherited = eliminate_in_order(
            graph, sizes, [v for v in global_ordering if v in graph]
        )
        self._inherited_operations = self._inherited.operations(scopes)

    @property
    def ordering(self) -> Ordering:
        found_better = self._search.best_size.operations < self._inherited_operations
        return self._search.best if found_better else self._inherited

    @property
    def seconds(self) -> float:
        operations = min(self._search.best_size.operations, self._inherited_operations)
        return cost_models().by_operations.seconds(len(self._tables), operations)

    @property
    def delay(self) -> float:
        """The predicted time if that is worth postponing; 0 if it is quick, or hopeless."""
        slow = self.seconds > _SECONDS_WORTH_POSTPONING and self.ordering.cells <= HOPELESS_CELLS
        return self.seconds if slow else 0

    def about(self, targets: Sequence[int]) -> "ExpensiveQuery":
        return ExpensiveQuery(self.trees, targets, self._global_ordering)

    @collector_paused()
    def solve(self) -> Solution:
        trees = self.trees
        refuse_if_hopeless(self.ordering, trees.budget)
        for iteration in self._search:
            limit = min(_SEARCH.prior * self.seconds, _MOST_SEARCH_SECONDS)
            if iteration.decision.stop or iteration.seconds > limit:
                break
        ordering, sizes = self.ordering.variables, trees.findings.network.sizes
        effort = min(_REFINING_SHARE * self.seconds, _MOST_REFINING_SECONDS)
        brief = min(effort, _MOST_REFINING_SECONDS_PER_SLICE)

        def refined_plan(seconds: float) -> Plan:
            return trees.plan(refined_tree(self._leaves, ordering, sizes, seconds), self.targets)

        # Long refining is lost on a tree that will have to be sliced anyway.
        if not self.delay or refined_plan(brief).fits(_MOST_SAVED_BY_REFINING * trees.budget):
            plan = refined_plan(effort)
            if trees.fits(plan):
                return trees.solve(plan, self.targets)
        return Conditioning(
            trees.findings, self._tables, ordering, self.targets, trees.budget, brief
        ).solve()

    def halves(self) -> list["ExpensiveQuery"]:
        middle = len(self.targets) // 2
        return [self.about(self.targets[:middle]), self.about(self.targets[middle:])]

    def halves_if_better(self) -> list["ExpensiveQuery"]:
        """Its halves, if they are cheaper, or if one would wait long for the other."""
        if self.is_cheaper_divided():
            return self.halves()
        halves = self.halves() if self.delay and len(self.targets) > 1 else []
        cheap = sum(half.seconds for half in halves) < _PRICE_OF_EARLY_ANSWERS * self.seconds
        return halves if cheap else []

    def is_cheaper_divided(self) -> bool:
        """Whether answering the lowest targets one by one looks cheaper than all at once."""
        if len(self.targets) < 2 or self.seconds < _SECONDS_WORTH_DIVIDING:
            return False
        findings = self.trees.findings
        parents = findings.network.parents
        above = findings.informed.union(*(parents[v] for v in self.targets))
        covered = ancestral_set(findings.network, above)
        sinks = [v for v in self.targets if v not in covered]
        if len(sinks) < 2:
            return False
        sample = sinks[:: -(-len(sinks) // _SINKS_SAMPLED)]
        each = sum(self.about([v]).seconds for v in sample) / len(sample)
        return 2 * each * len(sinks) < self.seconds

    def _needed_tables(self) -> set[int]:
        findings = self.trees.findings
        ancestral = ancestral_set(findings.network, findings.informed.union(self.targets))
        if not self.targets:
            return ancestral
        # The m-separated part matters only if it could make the evidence impossible.
        needed = requisite_tables(findings.network, self.targets, findings.observed, ancestral)
        separated = (findings.table(v).table for v in ancestral - needed)
        return needed if all(table.all() for table in separated) else ancestral


def answer_in_groups(question: ExpensiveQuery, patient: bool = True) -> Iterator[AnswerGroup]:
    """Answer the targets, splitting them into halves for as long as that is cheaper.

    Slow groups wait until the quick are done, or without patience are left out.
    """
    pending = [(0.0, 0, question)]  # with each group's delay, and its place among the targets
    answered = 0
    while pending:
        if answered:
            checkpoint("Answering in groups", answered / len(question.targets))
        _, place, part = heappop(pending)
        group: AnswerGroup = {}
        if not (halves := part.halves_if_better()) and (patient or not part.delay):
            try:
                group = dict(zip(part.targets, map(Answer, part.solve().posteriors), strict=True))
            except TooLarge as error:
                if not part.targets:
                    raise
                if len(part.targets) > 1:
                    halves = part.halves()
                else:
                    group = {part.targets[0]: refused(error)}
        for half in halves:
            heappush(pending, (half.delay, place, half))
            place += len(half.targets)
        if group:
            answered += len(group)
            yield group
