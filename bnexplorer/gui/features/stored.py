"""What came with a file: the repairs that its reader made, and the cases stored in it."""

from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QPlainTextEdit

from bnexplorer.gui.shell import Shell
from bnexplorer.gui.widgets import flat_button, menu_text, tooltip
from bnexplorer.model import Case
from bnexplorer.model.display import plural
from bnexplorer.workspace import commands
from bnexplorer.workspace.state import Change


def install(shell: Shell) -> None:
    repairs = shell.add_panel("Repairs", partial(_repairs_panel, shell), "bottom")
    shell.add_action(
        "File/open",
        "Show Re&pairs",
        repairs.reveal,
        tip="What had to be changed or left out to read this file",
        enabled=lambda: shell.state.network.repairs,
    )
    reminder = flat_button("", "Show what was changed to read this file", repairs.reveal)
    shell.window.statusBar().addPermanentWidget(reminder)
    reminder.hide()
    cases = shell.add_menu("Evidence/cases", "&Apply a Case", partial(_add_cases, shell))
    shell.watch(lambda: cases.setEnabled(bool(shell.state.cases)), shell.workspace.changed)

    def on_change(change: Change) -> None:
        count = len(change.after.network.repairs)
        reminder.setText(plural(count, "repair"))
        reminder.setVisible(count > 0)
        if not change.opened:
            # The user has begun work, and needs the legend. Both offers stay in the menus.
            shell.banner.dismiss("repairs")
            shell.banner.dismiss("cases")
            return
        if count:
            text = f"Reading this file took {plural(count, 'repair')}."
            shell.banner.say("repairs", text, {"Show": repairs.reveal})
        if not change.after.evidence:
            _offer_cases(shell, cases)

    shell.workspace.changed.connect(on_change)


def _repairs_panel(shell: Shell) -> QPlainTextEdit:
    panel = QPlainTextEdit(readOnly=True, placeholderText="This file needed no repairs.")
    panel.setAccessibleName("Repairs")

    def refresh() -> None:
        if (text := "\n".join(shell.state.network.repairs)) != panel.toPlainText():
            panel.setPlainText(text)

    shell.watch(refresh, shell.workspace.changed)
    return panel


def _offer_cases(shell: Shell, menu: QMenu) -> None:
    cases = shell.state.cases
    if len(cases) == 1:
        text = f"This file stores a case with {plural(len(cases[0].evidence), 'finding')}."
        shell.banner.say("cases", text, {"Apply": partial(_apply, shell, cases[0])})
    elif cases:
        text = f"This file stores {plural(len(cases), 'case')}."
        shell.banner.say("cases", text, {"Choose…": lambda: menu.popup(QCursor.pos())})


def _add_cases(shell: Shell, menu: QMenu) -> None:
    for case in shell.state.cases:
        action = menu.addAction(menu_text(case.name), partial(_apply, shell, case))
        action.setToolTip(tooltip("\n".join(case.evidence.describe()[:20])))
        action.setCheckable(True)
        action.setChecked(case.evidence == shell.state.evidence)


def _apply(shell: Shell, case: Case) -> None:
    shell.do(commands.apply_case, case)
