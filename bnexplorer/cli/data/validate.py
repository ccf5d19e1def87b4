"""`bnexplorer validate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bnexplorer.cli.data import learn_options as options
from bnexplorer.cli.data.options import Cases, Counts, Ignored, Matches, Seed, Worksheet, read_data
from bnexplorer.cli.options import File, Json, Targets, with_question
from bnexplorer.cli.printing import print_blocks, print_json, say
from bnexplorer.data.writing import check_name
from bnexplorer.learning.validation import validate_source
from bnexplorer.learning.validation_sheets import figures, figures_table
from bnexplorer.model import BNExplorerError, Evidence
from bnexplorer.model.data_source import DataSource, ValidationSettings
from bnexplorer.reports.validation import validation_blocks
from bnexplorer.workspace.documents import read_file


def validate(
    file: File,
    cases: Cases,
    targets: Targets = None,
    folds: Annotated[
        int, typer.Option(min=0, help="Cross-validate, learning afresh in each of so many folds.")
    ] = 0,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="OUT", help="Save every figure as .csv or .xlsx."),
    ] = None,
    as_json: Json = False,
    method: options.Method = None,
    score: options.Score = "bic",
    sample_size: options.SampleSize = 1,
    required: options.Required = None,
    forbidden: options.Forbidden = None,
    tiers: options.Tiers = None,
    max_parents: options.MaxParents = None,
    effort: options.Effort = 1,
    prior: options.Prior = None,
    weight: options.Weight = 0,
    keep: options.Keep = None,
    worksheet: Worksheet = "",
    matches: Matches = None,
    ignored: Ignored = None,
    counts: Counts = "",
    seed: Seed = 0,
) -> None:
    """Test how well a network predicts the targets in cases whose outcomes are known."""
    if output:
        check_name(output, cases)
    state = with_question(replace(read_file(file), evidence=Evidence()), file, None, targets)
    structure = options.structure_settings(
        method, score, sample_size, "".join(state.targets[:1]), required, forbidden, tiers,
        max_parents, effort, seed,
    )  # fmt: skip
    tables = options.table_settings(structure, prior, weight, keep, seed)
    if not folds and (structure or prior is not None or weight or keep):
        raise BNExplorerError("Nothing is learned without --folds.")
    data = read_data(cases, state, worksheet, matches, ignored, counts)
    saved = state.data or DataSource(str(cases.resolve()))
    test = ValidationSettings(
        targets=state.targets,
        folds=folds,
        arcs=bool(structure),
        path=str(cases.resolve()),
        worksheet=worksheet,
    )
    source = DataSource(
        saved.path,
        saved.worksheet,
        structure=structure or saved.structure,
        tables=tables,
        validation=test,
    )
    result = validate_source(state.model, source, data)
    if output:
        figures_table(result).save(output)
    if as_json:
        say(result.notes)
        print_json({target: figures(found) for target, found in result.targets.items()})
    else:
        print_blocks(validation_blocks(result))
