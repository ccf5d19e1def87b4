"""A temporal variable's course over the slices, given findings such as {"Umbrella[2]": "yes"}."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from bnexplorer.inference.api import Inference
from bnexplorer.inference.compile import WIDE_GATE, compile_model
from bnexplorer.inference.engine_cache import cached_inference
from bnexplorer.model import Evidence, Finding, InvalidNetwork, Network, Table
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.progress import checkpoint
from bnexplorer.model.unrolling import in_slice, split_slice

Findings = Mapping[str, Finding | str]


def smoothed(network: Network, evidence: Findings, variables: Iterable[str]) -> dict[str, Table]:
    """P(variable in slice t | all the findings). Past the last finding, this is the forecast.

    Args:
        network: A dynamic network, whose `slices` says how far to go.
        evidence: Findings under the unrolled names.
        variables: Temporal variables, named without a slice.

    Returns:
        For each variable, a table with a row for each slice and a column for each state.

    Raises:
        InvalidNetwork: A variable is not temporal.
        ImpossibleEvidence: The findings cannot all hold.

    Example:
        >>> umbrella = bnexplorer.load("umbrella.bnx")
        >>> seen = {"Umbrella[0]": "yes", "Umbrella[1]": "yes"}
        >>> smoothed(umbrella, seen, ["Rain"])["Rain"][:2, 0].round(3).tolist()
        [0.883, 0.883]
    """
    copies = _copies(network, variables, network.slices)
    inference = cached_inference(network.unroll(), evidence)
    found = inference.posteriors([name for names in copies.values() for name in names])
    return {v: np.array([found[name] for name in names]) for v, names in copies.items()}


def filtered(network: Network, evidence: Findings, variables: Iterable[str]) -> dict[str, Table]:
    """P(variable in slice t | the findings up to slice t). Otherwise as `smoothed`.

    This is the forward algorithm. The findings enter a clique tree slice by slice, and each
    slice sends on only the few messages that its findings have changed.

    Example:
        >>> umbrella = bnexplorer.load("umbrella.bnx")
        >>> seen = {"Umbrella[0]": "yes", "Umbrella[1]": "yes"}
        >>> filtered(umbrella, seen, ["Rain"])["Rain"][:2, 0].round(3).tolist()
        [0.818, 0.883]
    """
    copies = _copies(network, variables, network.slices)
    network.unroll().check(Evidence.of(evidence))  # One past the last slice would never be due.
    compiled, findings = compile_model(network.unroll(), evidence, WIDE_GATE)
    due: dict[int, list[str]] = defaultdict(list)
    for name, time in _times_known(network, findings).items():
        due[time].append(name)
    inference = Inference(compiled, "ctp")
    rows: dict[str, list[Table]] = {variable: [] for variable in copies}
    for time in range(network.slices):
        checkpoint("Filtering", time / network.slices)
        for name in due[time]:
            inference.set_finding(name, findings[name])
        found = inference.posteriors([names[time] for names in copies.values()])
        for variable, posterior in zip(rows, found.values(), strict=True):
            rows[variable].append(posterior)
    return {variable: np.array(posteriors) for variable, posteriors in rows.items()}


def most_probable_sequence(
    network: Network, evidence: Findings, variables: Iterable[str]
) -> dict[str, tuple[str, ...]]:
    """The states of the variables in the likeliest history, up to the last finding's slice.

    As in Viterbi's algorithm, the history covers these variables and all the causes of them and of
    the findings. Later slices and unobserved effects are summed out. Otherwise as `smoothed`.

    Example:
        >>> umbrella = bnexplorer.load("umbrella.bnx")
        >>> seen = {"Umbrella[0]": "yes", "Umbrella[1]": "yes"}
        >>> most_probable_sequence(umbrella, seen, ["Rain"])
        {'Rain': ('yes', 'yes')}
    """
    last = last_observed_slice(network, evidence)
    copies = _copies(network, variables, network.slices if last is None else last + 1)
    compiled, findings = compile_model(network.unroll(), evidence)
    wanted = [*findings, *(name for names in copies.values() for name in names)]
    kept = ancestral_set(compiled, map(compiled.index, wanted))
    inference = Inference(Network(compiled.nodes[v] for v in sorted(kept)), "ve")
    inference.set_evidence(findings)
    states = inference.mpe().assignment | findings.observed
    return {variable: tuple(states[name] for name in names) for variable, names in copies.items()}


def last_observed_slice(network: Network, evidence: Findings) -> int | None:
    """The slice after which there is only a forecast. None if there is no finding.

    Example:
        >>> umbrella = bnexplorer.load("umbrella.bnx")
        >>> last_observed_slice(umbrella, {"Umbrella[4]": "yes"})
        4
    """
    return max(_times_known(network, Evidence.of(evidence)).values(), default=None)


def _times_known(network: Network, evidence: Evidence) -> dict[str, int]:
    """When each finding is known. A static one is from the start, unless the slices cause it."""

    def time(name: str) -> int:
        if name not in network:
            return split_slice(name)[1] or 0
        causes = ancestral_set(network, [network.index(name)])
        return network.slices - 1 if any(network.nodes[v].temporal for v in causes) else 0

    return {name: time(name) for name in evidence}


def _copies(network: Network, variables: Iterable[str], slices: int) -> dict[str, list[str]]:
    copies = {}
    for variable in [variables] if isinstance(variables, str) else variables:
        if not network.node(variable).temporal:
            raise InvalidNetwork(f"{variable!r} is not repeated over time.")
        copies[variable] = [in_slice(variable, time) for time in range(slices)]
    return copies
