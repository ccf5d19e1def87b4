"""`bnexplorer export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bnexplorer.cli.options import File, Findings, Targets, read_question


class Subject(StrEnum):
    DAG = "dag"
    MORAL = "moral"
    CLIQUES = "cliques"
    WINDOW = "window"


class Colours(StrEnum):
    LIGHT = "light"
    DARK = "dark"
    GREYSCALE = "greyscale"


def export(
    file: File,
    output: Annotated[Path, typer.Option("-o", "--output", help="A .png, .svg or .pdf file.")],
    findings: Findings = None,
    targets: Targets = None,
    view: Annotated[Subject, typer.Option(help="What to draw.")] = Subject.DAG,
    theme: Annotated[Colours, typer.Option(help="The colours.")] = Colours.LIGHT,
) -> None:
    """Save a picture of a graph, or of the whole window. Needs no display."""
    state = read_question(file, findings, targets)
    if view is Subject.WINDOW:
        from bnexplorer.gui.snapshot import save_window

        save_window(state, file.name, output, theme.value)
    else:
        from bnexplorer.gui.export import export_view
        from bnexplorer.gui.theme import THEMES

        export_view(
            state.network, state.evidence, state.targets, view.value, output, theme=THEMES[theme]
        )
