"""The editor of an equation, which marks a fault in the text while it is typed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontDatabase,
    QKeyEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCheckBox, QMenu, QPlainTextEdit, QTextEdit, QToolButton, QWidget

from bnexplorer.gui.features.editing.edits import NodePart, apply, import_ahead
from bnexplorer.gui.features.editing.fields import BOXED
from bnexplorer.gui.features.editing.unapplied import UnappliedEquations
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, label, menu_text, row, set_role
from bnexplorer.model import BNExplorerError, Equation, Labels
from bnexplorer.model.display import plural
from bnexplorer.model.editing.families import family_of_part, parts_of
from bnexplorer.model.equations.binding import SIGNATURES
from bnexplorer.model.equations.distributions import DISTRIBUTIONS
from bnexplorer.model.equations.outside import discretisation_notes
from bnexplorer.model.equations.syntax import InvalidEquation, Span, quoted
from bnexplorer.workers.live_query import LiveQuery, Question
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.commands import definitions
from bnexplorer.workspace.state import State

DISCRETISING = Activity("discretising", "Discretising")
_LINES = 7
_MOST_STATES_OFFERED = 30


class _Expression(QPlainTextEdit):
    """Enter applies it, Shift+Enter starts a line, and Escape goes back."""

    def __init__(self, commit: Callable[[], None], revert: Callable[[], None]) -> None:
        super().__init__(tabChangesFocus=True, placeholderText="Normal(20, 5)")
        self._commit, self._revert = commit, revert
        self.setAccessibleName("Equation")
        self.setStyleSheet(BOXED)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setMaximumHeight(_LINES * self.fontMetrics().lineSpacing() + 12)

    def mark(self, span: Span | None, colour: str) -> None:
        marks = []
        if span and (text := self.toPlainText()):
            # Qt counts in UTF-16, and a fault at the end has no text of its own.
            ends = min(span[0], len(text) - 1), max(span[1], 1)
            start, end = (len(text[:at].encode("utf-16-le", "replace")) // 2 for at in ends)
            mark, cursor, style = QTextEdit.ExtraSelection(), self.textCursor(), QTextCharFormat()
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(colour))
            style.setForeground(QColor(colour))
            mark.cursor, mark.format = cursor, style
            marks.append(mark)
        self.setExtraSelections(marks)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not shifted:
            self._commit()
        elif event.key() == Qt.Key.Key_Escape:
            self._revert()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() is not Qt.FocusReason.PopupFocusReason:
            self._commit()


class EquationEditor(QWidget):
    def __init__(self, shell: Shell, unapplied: UnappliedEquations) -> None:
        super().__init__()
        self._shell, self._unapplied = shell, unapplied
        self._part: NodePart | None = None
        self._applied = ""
        self.expression = _Expression(self._commit, self._revert)
        self.problem, self.notes = label(wrap=True), label(role="muted", wrap=True)
        self.parents = label(role="muted", wrap=True)
        self.reject = QCheckBox("Leave out values beyond the outer edges")
        self.reject.setToolTip("Otherwise they are counted in the outer intervals")
        self.reject.clicked.connect(self._set_rejection)
        self.insert = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.insert.setText("Insert ▾")
        self.insert.setStyleSheet("QToolButton::menu-indicator { image: none; }")
        self.insert.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._fill_menu, menu))
        heading = row(label("Equation", "heading"), None, self.insert)
        self.setLayout(
            column(
                heading, self.expression, self.problem, self.parents, self.reject, self.notes, None
            )
        )
        self._query: LiveQuery[list[str]] = shell.computations.live_query(
            DISCRETISING, discretisation_notes, self._ask
        )
        self._query.changed.connect(self._show_notes)
        self.expression.textChanged.connect(self._check)
        shell.interrupting.connect(self._commit)

    def show_part(self, part: NodePart | None) -> None:
        moved, self._part = part != self._part, part
        self._query.refresh()
        if part is None:
            return
        import_ahead("scipy.special")
        equation = self._equation()
        if not moved and equation.expression != self._applied:
            self._unapplied.texts.pop(part, None)
        self._applied = equation.expression
        if (
            text := self._unapplied.texts.get(part, self._applied)
        ) != self.expression.toPlainText():
            self.expression.setPlainText(text)
            self.expression.moveCursor(QTextCursor.MoveOperation.End)
        self.reject.setChecked(equation.reject_outliers)
        names = ", ".join(equation.arguments[:12]) + ", …" * (len(equation.arguments) > 12)
        hint = "Name any other variable to make it a parent."
        self.parents.setText(f"Parents: {names}. {hint}" if names else hint)
        self._check()
        self._show_notes()

    def _equation(self) -> Equation:
        assert self._part
        node = self._shell.state.network.node(self._part.variable)
        local = parts_of(node)[self._part.number].local
        assert isinstance(local, Equation)
        return local

    def _check(self) -> bool:
        """Show what is wrong with the text. True if it is sound, and not yet applied."""
        text, span, fault = self.expression.toPlainText(), None, ""
        if (part := self._part) is None:
            return False
        self._unapplied.texts.pop(part, None)
        if changed := text != self._applied:
            self._unapplied.texts[part] = text
            try:
                definitions.check_equation(
                    self._shell.state.network, part.variable, text, part.number
                )
            except BNExplorerError as error:
                fault = f"Not applied. {error}"
                span = error.span if isinstance(error, InvalidEquation) else None
        self.expression.mark(span, self._shell.theme.danger)
        set_role(self.problem, "error" if fault else "")
        self.problem.setText(fault or "Press Enter to apply it.")
        self.problem.setVisible(changed)
        return changed and not fault

    def _commit(self) -> None:
        if (part := self._part) and self._check():
            text = self.expression.toPlainText()
            if apply(self._shell, definitions.set_equation, part.variable, text, part.number):
                self._revert()

    def _revert(self) -> None:
        if self._part and self._unapplied.texts.pop(self._part, None) is not None:
            self.show_part(self._part)

    def _set_rejection(self, reject: bool) -> None:
        if self._part:
            apply(self._shell, definitions.set_fields, *self._part, reject_outliers=reject)

    def _ask(self, state: State) -> Question | None:
        there = self._part and self._part.variable in state.network and not state.stale_intervals
        return (state.network, (self._part.variable,)) if self._part and there else None

    def _show_notes(self) -> None:
        if self._part and self._part.variable in (network := self._shell.state.network):
            states = plural(len(network.states(self._part.variable)), "state")
            first = f"Discretised: answers are exact for its {states}, not for the equation."
            rest = [str(self._query.error)] if self._query.error else (self._query.result or [])[1:]
            self.notes.setText("\n".join([first, *rest]))

    def _fill_menu(self, menu: QMenu) -> None:
        assert self._part
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        network = self._shell.state.network
        node = network.node(self._part.variable)
        parents = family_of_part(network, node, parts_of(node)[self._part.number]).parents
        for identifier, parent in zip(self._equation().arguments, parents, strict=True):
            labelled = isinstance(parent.domain, Labels)
            tests = [f"{identifier} = {quoted(s)}" for s in parent.states[:_MOST_STATES_OFFERED]]
            place = menu.addMenu(menu_text(identifier)) if labelled else menu
            for text in tests if labelled else [identifier]:
                place.addAction(menu_text(text), partial(self._insert, text))
        menu.addSeparator()
        distributions, functions = menu.addMenu("Distributions"), menu.addMenu("Functions")
        for name, parameters in SIGNATURES.items():
            place = distributions if name in DISTRIBUTIONS else functions
            place.addAction(
                f"{name}({parameters})", partial(self._insert, f"{name}(", parameters, ")")
            )

    def _insert(self, start: str, selected: str = "", end: str = "") -> None:
        """What is left selected is there to be typed over."""
        cursor, left = self.expression.textCursor(), QTextCursor.MoveOperation.Left
        cursor.insertText(start + selected + end)
        cursor.movePosition(left, n=len(end))
        cursor.movePosition(left, QTextCursor.MoveMode.KeepAnchor, len(selected))
        self.expression.setTextCursor(cursor)
        self.expression.setFocus()
