"""Choosing a test of the network, and running it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bnexplorer.analysis.roles import marked_faults
from bnexplorer.data.reading import SUFFIXES
from bnexplorer.data.writing import FILE_KINDS
from bnexplorer.gui.features.data.parts import choice, offer, say
from bnexplorer.gui.features.data.session import DataSession
from bnexplorer.gui.features.data.validation_view import ValidationView
from bnexplorer.gui.shell.dialogs import ask_what_to_open, ask_where_to_save
from bnexplorer.gui.shell.writing import SAVING_TABLE, write_in_turn
from bnexplorer.gui.widgets.basic import button, column, label, row, spin_box
from bnexplorer.learning.validation import MOST_FOLDS
from bnexplorer.model import CPT
from bnexplorer.model.data_source import ValidationSettings
from bnexplorer.workers.learning import ValidationReport, run_validation
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.state import Change

VALIDATING = Activity("validating", "Validating")
_ALL_TARGETS = "\0targets"
_INVITATION = (
    "Each case's outcome is predicted from its other columns. You get the confusion matrix, the "
    "ROC curve, the calibration and the worst predictions."
)
_WAYS = [
    ("on this data, as it is", "data"),
    ("cross-validating the tables", "tables"),
    ("cross-validating arcs too", "arcs"),
    ("on a held-out file…", "file"),
]
_SHEET = "sheet:"


class ValidateTab(QWidget):
    def __init__(self, session: DataSession) -> None:
        super().__init__()
        self._session, self._shell = session, session.shell
        self._report: ValidationReport | None = None
        self._suggested = ""
        self.target, self.way = choice("Target"), choice("How to test", _WAYS)
        self.folds = spin_box(2, MOST_FOLDS, 5)
        self.folds.setSuffix(" folds")
        self.start = button("Validate", self._validate, "primary")
        self.export = button("Export…", self._export, tip="Every figure, as CSV or a workbook")
        self.note = label(role="muted", wrap=True)
        self._placeholder = label(role="muted", wrap=True)
        self._placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._placeholder.setMargin(90)
        self.view = ValidationView(self._shell)

        choices = row(label("Predict"), self.target, self.way, self.folds, self.start, self.export)
        choices.setStretch(1, 2)
        choices.setStretch(2, 3)
        layout = column(choices, self.note, margin=12, spacing=8)
        layout.addWidget(self.view, 100)
        layout.addWidget(self._placeholder, 100)
        self.setLayout(layout)
        for chosen in (self.target.activated, self.way.activated, self.folds.valueChanged):
            chosen.connect(lambda _: self._forget())
        self._shell.workspace.changed.connect(self._on_change)
        session.cases_changed.connect(self._forget)
        self._shell.watch(self._refresh, session.changed)

    def _forget(self) -> None:
        self._shell.computations.worker(VALIDATING).cancel()
        self._report = None
        self._show()

    def _on_change(self, change: Change) -> None:
        if change.touches("network", "data", "drafts"):
            self._forget()
        if change.touches("network", "data", "drafts", "target", "pinned"):
            self._refresh()

    def _refresh(self) -> None:
        state, preview, source = self._shell.state, self._session.preview, self._session.source
        known = [v for v in dict.fromkeys(preview.matched if preview else ()) if v in state.network]
        options = [(state.network.node(v).label, v) for v in known]
        if len(state.targets) > 1:
            options.insert(0, ("The graph's targets", _ALL_TARGETS))
        saved = source.validation.targets if source and source.validation else ()
        classified = [source.structure.target] if source and source.structure else []
        wishes = [
            self.target.currentData(),
            *saved,
            *classified,
            *state.targets,
            *marked_faults(state.network),
            preview and preview.likely_outcome,
        ]
        offer(self.target, options, next((v for v in wishes if v in (*known, _ALL_TARGETS)), ""))
        others = preview.worksheets[1:] if preview else ()
        offer(self.way, [*_WAYS, *((f"on the sheet {name}", _SHEET + name) for name in others)])
        # What was learned from the data must not be tested on it as it is.
        learned = any(isinstance(n.local, CPT) and n.local.counts for n in state.network.nodes)
        suggested = "data" if not learned else "arcs" if source and source.structure else "tables"
        if (test := source and source.validation) and test.worksheet in others:
            suggested = _SHEET + test.worksheet
        if suggested != self._suggested:
            self._suggested = suggested
            self.way.setCurrentIndex(self.way.findData(suggested))
        self._show()

    def _show(self) -> None:
        session, report = self._session, self._report
        obstacle = self._shell.state.unfinished or (
            session.preview.problem if session.preview else ""
        )
        if not self.target.count():
            obstacle = "No column is a variable of the open network. Learn one, or match columns."
        self.folds.setVisible(self.way.currentData() in ("tables", "arcs"))
        self.start.setEnabled(bool(session.usable) and not obstacle)
        self.export.setVisible(report is not None)
        self.view.setVisible(report is not None)
        self._placeholder.setVisible(report is None)
        self._placeholder.setText(obstacle or _INVITATION)
        say(self.note, [report.method, *report.notes] if report else [])

    def _validate(self) -> None:
        shell, way, target = self._shell, self.way.currentData(), self.target.currentData()
        path: Path | None = None
        if way == "file" and not (
            path := ask_what_to_open(shell, "Held-out Cases", "Files of cases", SUFFIXES)
        ):
            return
        test = ValidationSettings(
            targets=shell.state.targets if target == _ALL_TARGETS else (target,),
            folds=self.folds.value() if way in ("tables", "arcs") else 0,
            arcs=way == "arcs",
            path=str(path.resolve()) if path else "",
            worksheet=way.removeprefix(_SHEET) if way.startswith(_SHEET) else "",
        )
        self._session.update("validate", validation=test)
        shell.run(
            VALIDATING, run_validation, shell.state.model, self._session.source, then=self._arrived
        )

    def _arrived(self, report: ValidationReport) -> None:
        self._report = report
        self.view.show_report(report)
        self._show()

    def _export(self) -> None:
        report, shell = self._report, self._shell
        if report and (path := ask_where_to_save(shell, "Export", FILE_KINDS, "-validation")):
            write_in_turn(shell, SAVING_TABLE, path, partial(report.figures.save, path))
