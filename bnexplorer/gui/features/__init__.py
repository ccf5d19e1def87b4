"""The window's features. Each is a module or package with an `install(shell)`."""

from bnexplorer.gui.features import (
    appearance,
    arrangement,
    editing,
    evidence,
    experiments,
    find,
    graphs,
    help,
    history,
    inspector,
    opening,
    pictures,
    posteriors,
    saving,
    status,
    stored,
    targets,
    timing,
    variables,
)

# Menu entries and panels appear in this order.
FEATURES = (
    appearance,
    graphs,
    editing,
    opening,
    saving,
    pictures,
    history,
    find,
    variables,
    evidence,
    targets,
    stored,
    posteriors,
    inspector,
    timing,
    experiments,
    status,
    help,
    arrangement,  # Last, because it restores the panels of all the others.
)
