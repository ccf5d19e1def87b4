"""What discretising costs: probability outside a node's bounds, and means that are far off."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnexplorer.model.ancestry import ancestral_order
from bnexplorer.model.display import format_chance, format_number, plural
from bnexplorer.model.domain import number_text
from bnexplorer.model.equations.points import shuffled_levels
from bnexplorer.model.equations.prior import (
    equation_samples,
    family_of,
    flattened,
    random_for,
    usable,
)
from bnexplorer.model.local import Equation
from bnexplorer.model.local.base import MAX_ENTRIES
from bnexplorer.model.network import Network
from bnexplorer.model.rows import draw_states, row_index
from bnexplorer.model.value import Table, remember_last

WORTH_SAYING = 1e-9
_SAMPLES = 8192
_MOST_EQUATIONS = 300
"""Only so many are looked at, which in a dynamic network are those of the first slices."""
_LISTED = 5
_FAR = 0.5
"""In standard deviations."""


class _Prior(NamedTuple):
    """Of an equation, in the discretised network."""

    outside: float
    undefined: float
    mean: float


def outside_mass(network: Network, variable: str) -> float:
    """The prior probability that an equation's value lies past its bounds; 0 for other nodes.

    It is exact for a node without parents. Otherwise the parents' states are sampled.
    """
    prior = _priors(network).get(variable)
    return prior.outside if prior else 0.0


def discretisation_notes(network: Network, variables: Iterable[str] | None = None) -> list[str]:
    """Sentences to show with answers about these variables; none if there are no equations."""
    count = sum(node.local.discretised for node in network.nodes)
    if not count:
        return []
    notes = [
        f"Discretised: {plural(count, 'variable has an equation', 'variables have equations')}, "
        "so answers are exact for the intervals, not for the equations."
    ]
    wanted = set(network.variables if variables is None else variables)
    priors = {name: prior for name, prior in _priors(network).items() if name in wanted}
    found = sorted(
        (
            (chance, name, kind)
            for name, prior in priors.items()
            for kind, chance in (("outside", prior.outside), ("undefined", prior.undefined))
            if chance >= WORTH_SAYING
        ),
        reverse=True,
    )
    notes += [_note(network, name, kind, chance) for chance, name, kind in found[:_LISTED]]
    if more := found[_LISTED:]:
        notes.append(
            f"In {plural(len(more), 'more case')}, up to {format_chance(more[0][0])} of a variable "
            "is outside its bounds or undefined."
        )
    return notes + _coarseness(network, priors)


def _coarseness(network: Network, priors: Mapping[str, _Prior]) -> list[str]:
    """A sentence on the means that the author's intervals put far from the equations' own."""
    far = []
    for v, samples in equation_samples(network, map(network.index, priors)).items():
        node, values = network.nodes[v], usable(samples[0])
        # A sample that is mostly one number says little about the rest.
        if node.quantity and len(np.unique(values)) > len(values) / 10 > 0:
            gap = abs(priors[node.name].mean - values.mean()) / (values.std() or math.inf)
            far += [(gap, node.name, float(values.mean()))] * bool(gap > _FAR)
    if not far:
        return []
    _, name, mean = max(far)
    others = f" The same goes for {plural(len(far) - 1, 'other')}." if len(far) > 1 else ""
    return [
        f"The intervals are too coarse for the prior mean of {network.node(name).label}: it is "
        f"{format_number(priors[name].mean, digits=2)} by them, and "
        f"{format_number(mean, digits=2)} by the equations.{others}"
    ]


def _note(network: Network, variable: str, kind: str, chance: float) -> str:
    node = network.node(variable)
    share = f"{'About ' * bool(node.parents)}{format_chance(chance)} of {node.label}"
    if kind == "undefined":
        return f"{share} is undefined, as is the root of a negative number, and is left out."
    low, high = map(number_text, node.variable.quantity.extent())
    rejected = isinstance(node.local, Equation) and node.local.reject_outliers
    fate = "left out" if rejected else "counted in the nearest state"
    return f"{share} falls outside its bounds, {low} to {high}, and is {fate}."


@remember_last
def _priors(network: Network) -> dict[str, _Prior]:
    """Half of the samples favour rare states, and all are weighted to match the prior."""
    equations = [v for v, node in enumerate(network.nodes) if node.local.discretised]
    states: dict[int, NDArray[np.intp]] = {}
    log_ratios: dict[int, Table] = {}
    found, half = {}, _SAMPLES // 2
    for v in ancestral_order(network, equations[:_MOST_EQUATIONS]):
        node, family, parents = network.nodes[v], family_of(network, v), network.parents[v]
        too_large = node.local.discretised and network.table_size(v) > MAX_ENTRIES
        if too_large or not all(u in states for u in parents):
            continue  # Any answer that needs it says so.
        given = np.array([states[u] for u in parents], np.intp).reshape(-1, _SAMPLES)
        rows, random = node.local.rows_given(family, given), random_for(node)
        if isinstance(node.local, Equation):
            _, outside, undefined = node.local.tabulation(*family)
            chosen = row_index(given, [network.sizes[u] for u in parents], np.zeros(_SAMPLES, int))
            ratio = sum(
                (log_ratios[u] for u in ancestral_order(network, parents)), np.zeros(_SAMPLES)
            )
            weights = np.exp(-np.logaddexp(0, ratio))
            parts = outside[chosen], undefined[chosen], rows @ family.child.quantity.midpoints()
            found[node.name] = _Prior(*(float(np.average(x, weights=weights)) for x in parts))
        flat = flattened(rows)
        levels = np.concatenate([shuffled_levels(half, random), shuffled_levels(half, random)])
        states[v] = draw_states(np.vstack([rows[:half], flat[half:]]), levels)
        drawn = np.arange(_SAMPLES), states[v]
        log_ratios[v] = np.log(np.maximum(flat[drawn], 1e-300) / np.maximum(rows[drawn], 1e-300))
    return found
