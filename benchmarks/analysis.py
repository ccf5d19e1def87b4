"""What the analyses cost in propagations, and a batch of cases beside a pyAgrum loop.

    python benchmarks/analysis.py questions NETWORK... [--findings 35] [--questions 15]
    python benchmarks/analysis.py batch NETWORK... [--cases 10000] [--findings 10] [--targets 5]

A propagation is `auto` finding every posterior after all the findings have changed. Each question
has a new target and new findings. "First" compares a network's first answers, planning included;
"later" compares medians once both have their plans.

In the batch, each case has findings on variables of its own. Both sides start from the network
and the cases in memory, and pyAgrum keeps one engine throughout, the faster of its two.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from clicks import PEERS, as_pyagrum

import bnexplorer
from bnexplorer import analysis
from bnexplorer.experiments.sampling import forward_sample
from bnexplorer.model import Case, Evidence, Network, Table

ANALYSES = (analysis.finding_effects, analysis.next_observations, analysis.sensitivity)


def seconds(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def as_evidence(network: Network, states: dict[int, int]) -> Evidence:
    return Evidence({network.variables[v]: network.nodes[v].states[s] for v, s in states.items()})


def questions(network: Network, args: argparse.Namespace) -> list[str]:
    rng, asked = np.random.default_rng(args.seed), []
    for world in forward_sample(network, rng, args.questions + 1).tolist():
        target, *seen = rng.permutation(len(world))[: args.findings + 1].tolist()
        asked.append((as_evidence(network, {v: world[v] for v in seen}), network.variables[target]))

    def propagate(inference: bnexplorer.Inference, evidence: Evidence) -> bnexplorer.Inference:
        inference.set_evidence(evidence)
        inference.posteriors()
        return inference

    warm = propagate(bnexplorer.Inference(network), asked[0][0])
    first = seconds(lambda: propagate(bnexplorer.Inference(network), asked[0][0]))
    later = median(seconds(partial(propagate, warm, evidence)) for evidence, _ in asked[1:])
    cells = [f"{1e3 * first:.3g} / {1e3 * later:.3g}"]
    for analyse in ANALYSES:
        unseen = replace(network, name=analyse.__name__)  # so that no other's plan serves it
        times = [seconds(partial(analyse, unseen, *question)) for question in asked]
        cells.append(f"{times[0] / first:.1f} / {median(times[1:]) / later:.1f}")
    return cells


def loop(
    network: Network, peer: str, cases: list[dict[int, int]], targets: list[int]
) -> tuple[float, Table]:
    import pyagrum

    model, found = as_pyagrum(network), []
    began = perf_counter()
    inference = getattr(pyagrum, peer)(model)
    inference.setNumberOfThreads(1)  # on tables this small, threads only cost
    inference.setTargets(set(targets))
    for case in cases:
        inference.setEvidence(case)
        found.append([inference.posterior(v).toarray() for v in targets])
    return perf_counter() - began, np.array([np.concatenate(row) for row in found])


def batch(network: Network, args: argparse.Namespace) -> list[str]:
    rng = np.random.default_rng(args.seed)
    order = rng.permutation(len(network.nodes)).tolist()
    targets, pool = order[: args.targets], order[args.targets :]
    numbered = [
        {v: world[v] for v in rng.permutation(pool)[: args.findings].tolist()}
        for world in forward_sample(network, rng, args.cases).tolist()
    ]
    cases = [Case("", as_evidence(network, states)) for states in numbered]
    began = perf_counter()
    answers = analysis.answer_cases(network, cases, [network.variables[v] for v in targets])
    ours = perf_counter() - began
    theirs, wanted = min((loop(network, p, numbered, targets) for p in PEERS), key=lambda r: r[0])
    gap = np.abs(np.hstack(list(answers.posteriors.values())) - wanted).max()
    return [f"{ours:.3g}", f"{theirs:.3g}", f"{theirs / ours:.1f}x", f"{gap:.0e}"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the analyses, or a batch of cases.")
    parser.add_argument("benchmark", choices=["questions", "batch"])
    parser.add_argument("networks", nargs="+", type=Path)
    parser.add_argument("--findings", type=int, help="35 in a question, 10 in a case")
    parser.add_argument("--questions", type=int, default=15)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--targets", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.benchmark == "questions":
        measure, findings = questions, 35
        headers = ["propagation, ms (first / later)", "why", "what next", "sensitivity"]
    else:
        measure, findings = batch, 10
        headers = ["batch, s", "pyAgrum's loop, s", "ratio", "largest gap"]
    args.findings = findings if args.findings is None else args.findings

    print(f"| network | {' | '.join(headers)} |\n{'| --- ' * 5}|")
    for path in args.networks:
        cells = [path.name.partition(".")[0], *measure(bnexplorer.load(path), args)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
