"""The panels, what they run, and the walks."""

from functools import partial

import psutil
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from window_driver import Driver

from bnexplorer.analysis.roles import marked_faults
from bnexplorer.gui.features.analysis import TABS
from bnexplorer.gui.features.teach import WALKS, Teaching
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.workspace.commands import exploring


def add_rows(driver: Driver) -> None:
    _panels(driver)
    _walks(driver)
    process = psutil.Process()
    family = [process, *process.children(recursive=True)]
    # Linux's proportional set sizes count a page that several processes share once in all.
    memories = [each.memory_full_info() for each in family]
    together = sum(getattr(memory, "pss", memory.uss) for memory in memories)
    driver.note("memory of the window, MB", f"{process.memory_info().rss / 1e6:,.0f}")
    driver.note("memory with its workers, MB", f"{together / 1e6:,.0f}")
    _diagnosis(driver)
    _cases(driver)
    _runs(driver)


def _panels(driver: Driver) -> None:
    docks = driver.shell.docks
    explore = partial(driver.shell.set_mode, Mode.EXPLORE)
    for mode in list(Mode)[1:]:
        driver.row(f"{mode.title} mode", partial(driver.shell.set_mode, mode), after=explore)
    for title, dock in docks.items():
        if dock.isHidden() and dock in driver.shell.panels.available():
            driver.row(f"{title} panel", dock.reveal, after=dock.close)
    analysis = docks["analysis"]
    for key in list(TABS)[1:]:
        driver.row(key.replace("_", " "), driver.action(key), before=analysis.reveal)
    analysis.close()


def _walks(driver: Driver) -> None:
    teaching = driver.shell.window.findChild(Teaching)
    starts = {}
    for kind, (text, _, _) in WALKS.items():
        action = text.replace("&", "")
        name = action.removeprefix("Walk Through ")
        starts[name] = driver.action(f"walk_{kind.name.lower()}")
        driver.row(f"walk: {name}", starts[name])

    def step() -> None:
        QTest.keyClick(driver.shell.window.focusWidget(), Qt.Key.Key_Right)

    driver.row("a step of a walk", step, before=starts["Variable Elimination"])
    for name, file in (("Step", "step.png"), ("Walk", "walk.pdf"), ("Walk", "walk.gif")):
        row = f"save a {name.lower()} of pruning as {file[-3:].upper()}"
        driver.row(row, driver.action(f"save_{name.lower()}"), before=starts["Pruning"], file=file)
    driver.settle(teaching.playback.close)
    driver.settle(partial(driver.shell.set_mode, Mode.EXPLORE))


def _diagnosis(driver: Driver) -> None:
    """Only on a network whose author marked its faults."""
    shell = driver.shell
    if marked_faults(shell.state.network):
        retract = partial(shell.do, exploring.clear_finding, next(iter(shell.state.evidence)))
        diagnose = partial(shell.set_mode, Mode.DIAGNOSE)
        driver.row("a click in Diagnose", retract, before=diagnose, after=shell.workspace.undo)
        shell.set_mode(Mode.EXPLORE)


def _cases(driver: Driver) -> None:
    shell, keep = driver.shell, driver.action("keep_as_a_case")
    driver.row("keep a case", keep, after=driver.action("undo"))

    def keep_and_clear() -> None:
        keep()
        driver.action("clear_all_findings")()

    def restore() -> None:
        shell.docks["cases"].close()
        shell.workspace.undo()
        shell.workspace.undo()

    compare = driver.action("compare_cases")
    driver.row("compare cases", compare, before=keep_and_clear, after=restore)


def _runs(driver: Driver) -> None:
    experiments, orderings = driver.shell.docks["experiments"], driver.shell.docks["orderings"]

    def set_up() -> None:
        form = experiments.reveal().form
        form.observations.setText("1, 5")
        form.queries.setText("1, 5")
        form.sets.setValue(2)
        form.ve_queries.setValue(2)

    def run() -> None:
        experiments.reveal().run.click()

    def search() -> None:
        orderings.reveal().form.seed.stepUp()

    driver.row("a small experiment", run, before=set_up, after=experiments.close)
    driver.row(
        "save an experiment's figure",
        lambda: experiments.reveal().save_figure.trigger(),
        before=lambda: (set_up(), run()),
        after=experiments.close,
        file="figure.png",
    )
    driver.row("an ordering search", search, before=orderings.reveal, after=orderings.close)
