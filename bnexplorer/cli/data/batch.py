"""`bnexplorer batch`."""

from dataclasses import replace

from bnexplorer.analysis.spreadsheet import BatchQuestion
from bnexplorer.cli.data.options import (
    Cases,
    Ignored,
    Matches,
    TableOutput,
    Worksheet,
    read_data,
    save_or_print,
)
from bnexplorer.cli.options import File, Targets, with_question
from bnexplorer.cli.printing import say
from bnexplorer.data.writing import check_name
from bnexplorer.formats.api import names_workspace
from bnexplorer.model import BNExplorerError, Evidence, Intervened
from bnexplorer.model.display import plural
from bnexplorer.model.unfilled import unfilled_notes
from bnexplorer.workspace.documents import read_file

_MOST_PROBLEMS_LISTED = 20


def batch(
    file: File,
    cases: Cases,
    targets: Targets = None,
    output: TableOutput = None,
    worksheet: Worksheet = "",
    matches: Matches = None,
    ignored: Ignored = None,
) -> None:
    """Answer every case in a spreadsheet, with the targets' posteriors beside its other columns."""
    if output:
        check_name(output, cases)
    state = with_question(replace(read_file(file), evidence=Evidence()), file, None, targets)
    data = read_data(cases, state, worksheet, matches, ignored)
    question = BatchQuestion.of(state.network, data, state.targets or None)
    say(question.notes)
    findings = (each for column in question.cases.columns.values() for each in column.others)
    if any(isinstance(each, Intervened) for each in findings) and not names_workspace(file):
        say(unfilled_notes(state.network))
    save_or_print(question.table(), output)
    say(question.problems[:_MOST_PROBLEMS_LISTED])
    if question.unanswered:
        raise BNExplorerError(
            f"No answer for {question.unanswered:,} of {plural(len(question.cases), 'case')}: "
            "the last column says why."
        )
