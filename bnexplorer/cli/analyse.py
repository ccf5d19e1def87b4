"""The analyses as commands. Each prints a table, or saves it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from bnexplorer import analysis
from bnexplorer.cli.options import File, Findings, Fresh, Output, Targets, read_question
from bnexplorer.cli.printing import print_sheet
from bnexplorer.formats.sheets import Entry, Sheet
from bnexplorer.model import BNExplorerError
from bnexplorer.model.display import format_log10, format_printed
from bnexplorer.model.names import Names
from bnexplorer.reports.sheets import rounded, sensitivities
from bnexplorer.workspace.state import State

Top = Annotated[int, typer.Option(min=1, metavar="N", help="How many to list.")]


def why(
    file: File,
    findings: Findings = None,
    targets: Targets = None,
    fresh: Fresh = False,
    output: Output = None,
) -> None:
    """Rank the findings by their effect on a target, leaving out one at a time."""
    state = read_question(file, findings, targets, fresh)
    found = analysis.finding_effects(state.network, state.evidence, _target(state, targets))
    rows: list[Sequence[Entry]] = [
        [effect.finding.describe(effect.variable), *map(rounded, effect.without), effect.size]
        if effect.size >= 0  # It is NaN if the other findings are impossible without this one.
        else [effect.finding.describe(effect.variable), *[None] * (len(found.states) + 1)]
        for effect in found.effects
    ]
    rows.insert(0, ["(none)", *map(rounded, found.posterior), None])
    headers = ["Finding left out", *_chances_of(found.target, found.states), "Effect"]
    _save_or_print(Sheet(headers, rows), output)


def suggest(
    file: File,
    findings: Findings = None,
    targets: Targets = None,
    top: Top = 10,
    fresh: Fresh = False,
    output: Output = None,
) -> None:
    """Value of information: rank what to observe next, by mutual information with a target."""
    state = read_question(file, findings, targets, fresh)
    found = analysis.next_observations(state.network, state.evidence, _target(state, targets))
    rows: list[Sequence[Entry]] = [
        (c.variable, outcome, c.information, rounded(chance), *map(rounded, after))
        for c in found.advice(state.network)[:top]
        for outcome, chance, after in zip(c.states, c.probabilities, c.posteriors, strict=True)
        if chance
    ]
    headers = ["Variable", "Outcome", "Bits", "Chance", *_chances_of(found.target, found.states)]
    _save_or_print(Sheet(headers, rows, text_columns=2), output)
    if not rows:
        print(f"No other variable can tell anything more about {found.target}.", file=sys.stderr)


def sensitivity(
    file: File,
    findings: Findings = None,
    targets: Targets = None,
    value: Annotated[
        str | None,
        typer.Option(
            "--state",
            metavar="STATE",
            help="The target's state; by default its likeliest, passing over a normal one.",
        ),
    ] = None,
    spread: Annotated[float, typer.Option(help="How far each entry moves, up and down.")] = 0.1,
    relative: Annotated[
        bool,
        typer.Option("--relative", help="Take the spread as a share of each entry. Zeros stay 0."),
    ] = False,
    top: Top = 10,
    fresh: Fresh = False,
    output: Output = None,
) -> None:
    """Sensitivity analysis: rank the parameters by how far an error would move a target."""
    state = read_question(file, findings, targets, fresh)
    target = _target(state, targets)
    if value is not None:
        value = Names.of_states(state.network.node(target)).find(value) or value
    found = analysis.sensitivity(
        state.network, state.evidence, target, value, spread, top, relative=relative
    )
    summary = f"P({target} = {found.state} | e) = {format_printed(found.probability)}"
    _save_or_print(sensitivities(found.entries), output, summary)
    if not found.entries:
        print(f"No single entry of a CPT or a gate can change {target}.", file=sys.stderr)


def conflict(
    file: File, findings: Findings = None, fresh: Fresh = False, output: Output = None
) -> None:
    """Name the findings that clash, or say how surprising they are together."""
    state = read_question(file, findings, None, fresh)
    if clash := analysis.minimal_clash(state.network, state.evidence):
        sheet = Sheet(["Finding"], [[finding] for finding in clash.describe()])
        _save_or_print(
            sheet, output, "These findings cannot all hold, though any fewer of them can."
        )
        return
    found = analysis.conflict(state.network, state.evidence)
    rows = [(state.evidence[v].describe(v), surprise) for v, surprise in found.surprises.items()]
    verdict = "rarer" if found.measure > 0 else "no rarer"
    summary = (
        f"Conflict measure {found.measure:.3g}: the findings are {verdict} together than apart."
    )
    _save_or_print(Sheet(["Finding", "Surprise"], rows), output, summary)


def explain(
    file: File, findings: Findings = None, fresh: Fresh = False, output: Output = None
) -> None:
    """Print the most probable explanation: a state for every unobserved variable."""
    state = read_question(file, findings, None, fresh)
    found = analysis.explanation(state.network, state.evidence)
    sheet = Sheet(["Variable", "State"], list(found.assignment.items()), text_columns=2)
    _save_or_print(sheet, output, f"P(explanation | e) = {format_log10(found.log10_posterior, 4)}")


def joint(
    file: File,
    findings: Findings = None,
    targets: Targets = None,
    fresh: Fresh = False,
    output: Output = None,
) -> None:
    """Print the joint posterior of the targets, the most probable state first."""
    state = read_question(file, findings, targets, fresh)
    if not state.targets:
        raise BNExplorerError("Name the variables, each with -t.")
    found = analysis.joint_posterior(state.network, state.evidence, state.targets)
    rows: list[Sequence[Entry]] = [
        (*states, rounded(probability)) for states, probability in found.ranked()
    ]
    _save_or_print(Sheet([*found.variables, "Probability"], rows, len(found.variables)), output)


def _target(state: State, given: list[str] | None) -> str:
    if state.target is None or len(set(given or ())) > 1:
        raise BNExplorerError("Name exactly one target, with -t.")
    return state.target


def _chances_of(target: str, states: tuple[str, ...]) -> list[str]:
    return [f"P({target} = {state})" for state in states]


def _save_or_print(sheet: Sheet, output: Path | None, summary: str = "") -> None:
    if summary:
        print(summary)
    if output:
        sheet.save(output)
    else:
        print_sheet(sheet)
