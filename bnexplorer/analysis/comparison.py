"""How the posteriors differ from case to case."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from bnexplorer.analysis.spreadsheet import answer_cases
from bnexplorer.model import Case, Network, Table

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Difference:
    """One state's probability in each of the cases compared."""

    variable: str
    state: str
    probabilities: Table
    """In each case: NaN if it has no answer."""
    spread: float
    """The largest less the smallest."""


@dataclass(frozen=True, eq=False)
class CaseComparison:
    """Several cases side by side."""

    names: tuple[str, ...]
    log10_evidence: Table
    """Minus infinity for an impossible case."""
    problems: list[str]
    """Why each case has no answer, or "" if it has one."""
    differences: tuple[Difference, ...]
    """Every state of the variables, the widest spread first."""


def compare_cases(
    network: Network,
    cases: Iterable[Case],
    variables: Iterable[str] | None = None,
    *,
    memory_budget: int | None = None,
) -> CaseComparison:
    """The posteriors in several cases side by side, the states that differ most first.

    Args:
        variables: By default, all.
        memory_budget: In bytes; by default, half of what is free.

    Raises:
        UnknownName: There is no such variable.

    Example:
        >>> asia = bnexplorer.load("asia.bif")
        >>> cases = [Case(state, bnexplorer.Evidence({"Smoker": state})) for state in ("yes", "no")]
        >>> round(compare_cases(asia, cases, ["Bronchitis"]).differences[0].spread, 3)
        0.3
    """
    # Copies are in no spreadsheet, whose columns for the variables would not count as evidence.
    batch = answer_cases(network, map(replace, cases), variables, memory_budget=memory_budget)
    differences = []
    for variable, table in batch.posteriors.items():
        top = np.fmax.reduce(table, initial=0)
        spreads = top - np.fmin.reduce(table, initial=1)
        spreads[spreads <= _ROUNDING * top] = 0
        for state, column, spread in zip(
            batch.states[variable], table.T, spreads.tolist(), strict=True
        ):
            differences.append(Difference(variable, state, column, spread))
    # Rounded, so that the two states of a binary variable stay in their order.
    differences.sort(key=lambda difference: -round(difference.spread, 12))
    return CaseComparison(batch.names, batch.log10_evidence, batch.problems, tuple(differences))
