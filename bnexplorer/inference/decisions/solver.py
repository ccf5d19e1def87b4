"""Backward induction, with one sum of products for each decision.

From the last decision to the first, the utilities that a decision can affect are averaged over all
that it does not know. The best option's worth then takes their place.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from bnexplorer.inference.core.factor import Scope
from bnexplorer.inference.decisions.chronology import Chronology, PointInTime, check_choices
from bnexplorer.inference.decisions.diagram import Utility, utility_tables, utility_weights
from bnexplorer.inference.decisions.expectation import joint_posteriors, requisite
from bnexplorer.inference.decisions.policy import (
    Policy,
    best_policy,
    option_utilities,
    require_room,
)
from bnexplorer.inference.decisions.strategy import Strategy
from bnexplorer.model import (
    Answer,
    Evidence,
    ImpossibleEvidence,
    InvalidFinding,
    InvalidNetwork,
    Network,
    Table,
    TooLarge,
)
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.answer import refused

Knowledge = Mapping[int, frozenset[int]]
"""The variables that each decision knows."""


class DecisionSolver:
    """Solves one influence diagram. It keeps each policy until a finding bears on it."""

    def __init__(self, model: Network) -> None:
        self.model = model
        self._chronology = Chronology(model)
        self._known = self._chronology.known
        self._last_policies: dict[int, tuple[object, Policy]] = {}
        self._last: tuple[tuple[Evidence, int], Strategy] | None = None
        self._tables = utility_tables(model)
        self._weights = utility_weights(model)
        with np.errstate(over="ignore", invalid="ignore"):
            self._terms = [
                replace(self._tables[v], table=np.asarray(weight * self._tables[v].table))
                for v, weight in self._weights.items()
            ]
        self._bound = sum([float(np.abs(term.table).max()) for term in self._terms])

    def solve(self, evidence: Evidence, budget: int) -> Strategy:
        """The best strategy. If the evidence is impossible, any strategy is as good as another."""
        if (last := self._last) is None or last[0] != (evidence, budget):
            last = self._last = (evidence, budget), self._solve(evidence, budget, self._known)
        return last[1]

    def solve_knowing(
        self, evidence: Evidence, budget: int, variable: int, decision: int
    ) -> Strategy:
        """The best strategy if the variable, which it must not affect, were known to a decision."""
        known = {
            d: known | {variable} if d == decision or decision in known else known
            for d, known in self._known.items()
        }
        return self._solve(evidence, budget, known)

    def options(self, evidence: Evidence, budget: int, decision: int) -> Table:
        """What the expected utility would be if the decision were fixed at each option."""
        strategy, node = self.solve(evidence, budget), self.model.nodes[decision]
        if decision in strategy.past:
            raise InvalidFinding(
                f"The finding on {self.model.variables[strategy.past[decision]]!r} comes after "
                f"{node.name!r}, which is therefore made already. Clear it to compare the options."
            )
        if decision == strategy.next_decision:  # Those after it are ready for any option.
            return strategy.next_options
        options = np.full(len(node.states), math.nan)
        fixed = decision not in strategy.policies
        for option in np.flatnonzero(np.logical_or(fixed, self._allowed(evidence, decision))):
            other = evidence.with_finding(node.name, node.states[option])
            solved = strategy if other == evidence else self._solve(other, budget, self._known)
            options[option] = solved.expected_utility
        return options

    def with_utilities(
        self, evidence: Evidence, budget: int, answers: Mapping[int, Answer]
    ) -> Iterator[dict[int, Answer]]:
        """The answers of some decisions and utility nodes, completed, with the slow ones last."""
        strategy = self.solve(evidence, budget)

        def completed(v: int) -> Answer:
            if answers[v].refusal or v in strategy.past:
                return answers[v]
            try:
                if v in self._known:
                    return answers[v]._replace(utilities=self.options(evidence, budget, v))
                return answers[v]._replace(utilities=np.array([strategy.node_utilities[v]]))
            except TooLarge as error:
                return refused(error)

        quick = {strategy.next_decision, *strategy.past}
        slow = [v for v in self._known if v in answers and v not in quick]
        yield {v: completed(v) for v in answers if v not in slow}
        for v in slow:
            yield {v: completed(v)}

    def affected_by(self, evidence: Evidence, decision: int) -> Set[int]:
        """The decision and the variables that it affects, other than through later decisions."""
        return self._chronology.cut(evidence).descendants(decision)

    def requisite_information(self, evidence: Evidence) -> dict[int, Scope]:
        """What each open decision's policy will depend on, found from the arcs alone.

        Raises:
            TooLarge: A policy would not fit in any table.
        """
        found: dict[int, Scope] = {}

        def outline(moment: PointInTime, decision: int, terms: Sequence[Utility]) -> Utility:
            needed = requisite(moment.findings, terms, self._known[decision] | {decision})
            given = tuple([v for v in needed.known if v != decision])
            require_room([self.model.sizes[v] for v in (*given, decision)], math.inf)
            found.setdefault(decision, given)
            return Utility(given, np.zeros(()), frozenset())

        moments = self._chronology.moments(evidence)
        for moment in moments:
            self._go_backwards(moment, partial(outline, moment))
        return {d: given for d, given in found.items() if d not in moments[0].findings.observed}

    def _solve(self, evidence: Evidence, budget: int, known: Knowledge) -> Strategy:
        check_choices(self.model, evidence)
        if not math.isfinite(self._bound):
            raise InvalidNetwork("The utilities add up to more than the largest number, 1.8e308.")
        now, *earlier = self._chronology.moments(evidence)
        possible = self._possible_options(now, budget) if earlier else {}
        policies: dict[int, Policy] = {}

        def decide(moment: PointInTime, decision: int, terms: Sequence[Utility]) -> Utility:
            knows = (known if moment is now else self._known)[decision]
            allowed = possible.get(decision) or self._allowed(moment.evidence, decision)
            policy = self._policy(moment, decision, knows | {decision}, terms, allowed, budget)
            if decision not in now.findings.observed:
                policies.setdefault(decision, policy)
            return policy.value

        remaining = self._go_backwards(now, partial(decide, now))
        for moment in earlier:
            self._go_backwards(moment, partial(decide, moment))
        return Strategy(
            model=self.model,
            findings=now.findings,
            policies=policies,
            next_decision=next(iter(now.ahead), None),
            past=now.past,
            tables=self._tables,
            weights=self._weights,
            remaining=None if earlier else remaining,
            budget=budget,
        )

    def _go_backwards(
        self, moment: PointInTime, decide: Callable[[int, Sequence[Utility]], Utility]
    ) -> list[Utility]:
        """Replace the terms that each decision affects by what `decide` makes of them."""
        terms, cut = self._terms, self._chronology.cut(moment.evidence)
        for decision in reversed(moment.ahead):
            affected = cut.descendants(decision)
            own = [term for term in terms if not affected.isdisjoint(term.scope)]
            terms = [term for term in terms if affected.isdisjoint(term.scope)]
            terms.append(decide(decision, own))
        return terms

    def _allowed(self, evidence: Evidence, decision: int) -> tuple[bool, ...]:
        node = self.model.nodes[decision]
        finding = evidence.get(node.name)
        return tuple((finding.vector(node) > 0).tolist() if finding else [True] * len(node.states))

    def _possible_options(self, now: PointInTime, budget: int) -> dict[int, tuple[bool, ...]]:
        """A decision that counts as made cannot have gone a way that the findings rule out."""
        findings, sizes = now.findings, self.model.sizes
        made = [d for d in now.past if d not in findings.observed and sizes[d] > 1]
        tables = sorted(ancestral_set(findings.network, findings.informed.union(made)))
        factors = [factor for v in tables for factor in findings.factors(v)]
        with suppress(ImpossibleEvidence):
            chances = joint_posteriors(factors, [(d,) for d in made], sizes, budget)
            options = {d: (chances[d,] > 0) & self._allowed(now.evidence, d) for d in made}
            return {d: tuple(left.tolist()) for d, left in options.items() if left.any()}
        return {}

    def _policy(
        self,
        moment: PointInTime,
        decision: int,
        known: Set[int],
        terms: Sequence[Utility],
        allowed: tuple[bool, ...],
        budget: int,
    ) -> Policy:
        findings = moment.findings
        needed = requisite(findings, terms, known)
        bearing = {v: f for v, f in findings.entered.items() if v in needed.mentioned}
        question = terms, needed, bearing, allowed
        if (last := self._last_policies.get(decision)) is None or last[0] != question:
            given = tuple([v for v in needed.known if v != decision])
            utilities = option_utilities(findings, (*given, decision), known, terms, needed, budget)
            last = question, best_policy(utilities, allowed, given, terms)
            self._last_policies[decision] = last
        return last[1]
