"""The posteriors of the current evidence, as they come in from their lane."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice, pairwise, product

import numpy as np

from bnexplorer.inference.api import Inference
from bnexplorer.model import (
    BNExplorerError,
    Evidence,
    ImpossibleEvidence,
    Network,
    Table,
    TooLarge,
)
from bnexplorer.model.progress import checkpoint
from bnexplorer.workspace.lane import Job, Lane
from bnexplorer.workspace.live import AnswerEvent
from bnexplorer.workspace.state import Change
from bnexplorer.workspace.worker import kept
from bnexplorer.workspace.workspace import Workspace

SMALL_PART = 0.25
LARGEST_BATCH = 1000
"""Posteriors. Taking in more at once would stall the window."""
SECONDS_WORTH_REORDERING = 1

Belief = Table | TooLarge


@dataclass
class Batch:
    """Some of an answer."""

    log10_evidence: float | TooLarge | None = None
    posteriors: dict[str, Belief] = field(default_factory=dict)
    priors: dict[str, Belief] = field(default_factory=dict)

    def __reduce__(self) -> tuple[object, ...]:
        """A thousand tiny arrays cross a pipe far quicker end to end."""
        tables = _answered(self.posteriors)
        refusals = {name: belief for name, belief in self.posteriors.items() if name not in tables}
        packed = list(tables), *_end_to_end(tables.values())
        return _unpacked, (self.log10_evidence, refusals, self.priors, *packed)


def _end_to_end(tables: Collection[Table]) -> tuple[Table, list[int]]:
    """The entries, and the bounds of each table among them."""
    return np.concatenate([np.zeros(0), *tables]), [0, *accumulate(map(len, tables))]


def _unpacked(
    log10_evidence: float | TooLarge | None,
    refusals: dict[str, Belief],
    priors: dict[str, Belief],
    names: list[str],
    entries: Table,
    bounds: list[int],
) -> Batch:
    tables = (entries[start:end] for start, end in pairwise(bounds))
    return Batch(log10_evidence, refusals | dict(zip(names, tables, strict=True)), priors)


class Answers:
    """Every number here answers the workspace's current evidence; what is not known is absent.

    Views redraw their numbers on `changed`, which waits a moment for a quick answer.
    """

    def __init__(self, workspace: Workspace, lane: Lane) -> None:
        self._workspace = workspace
        self.lane = lane
        self._job: Job | None = None
        self._asked_at = 0.0
        self._asked_first: set[str] = set()
        self.posteriors: dict[str, Belief] = {}
        self.priors: dict[str, Belief] = {}
        """Those of the targets, at least."""
        self.changes: dict[str, float] = {}
        """How far the last change of evidence moved each posterior, as total variation."""
        self._earlier: dict[str, Table] = {}
        self.log10_evidence: float | TooLarge | None = None
        self.error: BNExplorerError | None = None
        self.visible: Callable[[], Iterable[str]] = tuple
        """Says which variables are on screen. They are answered next after the targets."""
        self.changed = AnswerEvent(lane.loop)
        workspace.changed.connect(self._on_change)

    @property
    def pending(self) -> bool:
        return self._job is not None and self._job.active

    @property
    def impossible(self) -> bool:
        return isinstance(self.error, ImpossibleEvidence)

    def resume(self) -> None:
        """Ask for whatever is still missing, as after a failure or a cancellation."""
        self._ask()
        self.changed.emit()

    def _on_change(self, change: Change) -> None:
        if change.touches("network", "unfinished"):
            self.priors = {}
        if change.touches("network", "unfinished", "evidence"):
            found = {*change.before.evidence, *change.after.evidence}
            earlier = {} if change.touches("structure") else _answered(self.posteriors)
            self._earlier = {name: table for name, table in earlier.items() if name not in found}
            self.posteriors, self.changes, self.log10_evidence, self.error = {}, {}, None, None
            self._ask()
            self.changed.emit_within_grace()
        elif change.touches("ordering"):
            self.posteriors = dict(_answered(self.posteriors))  # The others may fit now.
            self._ask()
            self.changed.emit_within_grace()
        elif change.touches("targets", "pinned"):
            if not all(v in self.posteriors and v in self.priors for v in change.after.targets):
                self._ask()
            self.changed.emit_within_grace()

    def _ask(self) -> None:
        if self._job and self._job.active:
            self._job.ended.disconnect(self.changed.emit)
        if self.impossible or self._workspace.state.unfinished:
            self.lane.cancel()
            return
        state, self.error = self._workspace.state, None
        known = {*self.posteriors, *state.targets}
        missing = [v for v in state.network.variables if v not in known]
        visible = set(self.visible())
        self._asked_at, self._asked_first = time.monotonic(), visible.union(state.targets)
        near, far = [v for v in missing if v in visible], [v for v in missing if v not in visible]
        self._job = self.lane.submit(
            answer,
            state.network,
            state.ordering,
            state.evidence,
            [v for v in state.targets if v not in self.posteriors],
            [v for v in state.targets if v not in self.priors],
            # The engine shares work within a group, so only a small part is worth its own.
            [near, far] if len(near) < SMALL_PART * len(missing) else [near + far],
        )
        self._job.result.connect(self._on_batch)
        self._job.failed.connect(self._on_failure)
        self._job.ended.connect(self.changed.emit)

    def _on_batch(self, batch: Batch) -> None:
        self.posteriors.update(batch.posteriors)
        self.priors.update(batch.priors)
        self.changes.update(_distances(_answered(batch.posteriors), self._earlier))
        self.log10_evidence = batch.log10_evidence
        self.changed.emit_within_grace()
        # Between two batches, following the view to other variables throws no work away.
        if time.monotonic() - self._asked_at >= SECONDS_WORTH_REORDERING and any(
            v not in self.posteriors and v not in self._asked_first for v in self.visible()
        ):
            self._ask()

    def _on_failure(self, error: BNExplorerError) -> None:
        self.error = error
        if self.impossible:
            self.posteriors, self.changes, self.log10_evidence = {}, {}, None


def answer(
    network: Network,
    ordering: tuple[str, ...] | None,
    evidence: Evidence,
    targets: Sequence[str],
    priors: Sequence[str],
    others: Sequence[Sequence[str]],
) -> Iterator[Batch]:
    """P(e) with the targets' posteriors, then some priors, then each group of the others.

    The slow ones among the others come last, so that they hold up no later group's quick ones.
    """
    inference = resident_inference(network, ordering, evidence)
    log10_evidence = _log10_evidence(inference)
    yield Batch(log10_evidence, dict(inference.posteriors_within_budget(targets)))
    if priors:
        unobserved = kept(_without_evidence, network, key=network.structure)
        unobserved.set_network(network)
        yield Batch(log10_evidence, priors=dict(unobserved.posteriors_within_budget(priors)))
    done: set[str] = set()
    for patient, group in product((False, True), others):
        missing = [v for v in group if v not in done]
        for beliefs in inference.posteriors_in_groups(missing, patient=patient):
            pairs = iter(beliefs.items())
            while some := dict(islice(pairs, LARGEST_BATCH)):
                yield Batch(log10_evidence, some)
            done.update(beliefs)
            checkpoint("Computing posteriors", len(done) / sum(map(len, others)))


def resident_inference(
    network: Network, ordering: tuple[str, ...] | None, evidence: Evidence
) -> Inference:
    """This worker's engine, which keeps its plans and messages from one job to the next."""
    inference = kept(_with_ordering, network, ordering, key=(network.structure, ordering))
    inference.set_network(network)
    inference.set_evidence(evidence)
    return inference


def _with_ordering(network: Network, ordering: tuple[str, ...] | None) -> Inference:
    return Inference(network, ordering=ordering)


def _without_evidence(network: Network) -> Inference:
    return Inference(network)


def _log10_evidence(inference: Inference) -> float | TooLarge:
    try:
        return inference.log10_evidence()
    except TooLarge as error:
        return error


def _distances(new: dict[str, Table], old: dict[str, Table]) -> dict[str, float]:
    """The total variation between the two, for each variable that is in both."""
    names = [name for name in new if name in old]
    (a, bounds), (b, _) = (_end_to_end([tables[name] for name in names]) for tables in (new, old))
    sums = np.add.reduceat(abs(a - b), bounds[:-1]) if names else a
    return dict(zip(names, (sums / 2).tolist(), strict=True))


def _answered(beliefs: dict[str, Belief]) -> dict[str, Table]:
    return {name: belief for name, belief in beliefs.items() if not isinstance(belief, TooLarge)}
