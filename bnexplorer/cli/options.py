"""The arguments that several commands share."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bnexplorer.cli.printing import say
from bnexplorer.cli.shared_options import chosen_slices
from bnexplorer.data.notation import parse_named_finding
from bnexplorer.formats.api import names_workspace
from bnexplorer.formats.writing import listing
from bnexplorer.model import Evidence, Finding, InvalidFinding, Network, RuledOut
from bnexplorer.model.equations.outside import discretisation_notes
from bnexplorer.model.names import find_variable
from bnexplorer.model.unfilled import unfilled_notes
from bnexplorer.workspace import dynamic
from bnexplorer.workspace.documents import read_file, with_targets
from bnexplorer.workspace.state import State

File = Annotated[Path, typer.Argument(metavar="FILE", help="A network, in any format we read.")]
Findings = Annotated[
    list[str] | None,
    typer.Option(
        "-e",
        "--evidence",
        metavar="FINDING",
        help="VAR=STATE, VAR!=STATE to rule one out, VAR~0.8:0.2 for a likelihood, or "
        "do(VAR=STATE) to intervene. If VAR is numeric: VAR=45, VAR=30..50 or VAR>=30. Repeatable.",
    ),
]
Targets = Annotated[
    list[str] | None,
    typer.Option("-t", "--target", metavar="VAR", help="A variable to ask about. Repeatable."),
]
Fresh = Annotated[
    bool, typer.Option("--fresh", help="Ignore the findings and targets saved in a workspace.")
]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="OUT", help="Save the table as .csv, .md or .tex."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, at full precision.")]


def read_question(
    file: Path, findings: list[str] | None, targets: list[str] | None, fresh: bool = False
) -> State:
    """The file's state, with the findings and targets from the command line."""
    state = read_file(file)
    if fresh:
        state = with_targets(replace(state, evidence=Evidence()), ())
    return with_question(state, file, findings, targets)


def with_question(
    state: State, file: Path, findings: list[str] | None, targets: list[str] | None
) -> State:
    state.check_finished()
    if slices := chosen_slices.get():
        state = dynamic.with_slices(state, slices)
    given = parse_findings(state.network, findings or ())
    targets = [find_variable(state.network, target) for target in targets or ()]
    # Whatever shapes the answer without being on the command line is said.
    for what, items in (
        ("findings", state.evidence.without(*given).describe()),
        ("targets", () if targets else state.targets),
    ):
        if items:
            print(f"Using the {what} saved in {file.name}: {listing(items)}.", file=sys.stderr)
    state = replace(state, evidence=Evidence({**state.evidence, **given}))
    notes = discretisation_notes(state.network)
    # An imported file's repairs have named the made-up rows that can occur unless one intervenes.
    if state.evidence.intervened or names_workspace(file):
        notes = unfilled_notes(state.network) + notes
    say(notes)
    return with_targets(state, tuple(dict.fromkeys(targets))) if targets else state


def parse_findings(network: Network, findings: Sequence[str]) -> Evidence:
    found: dict[str, Finding] = {}
    for text in findings:
        variable, finding = parse_named_finding(network, text)
        earlier = found.setdefault(variable, finding)
        if isinstance(earlier, RuledOut) and isinstance(finding, RuledOut):
            found[variable] = RuledOut(tuple(dict.fromkeys(earlier.states + finding.states)))
        elif earlier != finding:
            a, b = (f.describe("").strip().removeprefix("= ") for f in (earlier, finding))
            raise InvalidFinding(f"{variable!r} is given as both {a!r} and {b!r}.")
    evidence = Evidence(found)
    network.check(evidence)
    return evidence
