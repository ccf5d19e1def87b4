"""The arguments that several commands share."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bnexplorer.formats.writing import listing
from bnexplorer.model import Evidence, InvalidFinding, Network
from bnexplorer.workspace.documents import read_file, with_targets
from bnexplorer.workspace.state import State

File = Annotated[Path, typer.Argument(metavar="FILE", help="A network, in any format we read.")]
Findings = Annotated[
    list[str] | None,
    typer.Option("-e", "--evidence", metavar="VAR=STATE", help="An observation. Repeatable."),
]
Targets = Annotated[
    list[str] | None,
    typer.Option("-t", "--target", metavar="VAR", help="A variable to ask about. Repeatable."),
]
Fresh = Annotated[
    bool, typer.Option("--fresh", help="Ignore the findings and targets saved in a workspace.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, at full precision.")]


def read_question(
    file: Path, findings: list[str] | None, targets: list[str] | None, fresh: bool = False
) -> State:
    """The file's state, with the findings and targets from the command line."""
    state = read_file(file)
    if fresh:
        state = with_targets(replace(state, evidence=Evidence()), ())
    given = parse_findings(state.network, findings or ())
    for target in targets or ():
        state.network.index(target)
    # Whatever shapes the answer without being on the command line is said.
    for what, items in (
        ("findings", state.evidence.without(*given).describe()),
        ("targets", () if targets else state.targets),
        ("last valid numbers for the unfinished rows", list(state.drafts)),
    ):
        if items:
            print(f"Using the {what} saved in {file.name}: {listing(items)}.", file=sys.stderr)
    state = replace(state, evidence=Evidence({**state.evidence, **given}))
    return with_targets(state, tuple(dict.fromkeys(targets))) if targets else state


def parse_findings(network: Network, findings: Sequence[str]) -> Evidence:
    observed: dict[str, str] = {}
    for text in findings:
        variable, value = _split(network, text)
        if observed.setdefault(variable, value) != value:
            raise InvalidFinding(
                f"{variable!r} is given as both {observed[variable]!r} and {value!r}."
            )
    evidence = Evidence(observed)
    network.check(evidence)
    return evidence


def _split(network: Network, text: str) -> tuple[str, str]:
    """Names may hold "=" themselves, so split where the network knows both sides."""
    splits = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    if not splits:
        raise InvalidFinding(f"A finding is written VAR=STATE, which {text!r} is not.")
    splits += [(variable.strip(), value.strip()) for variable, value in splits]
    named = [split for split in dict.fromkeys(splits) if split[0] in network]
    valid = [split for split in named if split[1] in network.states(split[0])]
    if len(valid) > 1:
        raise InvalidFinding(f"{text!r} could be about {valid[0][0]!r} or {valid[1][0]!r}.")
    return (valid or named or splits)[0]
