"""`bnexplorer sample`."""

from typing import Annotated

import typer

from bnexplorer.cli.data.options import Seed, TableOutput, save_or_print
from bnexplorer.cli.options import File, Findings, parse_findings, read_question
from bnexplorer.data.sampling import sample_table


def sample(
    file: File,
    cases: Annotated[int, typer.Option("-n", "--cases", help="How many to draw.")] = 1000,
    missing: Annotated[float, typer.Option(help="The share of cells to leave blank.")] = 0,
    seed: Seed = 0,
    findings: Findings = None,
    output: TableOutput = None,
) -> None:
    """Draw cases from a network, as CSV with a column for each variable."""
    network = read_question(file, None, None, fresh=True).network
    evidence = parse_findings(network, findings or ())
    save_or_print(sample_table(network, cases, missing, seed, evidence), output)
