"""`bnexplorer learn`."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bnexplorer.cli.data import learn_options as options
from bnexplorer.cli.data.options import Cases, Counts, Ignored, Matches, Seed, Worksheet, read_data
from bnexplorer.cli.printing import print_sheet, say, say_losses
from bnexplorer.data.matching import match_columns
from bnexplorer.formats.api import names_workspace, writable_format
from bnexplorer.learning.arcs import arc_sheet, bootstrap, compare_graphs, unsettled_arcs
from bnexplorer.learning.parameters import TableLearner, cases_of, describe_thin_rows
from bnexplorer.learning.structure import StructureLearner
from bnexplorer.model import BNExplorerError
from bnexplorer.model.data_source import DataSource
from bnexplorer.model.display import plural
from bnexplorer.workspace.commands.learning import adopt_structure, adopt_tables
from bnexplorer.workspace.documents import losses_on_saving, read_file, write_file
from bnexplorer.workspace.state import State


def learn(
    cases: Cases,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="OUT", help="Its extension names the format.")
    ],
    file: Annotated[
        Path | None,
        typer.Option("--network", metavar="FILE", help="Learn this network's tables, not a graph."),
    ] = None,
    method: options.Method = None,
    score: options.Score = "bic",
    sample_size: options.SampleSize = 1,
    target: Annotated[
        str,
        typer.Option("-t", "--target", metavar="VAR", help="The class, for naive-bayes and tan."),
    ] = "",
    required: options.Required = None,
    forbidden: options.Forbidden = None,
    tiers: options.Tiers = None,
    max_parents: options.MaxParents = None,
    effort: options.Effort = 1,
    resamples: Annotated[
        int,
        typer.Option("--bootstrap", min=0, metavar="N", help="Resamples, for arcs' confidence."),
    ] = 0,
    prior: options.Prior = None,
    weight: options.Weight = 0,
    keep: options.Keep = None,
    cuts: options.Cuts = None,
    worksheet: Worksheet = "",
    matches: Matches = None,
    ignored: Ignored = None,
    counts: Counts = "",
    seed: Seed = 0,
) -> None:
    """Learn a network from a file of cases, or only the tables of a given one."""
    state = read_file(file) if file else State()
    structure = options.structure_settings(
        method or (None if file else "search"), score, sample_size, target, required, forbidden,
        tiers, max_parents, effort, seed,
    )  # fmt: skip
    tables = options.table_settings(structure, prior, weight, keep, seed)
    if (resamples or cuts or target) and not structure:
        raise BNExplorerError("--bootstrap, --cut and --target need a --method to learn arcs by.")
    _check_output(output, cases)
    data = read_data(cases, state if file else None, worksheet, matches, ignored, counts)
    data = options.with_cuts(data, cuts)
    matching = match_columns(data, state.network, new_variables=bool(structure))
    say(matching.notes)
    coded = cases_of(matching)
    learned_from = f"from {plural(round(coded.total), 'case')}"
    worksheet = data.worksheets[0] if len(data.worksheets) > 1 else ""
    source = DataSource(str(cases.resolve()), worksheet, data.matches, structure, tables)
    saved = source if names_workspace(output) else None

    if structure:
        learner = StructureLearner(coded, structure, prior)
        learned = learner.finish()
        after = adopt_structure(state, learned, saved).state
        if not file:
            after = replace(after, network=replace(after.network, name=cases.stem))
        confidence = deque(bootstrap(coded, structure, resamples), 1)[0] if resamples else None
        comparison = compare_graphs(learned, state.network) if file else None
        unsettled, arcs = unsettled_arcs(learned, structure), plural(len(learner.arcs), "arc")
        print(f"Learned {arcs} {learned_from}.", learner.describe_score())
        if unsettled:
            print(f"The data cannot settle the direction of {len(unsettled)} of them.")
        if comparison and file:
            print(f"Compared with {file.name}: {comparison.describe()}.")
        if (sheet := arc_sheet(learned, unsettled, confidence, comparison)[1]).rows:
            print_sheet(sheet)
    else:
        fitter = TableLearner(state.model, coded, tables)
        after = adopt_tables(state, learned := fitter.finish(), saved).state
        print(f"Learned the tables {learned_from}, {fitter.describe_method()}.")
        say(fitter.notes)
    say(describe_thin_rows(learned))
    say_losses(losses_on_saving(after, {}, output))
    write_file(after, {}, output)


def _check_output(output: Path, cases: Path) -> None:
    """Before the work is done."""
    if output.exists() and cases.exists() and output.samefile(cases):
        raise BNExplorerError(f"Writing {output.name} would replace the cases.")
    if not output.parent.is_dir():
        raise BNExplorerError(f"Cannot write {output}: there is no such folder.")
    writable_format(output)
