"""The default engine: the fastest exact way that fits, chosen by predicted cost.

From the cheapest questions to the most expensive, it uses

1. one precompiled plan for the whole network, where planning would cost more than it saves;
2. a pruned, instantiated tree in an ordering kept from before, reusing whatever did not change;
3. the same, with an ordering searched for this question;
4. the targets in groups, each with its own pruning;
5. conditioning, which trades time for memory.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from bnexplorer.inference.auto.expensive_query import ExpensiveQuery, answer_in_groups
from bnexplorer.inference.auto.global_ordering import GlobalOrdering
from bnexplorer.inference.auto.precompiled_tree import PrecompiledTree
from bnexplorer.inference.auto.pruned_tree import PrunedTrees
from bnexplorer.inference.auto.query_ordering import QueryOrdering
from bnexplorer.inference.core.join_tree import operations_in
from bnexplorer.inference.engine import AnswerGroup, Engine, Solution
from bnexplorer.inference.garbage_collection import collector_paused
from bnexplorer.model import Network, Table
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.answer import Answer
from bnexplorer.ordering.cost import cost_models

# The thresholds weigh a tree's arithmetic against the fixed time of its variables.
_ARITHMETIC_THAT_PRUNING_REPAYS = 2
_ARITHMETIC_THAT_A_SEARCH_REPAYS = 2
# Work on the whole network is worth it for a question that asks about this share of it, and
# for any question if there are few variables.
_WIDE = 0.6
_QUICKLY_COMPILED = 250
_STATES_THAT_ONE_PASS_REPAYS = 3
_LEAST_SAFE_CHANCE = 1e-60  # of a state. A rarer one is supposed alone, lest its row underflow.


class Auto(Engine):
    """Chooses among the strategies above for each question."""

    def __init__(self, network: Network, budget: int, ordering: Sequence[int] | None) -> None:
        super().__init__(network, budget)
        self._model = cost_models().by_operations
        self._global_ordering = GlobalOrdering(network, ordering)
        self._pruned_trees = PrunedTrees(self.findings, budget)
        self._query_ordering = QueryOrdering(self._global_ordering, self._pruned_trees)
        self._precompiled_tree: PrecompiledTree | None = None
        self._tried_precompiling = False
        self._log_total: float | None = None

    def _invalidate(self, variable: int) -> None:
        self._log_total = None
        self._pruned_trees.update(variable)
        if self._precompiled_tree:
            self._precompiled_tree.update(variable)

    def posteriors(self, targets: Sequence[int]) -> list[Table]:
        if answer := self._solve_if_cheap(targets):
            return answer.posteriors
        groups = answer_in_groups(self._expensive_query(targets))
        found = {target: answer.required() for group in groups for target, answer in group.items()}
        return [found[target] for target in targets]

    def posteriors_in_turn(self, targets: Sequence[int], patient: bool) -> Iterator[AnswerGroup]:
        if not targets:  # a question with none is about P(e), which may be out of reach
            return iter(())
        if answer := self._solve_if_cheap(targets):
            return iter([dict(zip(targets, map(Answer, answer.posteriors), strict=True))])
        return answer_in_groups(self._expensive_query(targets), patient)

    def posteriors_given(
        self, variable: int, states: Sequence[int], targets: Sequence[int]
    ) -> list[Table]:
        if len(states) >= _STATES_THAT_ONE_PASS_REPAYS:
            rows = [joint[states] for joint in self._joints_if_cheap(variable, targets) or ()]
            chances = [table.sum(axis=1, keepdims=True) for table in rows]
            if rows and np.concatenate(chances).min() >= _LEAST_SAFE_CHANCE:
                return list(map(np.divide, rows, chances))
        return super().posteriors_given(variable, states, targets)

    def log_evidence(self) -> float:
        if self._log_total is None:
            self._log_total = (
                self._solve_if_cheap([]) or self._expensive_query([]).solve()
            ).log_total
        return self._log_total + self.findings.log_scale

    def _expensive_query(self, targets: Sequence[int]) -> ExpensiveQuery:
        return ExpensiveQuery(self._pruned_trees, targets, self._global_ordering.ordering.variables)

    def _solve_if_cheap(self, targets: Sequence[int]) -> Solution | None:
        if self._precompiled_tree and self._suits_precompiled_tree(len(targets)):
            answer = self._precompiled_tree.solve(targets)
        else:
            relevant = ancestral_set(self.network, self.findings.informed.union(targets))
            if len(self.network.nodes) <= _QUICKLY_COMPILED or self._is_wide(targets):
                self._global_ordering.improve()
                self._consider_precompiling(len(relevant))
            if self._precompiled_tree and self._suits_precompiled_tree(len(relevant)):
                answer = self._precompiled_tree.solve(targets)
            elif pruned := self._solve_pruned(relevant, targets):
                answer = pruned
            else:
                return None
        self._log_total = answer.log_total
        return answer

    @collector_paused()
    def _joints_if_cheap(self, variable: int, targets: Sequence[int]) -> list[Table] | None:
        if self._global_ordering.is_hopeless:
            return None
        relevant = ancestral_set(self.network, self.findings.informed.union(targets, [variable]))
        trees = self._pruned_trees
        roots = trees.grow(trees.leaves(relevant), self._query_ordering.rank)
        if self._outweighs(operations_in(roots), _ARITHMETIC_THAT_A_SEARCH_REPAYS, len(relevant)):
            return None
        return trees.joints(roots, variable, targets)

    def _is_wide(self, targets: Sequence[int]) -> bool:
        return len(targets) >= _WIDE * len(self.network.nodes)

    def _outweighs(self, operations: float, factor: float, variables: int) -> bool:
        model = self._model
        return model.arithmetic_seconds(operations) > factor * model.per_variable * variables

    def _suits_precompiled_tree(self, variables: int) -> bool:
        return not self._outweighs(
            self._global_ordering.operations, _ARITHMETIC_THAT_PRUNING_REPAYS, variables
        )

    @collector_paused()
    def _consider_precompiling(self, variables: int) -> None:
        if not self._tried_precompiling and self._suits_precompiled_tree(variables):
            self._precompiled_tree = PrecompiledTree.within(
                self.budget, self.findings, self._global_ordering
            )
            self._tried_precompiling = True

    @collector_paused()
    def _solve_pruned(self, relevant: set[int], targets: Sequence[int]) -> Solution | None:
        if self._global_ordering.is_hopeless:
            return None
        narrow, leaves = not self._is_wide(targets), self._pruned_trees.leaves(relevant)
        roots = self._pruned_trees.grow(
            leaves, (self._query_ordering if narrow else self._global_ordering).rank
        )
        if self._outweighs(operations_in(roots), _ARITHMETIC_THAT_A_SEARCH_REPAYS, len(relevant)):
            if narrow:
                self._query_ordering.forget()
            return None
        plan = self._pruned_trees.plan(roots, targets)
        if narrow:
            plan = self._query_ordering.improved(plan, leaves, targets)
        return self._pruned_trees.solve(plan, targets) if self._pruned_trees.fits(plan) else None
