"""The public face of inference: names in, probabilities out."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from numpy.typing import ArrayLike

from bnexplorer.graphs.clique_tree import compile_tree
from bnexplorer.graphs.ordering import Heuristic
from bnexplorer.inference.auto import Auto
from bnexplorer.inference.budget import default_budget
from bnexplorer.inference.ctp import CliqueTreePropagation
from bnexplorer.inference.engine import Engine
from bnexplorer.inference.mpe import Explanation, most_probable_explanation
from bnexplorer.inference.reduction import without_impossible_states
from bnexplorer.inference.ve import VariableElimination
from bnexplorer.model import (
    Evidence,
    Finding,
    InvalidNetwork,
    Likelihood,
    Network,
    Observed,
    RuledOut,
    Table,
    TooLarge,
    UnknownName,
)

ENGINES = ("auto", "ve", "ctp")


class Inference:
    """Exact answers about one network, under evidence that may change between questions.

    `memory_budget` is in bytes, by default half of what is free. `heuristic` orders the
    variables for `ve` and `ctp`. An `ordering` of the whole network gives `ctp` its tree, and
    spares `auto` its search.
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
        self.network = network
        budget = default_budget() if memory_budget is None else memory_budget
        heuristic = Heuristic(heuristic or Heuristic.WEIGHTED_MIN_FILL)
        self._engine: Engine
        match engine:
            case "auto":
                given = None if ordering is None else network.permutation(ordering)
                self._engine = without_impossible_states(network, lambda n: Auto(n, budget, given))
            case "ve":
                self._engine = VariableElimination(network, budget, heuristic)
            case "ctp":
                tree = compile_tree(network, heuristic, ordering)
                self._engine = CliqueTreePropagation(network, budget, tree)
            case _:
                raise UnknownName.among(f"There is no engine {engine!r}", engine, ENGINES)

    @property
    def evidence(self) -> Evidence:
        names = self.network.variables
        return Evidence((names[v], f) for v, f in self._engine.findings.entered.items())

    def observe(self, variable: str, state: str) -> None:
        self.set_finding(variable, Observed(state))

    def observe_likelihood(self, variable: str, weights: ArrayLike) -> None:
        """Weigh each state by how probable it makes what was seen."""
        self.set_finding(variable, Likelihood(weights))

    def rule_out(self, variable: str, *states: str) -> None:
        self.set_finding(variable, RuledOut(states))

    def clear(self, variable: str | None = None) -> None:
        """Retract the variable's finding, or every finding."""
        for name in self.evidence if variable is None else [variable]:
            self.set_finding(name, None)

    def set_finding(self, variable: str, finding: Finding | None) -> None:
        """Replace whatever finding the variable has."""
        index = self.network.index(variable)
        if finding != self._engine.findings.entered.get(index):
            self._engine.set_finding(index, finding)

    def set_evidence(self, evidence: Mapping[str, Finding | str]) -> None:
        """Replace all the findings, keeping the work that the differences do not touch."""
        evidence = Evidence.of(evidence)
        self.network.check(evidence)
        for variable in {**self.evidence, **evidence}:
            self.set_finding(variable, evidence.get(variable))

    def set_network(self, network: Network) -> None:
        """Switch to a network that differs only in its numbers, keeping what was compiled."""
        if network is not self.network:
            if network.structure != self.network.structure:
                raise InvalidNetwork("Other variables, states or arcs need a new Inference.")
            self.network = network
            self._engine.set_tables(network)

    def posteriors(self, variables: Iterable[str] | str | None = None) -> dict[str, Table]:
        """P(variable | evidence) for each variable given, or for all of them."""
        names = self._names(variables)
        tables = self._engine.posteriors(list(map(self.network.index, names)))
        return dict(zip(names, tables, strict=True))

    def posteriors_within_budget(
        self, variables: Iterable[str] | None = None
    ) -> Iterator[tuple[str, Table | TooLarge]]:
        """Each posterior as it is ready, the earlier variables first, or why it is out of reach."""
        for group in self.posteriors_in_groups(variables):
            yield from group.items()

    def posteriors_in_groups(
        self, variables: Iterable[str] | None = None, *, patient: bool = True
    ) -> Iterator[dict[str, Table | TooLarge]]:
        """The same, with those together that became ready together.

        Without patience, `auto` leaves out those that it expects to take seconds.
        """
        targets = list(map(self.network.index, self._names(variables)))
        for group in self._engine.posteriors_in_turn(targets, patient):
            yield {self.network.variables[v]: posterior for v, posterior in group.items()}

    def log10_evidence(self) -> float:
        """log10 P(e). Like every other question, it raises `ImpossibleEvidence` if P(e) is 0."""
        if not self._engine.findings.informed:
            return 0.0  # exactly, where a sum of all the probabilities would be rounded
        return self._engine.log_evidence() / math.log(10)

    def mpe(self) -> Explanation:
        """The most probable joint state of the variables that are not observed."""
        return most_probable_explanation(self._engine.findings, self._engine.budget)

    def _names(self, variables: Iterable[str] | str | None) -> list[str]:
        if variables is None:
            return list(self.network.variables)
        return [variables] if isinstance(variables, str) else list(variables)
