"""The answers to a spreadsheet, as a table with a row for each of its rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bnexplorer.analysis.batch import AnswerBlock, answer_in_blocks, joined
from bnexplorer.data.cases import CaseRow, case_names
from bnexplorer.data.coded import CodedCases
from bnexplorer.data.dataset import Dataset, TextColumn
from bnexplorer.data.matching import Matching, match_columns, match_rows
from bnexplorer.data.writing import Block, LongTable, output_marks
from bnexplorer.formats.sheets import Sheet
from bnexplorer.model import BNExplorerError, Case, Kind, Network, Table
from bnexplorer.model.data_source import ColumnUse

MOST_PROBABILITIES = 50_000_000
"""In memory at once. `BatchQuestion.table` holds only a block, and has no such limit."""
MOST_PROBLEMS_KEPT = 1000


@dataclass(eq=False)
class BatchQuestion:
    """Cases and targets, with the columns that go through to the answer."""

    network: Network
    cases: CodedCases
    targets: Sequence[str]
    names: Sequence[str]
    carried: Sequence[TextColumn]
    marks: tuple[str, str] = (",", ".")
    notes: Sequence[str] = ()
    unanswered: int = 0
    """How many cases have had no answer, as far as the table has been written."""
    problems: list[str] = field(default_factory=list)
    """Why the first of those have none."""

    @classmethod
    def of(
        cls, network: Network, cases: Dataset | Iterable[Case], targets: Iterable[str] | None
    ) -> "BatchQuestion":
        """In a spreadsheet, the column of a named target is not evidence: it is the outcome."""
        network = network.unroll()
        named = list(dict.fromkeys([targets] if isinstance(targets, str) else targets or ()))
        for target in named:
            network.index(target)
        everything = [node.name for node in network.nodes if node.kind is not Kind.UTILITY]
        asked = everything if targets is None else named
        if isinstance(cases, Dataset):
            matching = match_rows(cases, network, named)
            return cls._of_dataset(network, matching, case_names(matching), asked, named)
        cases = tuple(cases)
        names = [case.name for case in cases]
        if (data := _common_source(cases)) is not None:
            matching = match_columns(data, network, counts=False, targets=named)
            matching.require_variables()
            return cls._of_dataset(network, matching, names, asked, named)
        coded = CodedCases.of(network, [case.evidence for case in cases])
        unread = {n: c.problem for n, c in enumerate(cases) if isinstance(c, CaseRow) and c.problem}
        coded = replace(coded, problems={**coded.problems, **unread})
        return cls(network, coded, asked, names, [TextColumn.of("case", names)])

    @classmethod
    def _of_dataset(
        cls,
        network: Network,
        matching: Matching,
        names: list[str],
        asked: list[str],
        named: list[str],
    ) -> "BatchQuestion":
        data = matching.data
        carried, readings, notes = [], [], []
        for column, reading in zip(data.columns, matching.readings, strict=True):
            if reading.coded and reading.coded.node.name in named:
                notes.append(f"The column {column.name!r} is a target, so it is not evidence.")
                reading = replace(reading, use=ColumnUse.IGNORED, coded=None, faults={})
            carried += [] if reading.coded else [column]
            readings.append(reading)
        if all(reading.coded for reading in matching.readings):
            carried.insert(0, TextColumn.of("case", names))
        matching = Matching(data, tuple(readings))
        marks, notes = output_marks(data), [*matching.notes, *notes]
        return cls(network, matching.cases, asked, names, carried, marks, notes)

    def answers(self, memory_budget: int | None = None) -> Iterator[AnswerBlock]:
        return answer_in_blocks(self.network, self.cases, self.targets, memory_budget)

    def table(self, answers: Iterable[AnswerBlock] | None = None) -> LongTable:
        """Unless given, the answers are computed as the table is written."""
        states = [f"P({v}={state})" for v in self.targets for state in self.network.states(v)]
        titles = [*(column.name for column in self.carried), *states, "log10 P(e)", "problem"]
        blocks = map(self._block, self.answers() if answers is None else answers)
        return LongTable(titles, len(self.cases), blocks, *self.marks)

    def _block(self, answers: AnswerBlock) -> Block:
        for line, problem in zip(self.cases.lines[answers.rows], answers.problems, strict=True):
            if problem:
                self.unanswered += 1
                if len(self.problems) < MOST_PROBLEMS_KEPT:
                    # Named cases are numbered from 0, and a spreadsheet's rows are not.
                    case = f"Row {line}" if self.cases.lines[0] else self.names[line]
                    self.problems.append(f"{case}: {problem}")
        totals = np.where(np.isfinite(answers.log10_evidence), answers.log10_evidence, np.nan)
        return [
            *(column.take(answers.rows) for column in self.carried),
            *(column for table in answers.posteriors.values() for column in table.T),
            totals,
            TextColumn.of("problem", answers.problems),
        ]


def _common_source(cases: Sequence[Case]) -> Dataset | None:
    """The rows of one spreadsheet are answered as that, so that its other columns are kept."""
    rows = [case for case in cases if isinstance(case, CaseRow)]
    data = rows[0].source if rows and len(rows) == len(cases) else None
    if data is None or any(row.source is not data for row in rows):
        return None
    return data.take(data.lines.searchsorted([row.line for row in rows]))


@dataclass(frozen=True, eq=False)
class Batch:
    """The answers to many cases, in the order given."""

    names: tuple[str, ...]
    states: dict[str, tuple[str, ...]]
    posteriors: dict[str, Table]
    """For each target, a row per case: NaN if the case has no answer."""
    log10_evidence: Table
    """Minus infinity for an impossible case, and NaN for any other without an answer."""
    problems: list[str]
    """Why each case has no answer, or "" if it has one."""
    question: BatchQuestion = field(repr=False)

    def sheet(self) -> Sheet:
        return self._table().sheet()

    def save(self, path: str | Path) -> None:
        """As .csv, .tsv, .xlsx, .md or .tex."""
        self._table().save(path)

    def _table(self) -> LongTable:
        whole = AnswerBlock(slice(None), self.posteriors, self.log10_evidence, self.problems)
        return self.question.table([whole])


def answer_cases(
    network: Network,
    cases: Dataset | Iterable[Case],
    targets: Iterable[str] | None = None,
    *,
    memory_budget: int | None = None,
) -> Batch:
    """The posteriors of the targets, or of every variable. No case's problem stops another.

    Args:
        cases: Named findings, or a spreadsheet: a `Dataset`, or the rows of `read_cases`. In a
            spreadsheet, the columns of named targets are left out of the evidence.

    Raises:
        UnknownName: There is no such target.
        BNExplorerError: The answer would hold over 50 million probabilities.

    Example:
        >>> from bnexplorer import Node
        >>> network = Network([Node("Rain", ["yes", "no"], [], [0.2, 0.8])])
        >>> answer_cases(network, [Case("Today", {})]).posteriors["Rain"].round(3).tolist()
        [[0.2, 0.8]]
    """
    question = BatchQuestion.of(network, cases, targets)
    states = {target: question.network.states(target) for target in question.targets}
    if len(question.cases) * sum(map(len, states.values())) > MOST_PROBABILITIES:
        raise BNExplorerError(
            f"The answer would hold over {MOST_PROBABILITIES:,} probabilities: "
            "ask about fewer targets or fewer cases."
        )
    answers = joined(question.answers(memory_budget), question.network, question.targets)
    return Batch(tuple(question.names), states, *answers[1:], question)
