"""The part of `window.py` that needs Qt. Worker processes import that script, but not this."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QPointF, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabWidget

import bnexplorer
from bnexplorer.experiments.sampling import forward_sample
from bnexplorer.gui.app import build_shell
from bnexplorer.gui.canvas import View
from bnexplorer.gui.features.opening import open_file
from bnexplorer.inference.collector import collect_rarely

CLICKS = 10
FRAMES = 40
PATIENCE = 120
Rows = Iterator[tuple[str, str]]


class Driver:
    def __init__(self, scratch: Path) -> None:
        self.shell = build_shell(QSettings(str(scratch / "window.ini"), QSettings.Format.IniFormat))
        self.pane = self.shell.canvas.panes[View.DAG]
        self.shell.window.resize(1280, 720)
        self.shell.window.show()
        QTest.qWaitForWindowExposed(self.shell.window)
        QApplication.processEvents()

    def until(self, done: Callable[[], object], act: Callable[[], object]) -> tuple[float, float]:
        """The milliseconds from `act` until `done` and painted, and the longest stall in them."""
        loop, beat = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        stamps, quiet = [time.perf_counter()], [0]

        def look() -> None:
            stamps.append(time.perf_counter())
            quiet[0] = quiet[0] + 1 if done() else 0
            if quiet[0] > 1 or stamps[-1] > stamps[0] + PATIENCE:  # one more turn, to paint
                loop.quit()

        beat.timeout.connect(look)
        QTimer.singleShot(0, lambda: (act(), beat.start()))
        loop.exec()
        beat.stop()
        return 1e3 * (stamps[-1] - stamps[0]), 1e3 * np.diff(stamps).max()

    def feature(self, act: Callable[[], object]) -> str:
        return "{:,.0f} / {:,.0f}".format(*self.until(lambda: self.shell.computations.settled, act))

    def answered(self) -> bool:
        answers = self.shell.answers
        return bool(answers.posteriors and self.pane.scene) and not answers.pending

    def opening(self, path: Path) -> Rows:
        def start() -> None:
            open_file(self.shell, path)
            self.shell.computations.warm_up()
            collect_rarely()

        yield "open, to posteriors", "{:,.0f} / {:,.0f}".format(*self.until(self.answered, start))
        yield "background search", self.feature(lambda: None)

    def press(self, variable: str) -> float:
        """The milliseconds from pressing on a node until that is painted."""
        [box] = self.pane.scene.boxes_of([variable])
        title = self.pane.scene.rects[box].topLeft() + QPointF(20, 8)
        point = self.pane.to_widget().map(title).toPoint()
        began = time.perf_counter()
        QTest.mousePress(self.pane, Qt.MouseButton.LeftButton, pos=point)
        QApplication.processEvents()
        elapsed = time.perf_counter() - began
        self.pane.set_scene(self.pane.scene)  # lets go without clicking
        self.feature(lambda: None)
        return 1e3 * elapsed

    def clicks(self) -> Rows:
        network, rng = self.shell.state.network, np.random.default_rng(0)
        world = forward_sample(network, rng, 1).ravel()
        target, *chosen = rng.permutation(len(world))[: CLICKS + 1].tolist()
        yield (
            "choose a target",
            self.feature(partial(self.shell.ask_about, network.variables[target])),
        )
        inference, times, engine = bnexplorer.Inference(network), [], []
        inference.posteriors()
        presses = []
        for v in chosen:
            name, state = network.variables[v], network.nodes[v].states[world[v]]
            self.shell.canvas.centre_on(name)
            self.feature(lambda: None)
            presses.append(self.press(name))
            times.append(
                self.until(self.answered, partial(self.pane.state_clicked.emit, name, state))
            )
            self.feature(lambda: None)
            began = time.perf_counter()
            inference.observe(name, state)
            inference.posteriors()
            engine.append(1e3 * (time.perf_counter() - began))
        totals, stalls = zip(*times, strict=True)
        yield "click, to acknowledgement", f"{statistics.median(presses):,.0f}"
        yield "click, to all posteriors", f"{statistics.median(totals):,.0f} / {max(stalls):,.0f}"
        yield "the engine alone", f"{statistics.median(engine):,.1f}"
        yield "undo", self.feature(self.shell.workspace.undo)

    def frames(self) -> Rows:
        pane = self.pane

        def worst(move: Callable[[int], object]) -> float:
            times = []
            for frame in range(FRAMES):
                began = time.perf_counter()
                move(frame)
                QApplication.processEvents()
                times.append(1e3 * (time.perf_counter() - began))
            return float(np.percentile(times, 95))

        pans = []
        for zoom in (0.1, 0.25, 0.5, 1):
            pane.look_at(pane.scene.bounds().center(), zoom)
            self.until(lambda: True, lambda: None)
            pans.append(worst(lambda frame: pane.pan(QPointF(12, 7 if frame % 20 < 10 else -7))))
        yield "pan frame, 95th percentile", f"{max(pans):.1f}"
        pane.fit()
        zooms = worst(lambda frame: pane.zoom_by(1.15 if frame < FRAMES / 2 else 1 / 1.15))
        yield "zoom frame, 95th percentile", f"{zooms:.1f}"
        pane.look_at(pane.scene.bounds().center(), 0.25)
        yield "redraw at zoom 0.25", self.feature(pane.invalidate)
        pane.fit()

    def features(self) -> Rows:
        shell = self.shell
        for tab, name in ((1, "moral graph"), (2, "clique tree"), (3, "side by side"), (0, "DAG")):
            yield name, self.feature(partial(shell.canvas.set_tab, tab))
        for title, dock in shell.docks.items():
            if dock.isHidden():
                yield f"{title} panel", self.feature(dock.reveal)
                for tabs in dock.findChildren(QTabWidget) if title == "Analysis" else ():
                    for tab in range(1, tabs.count()):
                        yield tabs.tabText(tab), self.feature(partial(tabs.setCurrentIndex, tab))
                dock.close()
        for name, action in shell.actions.items():
            if action.shortcut().toString() in ("F6", "F7", "F8", "F9"):
                yield f"walk: {name}", self.feature(action.trigger)
        process = psutil.Process()
        family = [process, *process.children(recursive=True)]
        yield "memory of the window, MB", f"{process.memory_info().rss / 1e6:,.0f}"
        yield "with its workers, MB", f"{sum(p.memory_full_info().uss for p in family) / 1e6:,.0f}"


def measure(path: Path, launched: float) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        application = QApplication([])
        driver = Driver(Path(scratch))
        rows = {"first window": f"{1e3 * (time.time() - launched):,.0f}"}
        for part in (driver.opening(path), driver.clicks(), driver.frames(), driver.features()):
            rows.update(part)
        driver.shell.guards.clear()
        driver.shell.window.close()
        application.quit()
        return rows
