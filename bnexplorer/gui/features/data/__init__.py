"""Data mode: open a file of cases, learn a network from it, and find out how good that is."""

from pathlib import Path
from typing import TYPE_CHECKING

from bnexplorer.gui.features.data import sampling
from bnexplorer.gui.features.data.session import DataSession
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import OPENING, Shell

if TYPE_CHECKING:
    from bnexplorer.gui.features.data.page import DataPage


def install(shell: Shell) -> None:
    session = DataSession(shell)

    def build() -> "DataPage":
        from bnexplorer.gui.features.data.page import DataPage  # It loads the plots.

        return DataPage(session, page.set_share)

    def open_data() -> None:
        if session.choose_file():
            page.reveal().show_tab(0)

    def open_file(path: Path) -> None:
        shell.banner.dismiss(OPENING)
        session.open(path)
        page.reveal().show_tab(0)

    page = shell.add_page(Mode.DATA, build)
    shell.data_chosen.connect(open_file)
    page.in_view_changed.connect(session.set_in_view)
    tip = "A spreadsheet or a Netica case file, to learn from or to test on"
    shell.add_action("open_data", "Data/open", "&Open Data…", open_data, "Ctrl+Shift+O", tip)
    tip = "Learn the arcs and tables, or only the tables, from the data"
    shell.add_action("learn", "Data/learn", "&Learn", lambda: page.reveal().show_tab(1), tip=tip)
    tip = "How well the network predicts known outcomes: ROC, calibration, cross-validation"
    shell.add_action(
        "validate", "Data/validate", "&Validate", lambda: page.reveal().show_tab(2), tip=tip
    )
    shell.add_action(
        "sample_cases",
        "Data/sample",
        "&Sample Cases…",
        lambda: sampling.save_sample(shell),
        tip="Draw cases from the network into a file",
        enabled=lambda: shell.state.network.nodes and not shell.state.unfinished,
    )
