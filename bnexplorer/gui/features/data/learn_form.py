"""The choices of what to learn, and how."""

from msgspec import structs
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QWidget

from bnexplorer.data.preview import DataPreview
from bnexplorer.formats.writing import listing
from bnexplorer.gui.features.data.constraints import ConstraintsDialog
from bnexplorer.gui.features.data.parts import choice, offer
from bnexplorer.gui.features.data.session import DataSession
from bnexplorer.gui.widgets.basic import OneLine, button, label, row, spin_box
from bnexplorer.learning.structure import with_parents
from bnexplorer.model import Network
from bnexplorer.model.data_source import DEFAULT_PRIOR, DataSource, StructureSettings, TableSettings
from bnexplorer.model.display import plural

TABLES = "tables"
_GRAPHS = [
    ("Arcs and tables, by a search", "search"),
    ("Naive Bayes classifier", "naive-bayes"),
    ("Tree-augmented naive Bayes (TAN)", "tan"),
]


class LearnForm(QWidget):
    def __init__(self, session: DataSession) -> None:
        super().__init__()
        self._session = session
        self._structure, self._kept = StructureSettings(), tuple[str, ...]()
        self._loaded: object = None
        self.method = choice("Learn")
        self.target = choice("Class")
        self.score = choice("Score", [("BIC", "bic"), ("BDeu", "bdeu")])
        self.sample_size = _number(0.01, 1, " equivalent cases")
        self.max_parents = spin_box(0, 20, 0)
        self.max_parents.setSpecialValueText("Any number")
        self.prior = _number(0, DEFAULT_PRIOR, " cases in each entry")
        self.weight = _number(0, 0, " cases in each row")
        self.weight.setSpecialValueText("Start afresh")
        self.seed = spin_box(0, 999_999, 0)
        self._constraints, self._left_alone = OneLine(), OneLine()
        self.edit_constraints = button("Edit…", self._edit_constraints, "quiet")
        self.keep_selected = button("Use Selection", self._keep_selected, "quiet")

        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(4)
        self._fields: dict[QWidget, set[str]] = {}
        everything, search = {TABLES, *(method for _, method in _GRAPHS)}, {"search"}
        for name, parts, methods, tip in (
            ("Learn", [self.method], everything, ""),
            ("Class", [self.target], {"naive-bayes", "tan"}, "The variable to predict"),
            ("Score", [self.score, self.sample_size], search, "How fit is weighed against size"),
            ("Parents", [self.max_parents], search, "The most that a variable may have"),
            ("Constraints", [self._constraints, self.edit_constraints], search, ""),
            ("Existing tables", [self.weight], {TABLES}, "What they are worth beside the data"),
            ("Leave alone", [self._left_alone, self.keep_selected], {TABLES}, "Select the nodes"),
            (
                "Prior",
                [self.prior, self.seed],
                everything,
                "A Dirichlet prior above 0 lets nothing unseen be impossible",
            ),
        ):
            field = QWidget(toolTip=tip)
            field.setLayout(layout := row(*parts))
            layout.setStretch(0, 1)
            form.addRow(title := label(name), field)
            title.setMinimumHeight(field.sizeHint().height())
            self._fields[field] = methods
        self.seed.setAccessibleName("Seed")
        self.seed.setPrefix("Seed ")
        self.method.currentIndexChanged.connect(lambda _: self._show_fields())
        self.score.currentIndexChanged.connect(lambda _: self._show_fields())

    def refresh(self, preview: DataPreview, source: DataSource) -> None:
        """The saved settings are taken up when they change, and not over what is being typed."""
        tables = [("Only the tables of the open network", TABLES)] * bool(preview.matched)
        offer(self.target, [(c.node.label, c.node.name) for c in preview.columns if c.node])
        self.edit_constraints.setEnabled(bool(self.target.count()))
        loaded = source.path, source.structure, source.tables, bool(tables)
        if loaded == self._loaded:
            return
        self._loaded = loaded
        # The class and the constraints mean nothing to data about something else.
        saved = source.structure if preview.matched else None
        self._structure = structure = saved or StructureSettings()
        arcs = any(self._session.shell.state.network.parents)
        only_tables = self.method.currentData() == TABLES if source.structure else arcs
        offer(
            self.method, [*_GRAPHS, *tables], TABLES if tables and only_tables else structure.method
        )
        self.target.setCurrentIndex(
            max(0, self.target.findData(structure.target or preview.likely_outcome))
        )
        self.score.setCurrentIndex(max(0, self.score.findData(structure.score)))
        self.sample_size.setValue(structure.equivalent_sample_size)
        self.max_parents.setValue(structure.max_parents or 0)
        self.prior.setValue(source.tables.pseudocount)
        self.weight.setValue(source.tables.weight)
        self.seed.setValue(source.tables.seed)
        self._kept = source.tables.keep
        self._show_fields()

    def applied(self, source: DataSource) -> DataSource:
        """The source, with the settings that the form shows."""
        method, seed, prior = self.method.currentData(), self.seed.value(), self.prior.value()
        if method == TABLES:
            keep = tuple(name for name in self._kept if name in self._session.shell.state.network)
            tables = TableSettings(prior=prior, weight=self.weight.value(), keep=keep, seed=seed)
            return structs.replace(source, tables=tables)
        if method == "search":
            structure = structs.replace(
                self._structure,
                method=method,
                score=self.score.currentData(),
                equivalent_sample_size=self.sample_size.value(),
                max_parents=self.max_parents.value() or None,
                seed=seed,
            )
        else:
            structure = StructureSettings(
                method=method, target=self.target.currentData(), seed=seed
            )
        return structs.replace(
            source, structure=structure, tables=TableSettings(prior=prior, seed=seed)
        )

    def _show_fields(self) -> None:
        for field, methods in self._fields.items():
            self._form.setRowVisible(field, self.method.currentData() in methods)
        self.sample_size.setVisible(self.score.currentData() == "bdeu")
        structure = self._structure
        counts = [
            f"{len(structure.required)} required" * bool(structure.required),
            f"{len(structure.forbidden)} forbidden" * bool(structure.forbidden),
            plural(len(structure.tiers), "tier") * bool(structure.tiers),
        ]
        self._constraints.setText(", ".join(filter(None, counts)) or "None")
        self._left_alone.setText(listing(self._kept) if self._kept else "None")

    def _keep_selected(self) -> None:
        self._kept = tuple(self._session.shell.workspace.selection)
        self._show_fields()

    def _edit_constraints(self) -> None:
        assert self._session.preview is not None
        nodes = {c.node.name: c.node for c in self._session.preview.columns if c.node}
        variables = Network(with_parents(node, ()) for node in nodes.values())
        dialog = ConstraintsDialog(self, variables, self._structure)
        if dialog.exec():
            self._structure = dialog.settings
            self._show_fields()
        dialog.deleteLater()


def _number(least: float, value: float, suffix: str) -> QDoubleSpinBox:
    return QDoubleSpinBox(minimum=least, maximum=1e6, value=value, suffix=suffix, singleStep=0.5)
