"""Variables, factors and sums as the textbook writes them, with the network's own labels."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import accumulate, pairwise
from typing import NamedTuple

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.inference.core.factor import Factor, Source
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.core.steps import OperationCount, Step, count_operations
from bnexplorer.model.display import format_count
from bnexplorer.teaching.formulas import Formula, series

_MOST_LISTED = 8
_MOST_ARGUMENTS = 12
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Term(NamedTuple):
    """A factor, and what a formula calls it."""

    name: str
    factor: Factor
    normalised: bool = False
    """Whether the table meant is the factor divided by its total."""


def listed(names: Iterable[str]) -> str:
    """For a sentence: "a, b and c", or "a, b, c, d and 7 more"."""
    *others, last = list(names) or ["nothing"]
    if len(others) >= _MOST_LISTED:
        others, last = others[: _MOST_LISTED - 1], f"{len(others) - _MOST_LISTED + 2:,} more"
    return f"{', '.join(others)} and {last}" if others else last


def arguments(names: Iterable[str]) -> str:
    names = list(names)
    if len(names) > _MOST_ARGUMENTS:
        names[_MOST_ARGUMENTS - 1 :] = [f"… {len(names) - _MOST_ARGUMENTS + 1:,} more"]
    return ", ".join(names)


def probability_of(event: str, conditions: Iterable[str]) -> str:
    given = arguments(conditions)
    return f"P({event} | {given})" if given else f"P({event})"


def counted(count: int, noun: str) -> str:
    """As `plural`, for a count that may be astronomical."""
    return f"{format_count(count)} {noun}{'s' * (count != 1)}"


def operations(cost: Step | OperationCount) -> str:
    multiplications = counted(cost.multiplications, "multiplication")
    return f"{multiplications} and {counted(cost.additions, 'addition')}"


def running_costs(steps: Iterable[Step]) -> list[OperationCount]:
    """The cost before each step, and after the last."""
    return list(accumulate(steps, lambda *costs: count_operations(costs), initial=OperationCount()))


def cost_so_far(spent: OperationCount, total: OperationCount) -> str:
    multiplications, additions = (
        f"{format_count(part)} of {format_count(whole)}"
        for part, whole in zip(spent, total, strict=True)
    )
    return f"Multiplications: {multiplications}  ·  Additions: {additions}"


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def port_name(port: tuple[int, int]) -> str:
    return "→".join(map(clique_name, port))


def product_of(terms: Sequence[Term]) -> Formula:
    return (series((term.name for term in terms), " · ") if terms else "1",)


class FactorNotation:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._network = findings.network

    def label(self, variable: int | str) -> str:
        network = self._network
        return (
            network.node(variable) if isinstance(variable, str) else network.nodes[variable]
        ).label

    def labels(self, variables: Iterable[int] | Iterable[str]) -> list[str]:
        """In the network's order."""
        numbers = (self._network.index(v) if isinstance(v, str) else v for v in variables)
        return list(map(self.label, sorted(numbers)))

    def trail(self, trail: Sequence[int]) -> str:
        """Such as "A → B ← C"."""
        parents = self._network.parents
        return self.label(trail[0]) + "".join(
            f" {'→' if a in parents[b] else '←'} {self.label(b)}" for a, b in pairwise(trail)
        )

    def source(self, factor: Source) -> Term:
        """A conditional probability or an evidence factor."""
        v = factor.variable
        if factor.is_finding:
            seen = v in self._findings.observed
            return Term(f"δ({self._fixed(v)})" if seen else f"λ({self.label(v)})", factor)
        given = (self._argument(parent, factor) for parent in self._network.parents[v])
        return Term(probability_of(self._argument(v, factor), given), factor)

    def uninstantiated(self, factor: Source) -> Term:
        return self.source(factor) if factor.is_finding else self.table(factor.variable)

    def conditional(self, variable: int) -> str:
        """The name of the variable's CPT, which may be too large to make."""
        given = map(self.label, self._network.parents[variable])
        return probability_of(self.label(variable), given)

    def table(self, variable: int) -> Term:
        """The variable's CPT, with nothing instantiated."""
        return self.source(self._findings.table(variable, ()))

    def made(self, symbol: str, factor: Factor, instantiated: Iterable[int] = ()) -> Term:
        variables = sorted({*factor.scope, *instantiated})
        return Term(f"{symbol}({arguments(self._argument(v, factor) for v in variables)})", factor)

    def query(self, target: int) -> str:
        return f"P({self.label(target)}{' | e' * bool(self._findings.weights)})"

    def posterior(self, target: int, factor: Factor) -> Term:
        return Term(self.query(target), factor, normalised=True)

    def equation(self, result: Term, inputs: Sequence[Term]) -> Formula:
        """The result as the product of the inputs, summed over whatever it lacks."""
        summed = {v for term in inputs for v in term.factor.scope} - result.factor.variables
        return (f"{escape(result.name)} = ", *self.sum_over(summed), *product_of(inputs))

    def proportion(self, target: int, summed: Iterable[int], terms: Sequence[Term]) -> Formula:
        return (f"{escape(self.query(target))} ∝ ", *self.sum_over(summed), *product_of(terms))

    def normalisation(self, target: int, term: Term) -> Formula:
        name = escape(term.name)
        return (f"{escape(self.query(target))} = {name} / ", *self.sum_over([target]), name)

    def set_of(self, variables: Iterable[int] | Iterable[str]) -> Formula:
        return ("{", series(self.labels(variables)), "}")

    def ancestral_set(self, roots: Iterable[int], members: Iterable[int]) -> Formula:
        return ("an(", *self.set_of(roots), ") = ", *self.set_of(members))

    def sum_over(self, variables: Iterable[int]) -> Formula:
        labels = self.labels(variables)
        return ("Σ<sub>", series(labels), "</sub>&nbsp;") if labels else ()

    def _argument(self, v: int, factor: Factor) -> str:
        return self.label(v) if v in factor.variables else self._fixed(v)

    def _fixed(self, v: int) -> str:
        node = self._network.nodes[v]
        return f"{node.label} = {node.state_labels[self._findings.observed.get(v, 0)]}"
