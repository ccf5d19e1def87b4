"""Many cases at once: the posteriors of some targets in each."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bnexplorer.analysis.circuit import Circuit, CircuitSpec, Readout
from bnexplorer.data.coded import CodedCases
from bnexplorer.data.dataset import Rows
from bnexplorer.inference.compile import WIDE_GATE, compile_model
from bnexplorer.inference.core.distributions import from_logs
from bnexplorer.inference.engine_cache import cached_inference
from bnexplorer.model import (
    Evidence,
    ImpossibleEvidence,
    InvalidFinding,
    Kind,
    Network,
    Table,
    TooLarge,
)
from bnexplorer.model.progress import checkpoint

_FEWEST_CASES_WORTH_A_CIRCUIT = 16
# Past this for each case, the engine does better: it slices the observed variables out.
_MOST_OPERATIONS_PER_CASE = 10**7
_PROBABILITIES_PER_BLOCK = 1 << 20


class AnswerBlock(NamedTuple):
    """The answers for a run of rows."""

    rows: slice
    posteriors: dict[str, Table]
    """For each target, a row per case: NaN if the case has no answer."""
    log10_evidence: Table
    """Minus infinity for an impossible case, and NaN for any other without an answer."""
    problems: list[str]
    """Why each case has no answer, or "" if it has one."""


def answer_in_blocks(
    network: Network, cases: CodedCases, targets: Sequence[str], memory_budget: int | None = None
) -> Iterator[AnswerBlock]:
    """The answers in order, in blocks that take little memory. No case's problem stops another."""
    solver = _Solver(network, cases, targets, memory_budget)
    sizes = {target: len(network.states(target)) for target in targets}
    length = max(64, _PROBABILITIES_PER_BLOCK // (1 + sum(sizes.values())))
    for start in range(0, len(cases), length):
        rows = slice(start, min(start + length, len(cases)))
        lines = cases.lines[rows].tolist()
        answers = AnswerBlock(
            rows,
            {v: np.full((len(lines), size), np.nan, order="F") for v, size in sizes.items()},
            np.full(len(lines), np.nan),
            [cases.problems.get(line, "") for line in lines],
        )
        usable = start + np.flatnonzero([not problem for problem in answers.problems])
        for interventions, group in cases.by_intervention(usable):
            solver.answer(interventions, group, answers)
        for row in np.flatnonzero(answers.log10_evidence == -math.inf):
            answers.problems[row] = str(ImpossibleEvidence())
        yield answers


@dataclass
class _Solver:
    network: Network
    cases: CodedCases
    targets: Sequence[str]
    memory_budget: int | None

    def __post_init__(self) -> None:
        self._circuits: dict[Evidence, Circuit | None] = {}
        self._done = 0

    def answer(self, interventions: Evidence, rows: Rows, answers: AnswerBlock) -> None:
        if interventions not in self._circuits and len(rows) >= _FEWEST_CASES_WORTH_A_CIRCUIT:
            self._circuits[interventions] = self._circuit(interventions)
        circuit = self._circuits.get(interventions)
        step = circuit.width if circuit else 1
        for start in range(0, len(rows), step):
            checkpoint("Answering the cases", self._done / len(self.cases))
            part = rows[start : start + step]
            if circuit:
                self._by_circuit(circuit, part, answers)
            else:
                self._by_engine(int(part[0]), answers)
            self._done += len(part)

    def _circuit(self, interventions: Evidence) -> Circuit | None:
        """None where the engine must do it: it chooses decisions case by case, for one."""
        model = self.network
        if not self.targets or len(model.of_kind(Kind.CHANCE)) < len(model.nodes):
            return None
        weighed, read = (tuple(map(model.index, v)) for v in (self.cases.columns, self.targets))
        try:
            network = compile_model(model, interventions, WIDE_GATE).network
            spec = CircuitSpec(weighed, Readout.MARGINAL, read, len(self.cases))
            circuit = Circuit(network, spec, self.memory_budget)
        except TooLarge:
            return None
        return circuit if circuit.operations <= _MOST_OPERATIONS_PER_CASE * circuit.width else None

    def _by_circuit(self, circuit: Circuit, rows: Rows, answers: AnswerBlock) -> None:
        columns = self.cases.columns.values()
        weights = np.concatenate([np.empty((0, len(rows))), *(c.weights(rows) for c in columns)])
        logs, totals = circuit.run(weights)
        log_scales = sum(column.log_scales(rows) for column in columns)
        places = rows - answers.rows.start
        answers.log10_evidence[places] = (totals + log_scales) / math.log(10)
        for table, entries in zip(
            answers.posteriors.values(), circuit.results.values(), strict=True
        ):
            table[places] = from_logs(logs[entries].T)

    def _by_engine(self, row: int, answers: AnswerBlock) -> None:
        place = row - answers.rows.start
        try:
            inference = cached_inference(self.network, self.cases.evidence(row), self.memory_budget)
            posteriors = inference.posteriors(self.targets)
            answers.log10_evidence[place] = inference.log10_evidence()
        except ImpossibleEvidence:
            answers.log10_evidence[place] = -math.inf
        except (TooLarge, InvalidFinding) as error:
            answers.problems[place] = str(error)
        else:
            for target, posterior in posteriors.items():
                answers.posteriors[target][place] = posterior


def joined(blocks: Iterable[AnswerBlock], network: Network, targets: Sequence[str]) -> AnswerBlock:
    """All the answers as one block."""
    blocks = list(blocks)
    posteriors = {
        v: np.concatenate(
            [np.empty((0, len(network.states(v)))), *(b.posteriors[v] for b in blocks)]
        )
        for v in targets
    }
    totals = np.concatenate([np.empty(0), *(block.log10_evidence for block in blocks)])
    problems = [problem for block in blocks for problem in block.problems]
    return AnswerBlock(slice(0, len(problems)), posteriors, totals, problems)
