"""The preview: how each column was understood, above the file's first rows."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from bnexplorer.data.preview import ColumnPreview, DataPreview
from bnexplorer.gui.features.data.column_editor import ColumnEditor
from bnexplorer.gui.features.data.parts import say
from bnexplorer.gui.features.data.session import DataSession
from bnexplorer.gui.theme import Theme
from bnexplorer.gui.widgets.basic import button, column, label, row
from bnexplorer.gui.widgets.grid import Cell, Grid
from bnexplorer.model.data_source import ColumnUse
from bnexplorer.model.display import plural

_HEADERS = "Column", "Read as", "States", "Missing", "Not understood"
_WIDEST_SAMPLE = 22


class ColumnsTab(QWidget):
    def __init__(self, session: DataSession, go_on: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self.grid, self.first_rows = Grid("Columns"), Grid("First rows")
        self.editor = ColumnEditor(session)
        self.problem, self._notes = label(role="error", wrap=True), label(role="muted", wrap=True)
        self._summary = label()
        self._shown: tuple[DataPreview, Theme] | None = None
        self.first_rows.setFixedHeight(6 * self.first_rows.verticalHeader().defaultSectionSize())

        top = row(spacing=16)
        top.addWidget(self.grid, 6)
        top.addWidget(self.editor, 5)
        heading = row(self._summary, None, button("Go On to Learn", go_on, "primary"))
        layout = column(heading, self.problem, self._notes, margin=12, spacing=8)
        layout.addLayout(top, 1)
        layout.addWidget(label("The first rows", "heading"))
        layout.addWidget(self.first_rows)
        self.setLayout(layout)

        self.grid.selectionModel().currentRowChanged.connect(self._on_current)
        self.first_rows.chosen.connect(lambda _, at: self.grid.selectRow(max(0, at - 1)))
        session.shell.watch(self._refresh, session.changed, session.shell.theme_changed)

    def _refresh(self) -> None:
        preview, theme = self._session.preview, self._session.shell.theme
        shown, shown_theme = self._shown or (None, None)
        if preview is None or (preview is shown and theme is shown_theme):
            return
        columns = preview.columns
        alike = shown and [c.name for c in shown.columns] == [c.name for c in columns]
        self._shown = preview, theme
        self._summary.setText(_summary(preview, len(self._session.shell.state.network.nodes)))
        say(self.problem, [preview.problem] * bool(preview.problem))
        say(self._notes, preview.notes)
        self.grid.fill(_HEADERS, len(columns), lambda r, c: _cell(preview, columns[r], c, theme), 3)
        self.grid.set_widths(None, None, None, _HEADERS[3], _HEADERS[4])
        self._show_rows(preview, theme)
        if not alike:
            troubled = (at for at, c in enumerate(columns) if c.faulty)
            self.grid.selectRow(
                next(troubled, next((at for at, c in enumerate(columns) if c.node), 0))
            )
            self._session.shell.loop.post(
                lambda: self.grid.scrollTo(self.grid.currentIndex()), 0.05
            )
        self._on_current(self.grid.currentIndex())

    def _on_current(self, index: QModelIndex) -> None:
        if self._shown and 0 <= index.row() < len(self._shown[0].columns):
            self.editor.show_column(self._shown[0].columns[index.row()])

    def _show_rows(self, preview: DataPreview, theme: Theme) -> None:
        def cell(at: int, place: int) -> Cell:
            if not place:
                return Cell(str(preview.first_lines[at]), theme.muted)
            shown = preview.columns[place - 1]
            text = shown.first_cells[at]
            fault = next((v.fault for v in shown.values if v.fault and v.text == text), "")
            unused = shown.use is ColumnUse.IGNORED
            return Cell(text, theme.danger if fault else theme.muted if unused else "", tip=fault)

        titles = ["Row", *(shown.name for shown in preview.columns)]
        self.first_rows.fill(titles, len(preview.first_lines), cell, len(titles))
        widest = (max(c.name, *c.first_cells[:5], key=len) for c in preview.columns)
        self.first_rows.set_widths("Row ", *(f"{text[:_WIDEST_SAMPLE]} " for text in widest))


def _summary(preview: DataPreview, variables: int) -> str:
    matched = len(set(preview.matched))
    new = sum(shown.is_new for shown in preview.columns)
    unused = sum(shown.use is ColumnUse.IGNORED for shown in preview.columns)
    parts = [
        f"{matched:,} of the network's {plural(variables, 'variable')} found" * bool(matched),
        plural(new, "new variable") * bool(new),
        f"{plural(unused, 'column')} left out" * bool(unused),
    ]
    return f"{', '.join(filter(None, parts))}."


def _cell(preview: DataPreview, shown: ColumnPreview, place: int, theme: Theme) -> Cell:
    if place == 0:
        return Cell(shown.name, "" if shown.node else theme.muted)
    if place == 1:
        if shown.node:
            text = "New variable" if shown.is_new else shown.node.label
            return Cell(text, theme.accent if shown.is_new else "", tip=shown.remark)
        text = "Counts" if shown.use is ColumnUse.COUNTS else "Left out"
        return Cell(text, theme.muted, tip=shown.remark)
    if place == 2:
        return Cell(", ".join(shown.node.state_labels[:30]) if shown.node else "", theme.muted)
    if place == 3:
        share = (
            f"{100 * shown.missing / preview.rows:.2g} %"
            if shown.missing < preview.rows * 0.995
            else "100 %"
        )
        return Cell(share * bool(shown.missing), tip=plural(shown.missing, "row"))
    return Cell(plural(shown.faulty, "row") * bool(shown.faulty), theme.danger)
