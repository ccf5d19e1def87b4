"""Compare the means of discretised equations with plain forward sampling of the equations.

    python benchmarks/equations.py [--every] FILE...

For each file: the processor time to open it and answer for every variable, and the gaps between
the means, in standard deviations of the samples. A gap is "within the intervals" if it is below
half the width of the intervals, weighted by their probabilities, plus four standard errors.
The samples ignore the nodes' bounds, so a node with mass outside them may well not be.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from bnexplorer import Inference, Network, load
from bnexplorer.model import Equation
from bnexplorer.model.equations.binding import bind, state_key, value_key
from bnexplorer.model.equations.evaluation import draws, evaluate
from bnexplorer.model.equations.outside import outside_mass
from bnexplorer.model.equations.prior import family_of
from bnexplorer.model.rows import draw_states

SAMPLES = 100_000


def forward_samples(network: Network) -> dict[str, np.ndarray]:
    """With pseudo-random numbers, and no intervals between one equation and the next."""
    rng, values, states = np.random.default_rng(0), {}, {}
    for v in network.topological_order:
        local, family, parents = network.nodes[v].local, family_of(network, v), network.parents[v]
        quantity = family.child.quantity
        if isinstance(local, Equation):
            tree = bind(local.expression, family.child, local.arguments, family.parents)
            points = {draw: rng.random(SAMPLES) for draw in draws(tree)}
            for place, u in enumerate(parents):
                points[value_key(place)], points[state_key(place)] = values[u], states[u]
            values[v] = np.broadcast_to(evaluate(tree, points), SAMPLES)
            states[v] = quantity.nearest_states(values[v])
        else:
            given = np.array([states[u] for u in parents], np.intp).reshape(-1, SAMPLES)
            states[v] = draw_states(local.rows_given(family, given), rng.random(SAMPLES))
            values[v] = rng.uniform(*(end[states[v]] for end in quantity.bounds()))
    return {node.name: values[v] for v, node in enumerate(network.nodes) if node.local.discretised}


def report(path: Path, every: bool) -> None:
    start = time.process_time()
    network = load(path)
    posteriors = Inference(network).posteriors()
    seconds = time.process_time() - start
    lines, gaps, beyond = [], [], []
    for name, values in forward_samples(network).items():
        quantity, posterior = network.node(name).variable.quantity, posteriors[name]
        mean, sampled, spread = quantity.mean(posterior), np.nanmean(values), np.nanstd(values)
        lower, upper = quantity.bounds()
        allowed = posterior @ (upper - lower) / 2 + 4 * spread / np.sqrt(SAMPLES) + 1e-9
        gaps.append(abs(mean - sampled) / spread if spread > 1e-9 else abs(mean - sampled))
        if not (within := abs(mean - sampled) <= allowed):
            beyond.append(name)
        if every or not within:
            lines.append(
                f"    {name}: {mean:.4g} against {sampled:.4g}, give or take {allowed:.2g}; "
                f"{outside_mass(network, name):.2%} outside its bounds"
            )
    print(
        f"{path.name}: {seconds:.2f} s; gaps of median {np.median(gaps):.2g} and at most "
        f"{max(gaps):.2g} sd; {len(gaps) - len(beyond)} of {len(gaps)} within the intervals",
        *lines,
        sep="\n",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--every", action="store_true", help="list every equation")
    arguments = parser.parse_args()
    for path in arguments.files:
        report(path, arguments.every)


if __name__ == "__main__":
    main()
