"""The editor of probabilities: a conditional probability table (CPT), or a gate's parameters."""

from functools import partial
from itertools import islice
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QMenu, QToolButton, QWidget

from bnexplorer.gui.features.editing.edits import NodePart, apply, edit_in_background, edit_rows
from bnexplorer.gui.features.editing.sheet_grid import SheetGrid, decimal_mark
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.shell.writing import copy_cells
from bnexplorer.gui.theme import Theme, mix
from bnexplorer.gui.widgets.basic import column, flat_button, label, row, set_role
from bnexplorer.gui.widgets.cpt_grid import condition, labelled_row
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.model import CPT, NoisyGate
from bnexplorer.model.data_source import FEW_CASES
from bnexplorer.model.display import format_probability, plural
from bnexplorer.model.editing.families import parts_of
from bnexplorer.reports import sheets
from bnexplorer.workspace.commands import definitions, pasting, table_parts, tables
from bnexplorer.workspace.commands.exploring import Edit
from bnexplorer.workspace.state import State

_LONG_PASTE = 10_000
"""Characters. More than this are read in the background."""
_DIGITS = 6
_MEASURED = 500
"""Entries. The columns of a longer table are as wide as any entry can be."""


class TableGrid(SheetGrid):
    """A column for each parent, then one for each state, then the row's sum and any count."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Table")
        self.alone = State()
        """The table on show, as `table_parts.table_alone` gives it."""
        self._shape: object = None
        self._widest = ""
        self._last_typed: tuple[NodePart, int, int] | None = None

    def show_part(self, part: NodePart | None) -> None:
        self.part, theme = part, self.shell.theme
        if part is None:
            self._shape, self.alone = None, State()
            self.fill((), 0, lambda *_: Cell())
            return
        state = self.alone = table_parts.table_alone(self.shell.state, *part)
        variable, network = part.variable, state.network
        node, drafts = network.node(variable), state.drafts.get(variable, {})
        labels, states = self.label_columns, self.entry_columns = (
            len(node.parents),
            len(node.states),
        )
        counts = node.local.counts if isinstance(node.local, CPT) else ()
        extra = ("Sum", "Cases") if counts else ("Sum",)
        faulty = mix(theme.surface, theme.danger, 0.14)

        def cell(row: int, column: int) -> Cell:
            given = labelled_row(network, variable, row)
            if column < labels:
                return Cell(given[column][1], theme.muted, theme.window)
            if column > labels + states:
                return _count_cell(counts[row], theme)
            entries = tables.typed_row(state, variable, row)
            if column == labels + states:
                total = f"{sum(entries):.{_DIGITS + 1}g}"
                if row in drafts:
                    tip = "No posteriors until it is 1"
                    return Cell(f"⚠ {total}", theme.danger, faulty, True, tip)
                return Cell(total, theme.muted, theme.window)
            entry = entries[column - labels]
            text, tip = _shown(entry), repr(entry)
            if row in drafts:
                tip += f"\nIt was {node.table[row, column - labels]:g}"
            tip += condition(given)
            return Cell(text, background=faulty if row in drafts else "", tip=tip)

        parents = list(map(network.node, node.parents))
        headers = (*(parent.label for parent in parents), *node.state_labels, *extra)
        sheet = partial(tables.typed_sheet, state, variable)
        self.fill(headers, len(node.table), cell, labels, sheet)
        entries = node.table.ravel().tolist() if node.table.size <= _MEASURED else [1.2345e-4]
        entries += [entry for draft in islice(drafts.values(), _MEASURED) for entry in draft]
        widest = max(("0.0000", *map(_shown, entries)), key=len)
        shape = part, headers, [parent.state_labels for parent in parents]
        if shape != self._shape or len(widest) > len(self._widest):
            self._widest = widest
            self.fit_columns(network, node, widest, *extra)
        if shape != self._shape:
            self._shape = shape
            self.put_cursor(0, 0)
        if drafts:
            self.setColumnWidth(labels + states, self.width_for("⚠ 0.9999999"))

    def entry_text(self, row: int, column: int) -> str:
        assert self.part
        entry = tables.typed_row(self.alone, self.part.variable, row)[column]
        return pasting.format_entry(entry, decimal_mark())

    def enter(self, rows: range, row: int, column: int, text: str) -> bool:
        part = self.part
        assert part
        if text.strip() == "=":
            return self._complement(rows, column)

        def typed(state: State, variable: str) -> Edit:
            # The other entry follows, unless the user has just typed that one too.
            complete = self._last_typed != (part, row, 1 - column)
            entry = pasting.parse_entry(text)
            self._last_typed = part, row, column
            return tables.set_entries(state, variable, column, {row: entry}, complete)

        return apply(self.shell, table_parts.edit_table, *part, typed)

    def copy(self) -> None:
        self._copy(*self.selected())

    def copy_table(self) -> None:
        self._copy(range(self.model().rowCount()), range(self.model().columnCount()))

    def paste(self) -> None:
        assert self.part
        shell, (rows, columns) = self.shell, self.selected()
        column = self.entry_at(columns.start)
        if shell.coming_text:  # The clipboard still holds something older.
            command = partial(sheets.paste_copy, copy=shell.coming_text, rows=rows, column=column)
            edit_in_background(shell, self.part, command)
            return
        text = QGuiApplication.clipboard().text()
        command = partial(pasting.paste, text=text, rows=rows, column=column)
        if len(text) > _LONG_PASTE:
            edit_in_background(shell, self.part, command)
        else:
            edit_rows(shell, self.part, command, len(rows))

    def add_to_menu(self, menu: QMenu) -> None:
        fill = partial(self._complement, self.selected()[0], self.cursor_cell()[1])
        menu.addAction("Fill with the &Rest of 1", fill)

    def _complement(self, rows: range, column: int) -> bool:
        assert self.part
        command = partial(tables.complement, rows=rows, column=column)
        return edit_rows(self.shell, self.part, command, len(rows))

    def _copy(self, rows: range, columns: range) -> None:
        assert self.part
        text = partial(pasting.copy, self.alone, self.part.variable, rows, columns, decimal_mark())
        copy_cells(self.shell, "numbers", text, len(rows) * len(columns))


def _count_cell(count: float, theme: Theme) -> Cell:
    """How many cases a row was learned from."""
    if count < FEW_CASES:
        return Cell(f"⚠ {count:.3g}", theme.danger, theme.window, tip="Few cases: mostly the prior")
    return Cell(f"{count:,.0f}", theme.muted, theme.window)


def _shown(entry: float) -> str:
    """A number that could have been typed is shown whole, and any other to four digits."""
    typed = float(f"{entry:.{_DIGITS}g}") == entry
    return format_probability(entry, _DIGITS if typed else 4)


class TableEditor(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.grid = TableGrid(shell)
        self.caption, self.status = label(role="heading"), label(role="error")
        self.explanation = label(role="muted", wrap=True)
        self.strongest = QComboBox()
        self.strongest.addItems(["First state is strongest", "Last state is strongest"])
        self.strongest.setAccessibleName("Which end of the states is the strongest")
        self.strongest.activated.connect(lambda at: self._set(strongest_first=not at))
        self.keep = flat_button(
            "Keep", "These numbers are what you mean", lambda: self._set(unfilled=False)
        )
        self.next = flat_button("Next", "Go to the next unfinished row", self._go_to_draft)
        self.revert = self._tool(
            "Revert", "Go back to the last valid numbers", tables.discard_drafts
        )
        self.balance = self._tool(
            "Balance", "Keep the entries that you changed, and scale the others", tables.balance
        )
        self.normalise = self._tool(
            "Normalise", "Scale the unfinished rows to sum to 1", tables.normalise
        )
        self.copy = flat_button("Copy", "Copy the table with its headers", self.grid.copy_table)
        self.paste = flat_button("Paste", "Paste numbers from a spreadsheet", self.grid.paste)
        self._mending = self.next, self.revert, self.balance, self.normalise
        for button in (*self._mending, self.copy, self.paste):
            button.pressed.connect(self.grid.field.finish)  # A click on one takes no focus.
        self.setLayout(
            column(
                row(self.caption, None, self.strongest, self.copy, self.paste, spacing=2),
                self.explanation,
                self.grid,
                row(self.status, None, self.keep, *self._mending, spacing=2),
            )
        )

    def show_part(self, part: NodePart | None) -> None:
        self.grid.show_part(part)
        if part is None:
            return
        local = parts_of(self._shell.state.network.node(part.variable))[part.number].local
        count = len(self._drafts())
        for button in self._mending:
            button.setVisible(count > 0)
        self.keep.setVisible(local.unfilled and not count)
        set_role(self.status, "error" if count else "muted")
        rows = plural(self.grid.model().rowCount(), "row")
        waiting = "Not filled in yet" if local.unfilled else rows
        self.status.setText(plural(count, "unfinished row") if count else waiting)
        for widget in (self.strongest, self.explanation):
            widget.setVisible(isinstance(local, NoisyGate))
        self.caption.setText("Conditional probability table (CPT)")
        if isinstance(local, NoisyGate):
            self.caption.setText(f"N{local.name[1:]}")
            self.strongest.setCurrentIndex(not local.strongest_first)
            self.explanation.setText(
                "Each row is what that cause would do on its own. "
                f"The {'strongest' if local.function == 'max' else 'weakest'} effect prevails."
            )

    def _drafts(self) -> list[int]:
        return [row for rows in self.grid.alone.drafts.values() for row in rows]

    def _set(self, **fields: Any) -> None:
        if part := self.grid.part:
            apply(self._shell, definitions.set_fields, *part, **fields)

    def _tool(self, text: str, tip: str, command: tables.TableCommand) -> QToolButton:
        def mend() -> None:
            if part := self.grid.part:
                edit_rows(self._shell, part, command, len(self._drafts()))

        return flat_button(text, tip, mend)

    def _go_to_draft(self) -> None:
        here = self.grid.currentIndex().row()
        self.grid.go_to(min(self._drafts(), key=lambda row: (row <= here, row), default=here), 0)
