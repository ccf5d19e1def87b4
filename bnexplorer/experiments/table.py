"""A run as CSV: a row per trial and engine, each with the settings that repeat it."""

from pathlib import Path

from bnexplorer.experiments.results import Cost, Results
from bnexplorer.formats.sheets import Entry, Sheet
from bnexplorer.model import TooLarge

COLUMNS = (
    *("experiment", "observations", "queries", "set", "engine"),
    *("fits", "seconds", "operations", "bytes", "difference"),
    *("network", "seed", "sets", "ve_queries", "observation_grid", "query_grid"),
    *("heuristic", "memory_budget", "compile_seconds"),
)


def save_csv(results: Results, path: Path) -> None:
    as_sheet(results).save(path)


def as_sheet(results: Results) -> Sheet:
    setup, settings = results.setup, results.setup.settings
    shared = (
        setup.network,
        settings.seed,
        settings.sets,
        settings.ve_queries,
        " ".join(map(str, settings.observations)),
        " ".join(map(str, settings.queries)),
        settings.heuristic.value,
        setup.memory_budget,
        setup.compile_seconds,
    )
    rows: list[tuple[Entry, ...]] = []
    for trial in results.trials:
        situation = trial.experiment, trial.observations, trial.queries, trial.number
        for engine, cost in trial.costs.items():
            rows.append((*situation, engine, *_spent(cost), trial.difference, *shared))
    return Sheet(COLUMNS, rows)


def _spent(cost: Cost | TooLarge) -> tuple[Entry, ...]:
    if isinstance(cost, TooLarge):
        return "no", None, None, cost.needed
    return "yes", cost.seconds[-1], cost.operations[-1], cost.peak_bytes
