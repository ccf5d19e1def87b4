"""From a file or a sample to the state that it opens in, and from a state back to a file."""

from dataclasses import replace
from pathlib import Path

from bnexplorer.formats import load, losses, save
from bnexplorer.model import Case, Network
from bnexplorer.workspace.commands import Positions
from bnexplorer.workspace.gallery import sample
from bnexplorer.workspace.state import State


def read_file(path: Path) -> State:
    return State.of(load(path))


def read_sample(key: str) -> State:
    """The sample, with the question that it starts from."""
    chosen = sample(key)
    return with_targets(replace(State.of(chosen.load()), evidence=chosen.evidence), chosen.targets)


def with_targets(state: State, targets: tuple[str, ...]) -> State:
    """The last of `targets` becomes the current one, and the others are pinned."""
    return replace(state, pinned=targets[:-1], target=targets[-1] if targets else None)


def write_file(state: State, laid_out: Positions, path: Path) -> None:
    save(_as_network(state, laid_out), path)


def losses_on_saving(state: State, laid_out: Positions, path: Path) -> list[str]:
    """What `write_file` would drop or change, a sentence each."""
    return losses(_as_network(state, laid_out), path)


def _as_network(state: State, laid_out: Positions) -> Network:
    """The network as the user has it: nodes where they stand, and the findings as a case."""
    nodes, cases = state.network.nodes, state.cases
    if state.positions:
        places = {**laid_out, **state.positions}
        nodes = tuple(replace(n, position=places.get(n.name, n.position)) for n in nodes)
    if state.evidence and all(case.evidence != state.evidence for case in cases):
        cases = (*cases, Case("Current findings", state.evidence))
    return replace(state.network, nodes=nodes, cases=cases)
