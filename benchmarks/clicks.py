"""The time from a change of evidence to the posteriors, beside pyAgrum's two junction trees.

    python benchmarks/clicks.py NETWORK... [--targets 5] [--observations 10] [--seed 0]

A click retracts the oldest observation and enters a new one, all drawn from one sample of the
network. Each contestant runs in a process of its own, and the answers are compared.
"""

import argparse
import multiprocessing
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

import bnexplorer
from bnexplorer.experiments.sampling import forward_sample
from bnexplorer.model import Network, Table

PEERS = ("ShaferShenoyInference", "LazyPropagation")
Ask = Callable[[dict[int, int], list[int]], list[Table]]


def ours(network: Network, engine: str) -> Callable[[], Ask]:
    def start() -> Ask:
        inference, nodes = bnexplorer.Inference(network, engine), network.nodes

        def ask(observed: dict[int, int], targets: list[int]) -> list[Table]:
            states = {nodes[v].name: nodes[v].states[state] for v, state in observed.items()}
            inference.set_evidence(bnexplorer.Evidence(states))
            return list(inference.posteriors([nodes[v].name for v in targets]).values())

        return ask

    return start


def as_pyagrum(network: Network) -> Any:
    import pyagrum

    model = pyagrum.BayesNet()
    for v, size in enumerate(network.sizes):
        model.add(pyagrum.RangeVariable(f"v{v}", "", 0, size - 1))
    for v, node in enumerate(network.nodes):
        for parent in network.parents[v][::-1]:  # pyAgrum's first parent changes fastest
            model.addArc(parent, v)
        model.cpt(v).fillWith(node.table.ravel().tolist())
    return model


def theirs(network: Network, engine: str) -> Callable[[], Ask]:
    import pyagrum

    model = as_pyagrum(network)

    def start() -> Ask:
        inference, held = getattr(pyagrum, engine)(model), set()
        inference.setNumberOfThreads(multiprocessing.cpu_count())

        def ask(observed: dict[int, int], targets: list[int]) -> list[Table]:
            nonlocal held
            if not held and len(targets) < model.size():
                inference.setTargets(set(targets))
            for v in held - observed.keys():
                inference.eraseEvidence(v)
            for v in observed.keys() - held:
                inference.addEvidence(v, observed[v])
            held = set(observed)
            return [inference.posterior(v) for v in targets]

        return ask

    return start


def contest(path: str, engine: str, args: argparse.Namespace) -> tuple[float, float, Table]:
    """The first answer's time, the mean click's, and the last answer."""
    network, rng = bnexplorer.load(path), np.random.default_rng(args.seed)
    world = forward_sample(network, rng, 1).ravel().tolist()
    order = rng.permutation(len(world)).tolist()
    targets, pool = order[: args.targets] or order, order[args.targets :]
    held = min(args.observations, len(pool) // 3)
    start = (theirs if engine in PEERS else ours)(network, engine)
    stamps = [perf_counter()]
    ask = start()
    for click in range(args.clicks + 1):
        found = ask({v: world[v] for v in (pool * args.clicks)[click : click + held]}, targets)
        stamps.append(perf_counter())
    last = np.concatenate([p.toarray() if engine in PEERS else p for p in found])
    return stamps[1] - stamps[0], (stamps[-1] - stamps[1]) / args.clicks, last


def isolated(path: str, engine: str, args: argparse.Namespace) -> tuple[float, float, Table] | None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(contest, (path, engine, args)).get(args.limit)
        except (multiprocessing.TimeoutError, MemoryError, bnexplorer.TooLarge):
            return None


def main() -> None:
    parser = argparse.ArgumentParser(description="Time clicks beside pyAgrum.")
    parser.add_argument("networks", nargs="+")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--targets", type=int, default=0, help="0 asks for every posterior")
    parser.add_argument("--observations", type=int, default=10)
    parser.add_argument("--clicks", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=float, default=30, help="seconds for each contestant")
    parser.add_argument("--alone", action="store_true", help="leave pyAgrum out")
    args = parser.parse_args()

    print("| network | first answer, ms | click, ms | pyAgrum's click, ms | ratio | largest gap |")
    print("| --- " * 6 + "|")
    for path in args.networks:
        cells = [path.replace("\\", "/").rpartition("/")[2].partition(".")[0]]
        if own := isolated(path, args.engine, args):
            cells += [f"{1e3 * own[0]:.0f}", f"{1e3 * own[1]:.3g}"]
            peers = [] if args.alone else [isolated(path, peer, args) for peer in PEERS]
            if peer := min(filter(None, peers), key=lambda result: result[1], default=None):
                gap = np.abs(peer[2] - own[2]).max()
                cells += [f"{1e3 * peer[1]:.4g}", f"{peer[1] / own[1]:.1f}x", f"{gap:.0e}"]
        print("| " + " | ".join(cells + ["–"] * (6 - len(cells))) + " |", flush=True)


if __name__ == "__main__":
    main()
