"""The arguments of the commands that read a file of cases."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bnexplorer.cli.printing import say
from bnexplorer.data.dataset import Dataset
from bnexplorer.data.reading import load_data
from bnexplorer.data.writing import LongTable
from bnexplorer.model import BNExplorerError
from bnexplorer.model.names import Names
from bnexplorer.workspace.state import State

Cases = Annotated[
    Path,
    typer.Argument(
        metavar="CASES", help="CSV, a workbook or a Netica case file, with a row per case."
    ),
]
Worksheet = Annotated[str, typer.Option("--sheet", metavar="NAME", help="The workbook's sheet.")]
Matches = Annotated[
    list[str] | None,
    typer.Option(
        "--match",
        metavar="MATCH",
        help="COLUMN=VAR to read a column as a variable, or COLUMN:TEXT=STATE to read a text as "
        "a state (as missing, with no STATE). Repeatable.",
    ),
]
Ignored = Annotated[
    list[str] | None,
    typer.Option("--ignore", metavar="COLUMN", help="A column that is no variable. Repeatable."),
]
Counts = Annotated[
    str, typer.Option("--counts", metavar="COLUMN", help="The number of cases in each row.")
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
TableOutput = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="OUT", help="Save as .csv, .tsv, .xlsx, .md or .tex."),
]


def read_data(
    path: Path,
    state: State | None,
    worksheet: str = "",
    matches: list[str] | None = None,
    ignored: list[str] | None = None,
    counts: str = "",
) -> Dataset:
    """The cases, matched as the workspace has saved it and then as the options say."""
    saved = state.data.matches if state and state.data else ()
    network = state.network if state else None
    data = load_data(path, network, worksheet=worksheet, matches=saved)
    if used := [name for name in data.names if data.match_for(name)]:
        say([f"Using the matches saved in the workspace for {', '.join(map(repr, used))}."])
    for text in matches or ():
        data = _matched(data, text)
    for column in ignored or ():
        data = data.ignore(column)
    return data.counted_by(counts) if counts else data


def _matched(data: Dataset, text: str) -> Dataset:
    left, sign, right = text.rpartition("=")
    if not sign:
        raise BNExplorerError(f"A match is COLUMN=VAR or COLUMN:TEXT=STATE, which {text!r} is not.")
    if ":" not in left or Names(data.names).matches(left):
        return data.match(left, right.strip())
    column, _, value = left.partition(":")
    return data.match(column, values={value: right.strip()})


def save_or_print(table: LongTable, output: Path | None) -> None:
    if output:
        table.save(output)
    else:
        table.write_csv(lambda block: sys.stdout.write(block.decode()))
