"""The public face of inference: names in, probabilities out."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from numpy.typing import ArrayLike

from bnexplorer.graphs.clique_tree import compile_tree
from bnexplorer.graphs.elimination import Heuristic
from bnexplorer.graphs.separation import Separation
from bnexplorer.inference.auto.engine import Auto
from bnexplorer.inference.auto.impossible_states import without_impossible_states
from bnexplorer.inference.budget import default_budget
from bnexplorer.inference.compile import WIDE_GATE, Compiled, compile_model, new_decision_solver
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.ctp import CliqueTreePropagation
from bnexplorer.inference.decisions.chronology import check_choices
from bnexplorer.inference.decisions.diagram import is_influence_diagram
from bnexplorer.inference.decisions.solver import DecisionSolver
from bnexplorer.inference.decisions.strategy import Strategy
from bnexplorer.inference.engine import AnswerGroup, Engine
from bnexplorer.inference.garbage_collection import collector_paused
from bnexplorer.inference.mpe import Explanation, most_probable_explanation
from bnexplorer.inference.ve import VariableElimination
from bnexplorer.model import (
    Answer,
    Evidence,
    Finding,
    Intervened,
    InvalidNetwork,
    Kind,
    Likelihood,
    Network,
    Observed,
    RuledOut,
    Table,
    TooLarge,
    UnknownName,
)
from bnexplorer.model.answer import refused

ENGINES = ("auto", "ve", "ctp")


class Inference:
    """Exact answers about one network, under evidence that may change between questions.

    Keep one for as long as you use a network: it reuses its plans, and the tables that a change
    of evidence does not touch. Every question raises `ImpossibleEvidence` if P(e) is 0, and
    `TooLarge` if it needs more memory than the budget.

    In an influence diagram every answer is under the best strategy, and to observe a decision is
    to fix the choice.

    Args:
        network: A dynamic network is unrolled to its own number of slices.
        engine: "auto", the fastest; "ve", variable elimination; or "ctp", clique tree propagation.
        memory_budget: In bytes; by default, half of what is free.
        heuristic: How `ve` and `ctp` order the variables.
        ordering: Every variable once. It gives `ctp` its tree, and spares `auto` its search.

    Raises:
        UnknownName: There is no such engine.

    Example:
        >>> from bnexplorer import Node
        >>> rain = Node("Rain", ["yes", "no"], [], [0.2, 0.8])
        >>> wet = Node("Wet", ["yes", "no"], ["Rain"], [[0.9, 0.1], [0.1, 0.9]])
        >>> inference = Inference(Network([rain, wet]))
        >>> inference.observe("Wet", "yes")
        >>> inference.posteriors("Rain")["Rain"].round(3).tolist()
        [0.692, 0.308]
    """

    def __init__(
        self,
        network: Network,
        engine: str = "auto",
        *,
        memory_budget: int | None = None,
        heuristic: Heuristic | None = None,
        ordering: Sequence[str] | None = None,
    ) -> None:
        if engine not in ENGINES:
            raise UnknownName.among(f"There is no engine {engine!r}", engine, ENGINES)
        self._adopt_network(network, network.unroll())
        self._engine_name = engine
        self._budget = default_budget() if memory_budget is None else memory_budget
        self._heuristic = Heuristic(heuristic or Heuristic.WEIGHTED_MIN_FILL)
        self._ordering = None if ordering is None else self.network.permutation(ordering)
        self._findings: dict[str, Finding] = {}
        self._compiled: Engine | None = None
        if not self._is_diagram:  # A diagram waits: fixed choices may be what makes it solvable.
            self._update_engine()

    @property
    def evidence(self) -> Evidence:
        """All the findings, in the order entered."""
        return Evidence(self._findings)

    def observe(self, variable: str, state: str) -> None:
        """Replace the variable's finding by an observation.

        Raises:
            UnknownName: There is no such variable or state.
        """
        self.set_finding(variable, Observed(state))

    def observe_value(self, variable: str, value: float) -> None:
        """Observe the interval that holds a number. An interval holds its lower end.

        Raises:
            InvalidFinding: The variable is not numeric, or no state holds the number.
        """
        self.observe(variable, self.network.node(variable).state_holding(value))

    def observe_likelihood(self, variable: str, weights: ArrayLike) -> None:
        """Enter virtual evidence: weigh each state by how probable it makes what was seen.

        Raises:
            InvalidFinding: There is not one finite weight for each state, or none is above 0.
        """
        self.set_finding(variable, Likelihood(weights))

    def rule_out(self, variable: str, *states: str) -> None:
        """Say that the variable is in none of these states."""
        self.set_finding(variable, RuledOut(states))

    def intervene(self, variable: str, state: str) -> None:
        """do(variable = state): set it, and cut the arcs into it. `clear` retracts this too."""
        self.set_finding(variable, Intervened(state))

    def clear(self, variable: str | None = None) -> None:
        """Retract the variable's finding, or every finding."""
        for name in list(self._findings) if variable is None else [variable]:
            self.set_finding(name, None)

    def set_finding(self, variable: str, finding: Finding | None) -> None:
        """Replace whatever finding the variable has. One that does not fit changes nothing."""
        index, old = self.network.index(variable), self._findings.get(variable)
        if finding == old:
            return
        if finding is not None:
            self._check({variable: finding})
        self._findings.pop(variable, None)
        if finding is not None:
            self._findings[variable] = finding
        if self._is_diagram or isinstance(finding, Intervened) or isinstance(old, Intervened):
            self._stale = True
        elif self._compiled and not self._stale:
            self._compiled.set_finding(index, finding)

    def set_evidence(self, evidence: Mapping[str, Finding | str]) -> None:
        """Replace all the findings, keeping the work that the differences do not touch."""
        evidence = Evidence.of(evidence)
        self._check(evidence)
        for variable in {**self._findings, **evidence}:
            self.set_finding(variable, evidence.get(variable))

    def set_network(self, network: Network) -> None:
        """Switch to a network that differs only in its numbers, keeping what was compiled.

        Raises:
            InvalidNetwork: Its variables, states or arcs differ.
        """
        if network is not self._given and network is not self.network:
            unrolled = network.unroll()
            if unrolled.structure != self.network.structure:
                raise InvalidNetwork("Other variables, states or arcs need a new Inference.")
            self._adopt_network(network, unrolled)

    def posteriors(self, variables: Iterable[str] | str | None = None) -> dict[str, Table]:
        """P(variable | evidence) for each variable given, or for all, as an array by state."""
        names = self._names(variables)
        tables = self._engine.posteriors(list(map(self.network.index, names)))
        return dict(zip(names, tables, strict=True))

    def posteriors_given(
        self, variable: str, states: Sequence[int], targets: Iterable[str]
    ) -> dict[str, Table]:
        """What some posteriors would be, with a row for each of these states of another variable.

        The states are given by number, and must be possible. Any strategy is held as it is. The
        targets that are d-separated from the variable are left out, since they would not move.
        """
        engine, supposed = self._engine, self.network.index(variable)
        separation = Separation(engine.network, engine.findings.observed, engine.findings.weights)
        dependents = set(separation.dependents([supposed]))
        moved = [v for v in map(self.network.index, targets) if v in dependents and v != supposed]
        tables = engine.posteriors_given(supposed, list(states), moved) if moved else []
        return {self.network.variables[v]: table for v, table in zip(moved, tables, strict=True)}

    def mean(self, variable: str) -> float:
        """The posterior mean of a numeric variable. An interval counts as its midpoint."""
        quantity = self.network.node(variable).require_quantity()
        return quantity.mean(self.posteriors(variable)[variable])

    def posteriors_within_budget(
        self, variables: Iterable[str] | None = None
    ) -> Iterator[tuple[str, Table | TooLarge]]:
        """Each posterior as it is ready, or a `TooLarge` for a variable that is out of reach."""
        return ((name, a.refusal or a.required()) for name, a in self.answers(variables))

    def answers(self, variables: Iterable[str] | None = None) -> Iterator[tuple[str, Answer]]:
        """Each variable's answer as it is ready. Decisions and utilities come with `utilities`."""
        for group in self.answers_in_groups(variables):
            yield from group.items()

    def answers_in_groups(
        self, variables: Iterable[str] | None = None, *, patient: bool = True
    ) -> Iterator[dict[str, Answer]]:
        """The same, with those together that became ready together.

        Unless `patient`, `auto` leaves out those that it expects to take seconds.
        """
        targets = list(map(self.network.index, self._names(variables)))
        answers = self._diagram_answers if self._is_diagram else self._engine.posteriors_in_turn
        for group in answers(targets, patient):
            yield {self.network.variables[v]: answer for v, answer in group.items()}

    def expected_utility(self) -> float:
        """The expected total utility under the best strategy: the maximum expected utility (MEU).

        Each decision is taken to know its parents, and all that was known or decided before it.

        Example:
            >>> from bnexplorer import Node
            >>> from bnexplorer.model import Decision, UtilityTable
            >>> rain = Node("Rain", ["yes", "no"], [], [0.25, 0.75])
            >>> take = Node("Umbrella", ["take", "leave"], [], local=Decision())
            >>> values = UtilityTable((70, 0, 20, 100))
            >>> joy = Node("Joy", ["utility"], ["Rain", "Umbrella"], local=values)
            >>> inference = Inference(Network([rain, take, joy]))
            >>> inference.expected_utility(), inference.options("Umbrella").tolist()
            (75.0, [32.5, 75.0])
        """
        return self.strategy.expected_utility

    def options(self, decision: str) -> Table:
        """The expected total utility of each option, as an array by state.

        It is what `expected_utility` would be if the decision were fixed at that option, so that
        the other decisions make the best of it. An option that is ruled out has NaN.

        Raises:
            UnknownName: There is no such decision.
            InvalidFinding: A finding comes after the decision, so its options are no longer open.
        """
        if decision not in (decisions := self.network.of_kind(Kind.DECISION)):
            raise UnknownName.among(f"There is no decision {decision!r}", decision, decisions)
        return self._solver.options(self.evidence, self._budget, self.network.index(decision))

    @property
    def strategy(self) -> Strategy:
        """The best strategy for the evidence."""
        return self._solver.solve(self.evidence, self._budget)

    def log10_evidence(self) -> float:
        """log10 P(e), given any interventions."""
        if not (self._findings or self.network.evidence_carriers):
            return 0.0  # exactly, where a sum of all the probabilities would be rounded
        return self._engine.log_evidence() / math.log(10)

    def mpe(self) -> Explanation:
        """The most probable explanation: the likeliest joint state of the unobserved variables."""
        # Gates stay whole, since a maximum over their pieces would answer another question.
        network, evidence = self._compile(factorise_above=math.inf)
        found = most_probable_explanation(Findings(network, evidence), self._budget)
        for utility in self.network.of_kind(Kind.UTILITY):
            del found.assignment[utility]
        return found

    def _diagram_answers(self, targets: Sequence[int], patient: bool) -> Iterator[AnswerGroup]:
        """The chance nodes, then the utilities and the decisions, which take more work."""
        try:
            engine = self._engine
        except TooLarge as error:
            yield dict.fromkeys(targets, refused(error))
            return
        waiting: AnswerGroup = {}
        for group in engine.posteriors_in_turn(targets, patient):
            for v in [v for v in group if self.network.nodes[v].kind is not Kind.CHANCE]:
                waiting[v] = group.pop(v)
            yield group
        yield from self._solver.with_utilities(self.evidence, self._budget, waiting)

    def _adopt_network(self, given: Network, unrolled: Network) -> None:
        self._given, self.network = given, unrolled
        self._is_diagram = is_influence_diagram(unrolled)
        self._decision_solver: DecisionSolver | None = None
        self._stale = True
        """Whether the model must be compiled again before the next question."""

    def _check(self, findings: Mapping[str, Finding]) -> None:
        self.network.check(findings)
        if self._is_diagram:
            check_choices(self.network, Evidence(findings))

    @property
    def _solver(self) -> DecisionSolver:
        self._decision_solver = self._decision_solver or new_decision_solver(self.network)
        return self._decision_solver

    @property
    def _engine(self) -> Engine:
        """The engine, brought up to date with the network, the interventions and the strategy."""
        return self._compiled if self._compiled and not self._stale else self._update_engine()

    def _update_engine(self) -> Engine:
        if self._is_diagram:
            self.strategy.check_possible()
        network, evidence = self._compile(WIDE_GATE if self._engine_name == "auto" else math.inf)
        if self._compiled and network.structure == self._compiled.network.structure:
            self._compiled.set_tables(network)
        else:
            self._compiled = self._new_engine(network)
        self._compiled.set_evidence(evidence)
        self._stale = False
        return self._compiled

    def _compile(self, factorise_above: float) -> Compiled:
        strategy = self.strategy if self._is_diagram else None
        return compile_model(self.network, self._findings, factorise_above, strategy)

    @collector_paused()
    def _new_engine(self, network: Network) -> Engine:
        budget, ordering = self._budget, self._ordering
        if self._engine_name == "ve":
            return VariableElimination(network, budget, self._heuristic)
        if self._engine_name == "ctp":
            names = None if ordering is None else [network.variables[v] for v in ordering]
            tree = compile_tree(network, self._heuristic, names)
            return CliqueTreePropagation(network, budget, tree)
        if len(network.nodes) > len(self.network.nodes):
            ordering = None  # It leaves out the pieces of the factorised gates.
        return without_impossible_states(network, lambda smaller: Auto(smaller, budget, ordering))

    def _names(self, variables: Iterable[str] | str | None) -> list[str]:
        if variables is None:
            return list(self.network.variables)
        return [variables] if isinstance(variables, str) else list(variables)
