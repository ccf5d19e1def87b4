"""Findings pasted or imported from a spreadsheet, and posteriors written back to one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from textwrap import shorten

from PySide6.QtGui import QGuiApplication

from bnexplorer.analysis import CaseSheet, parse_cases
from bnexplorer.data.reading import SUFFIXES
from bnexplorer.data.writing import FILE_KINDS
from bnexplorer.gui.shell.dialogs import ask_what_to_open, ask_where_to_save, confirm, tell
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.shell.writing import write_in_turn
from bnexplorer.model import Case
from bnexplorer.model.display import plural
from bnexplorer.workers.data import import_file, write_posteriors
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.commands import cases, exploring

ACTIVITY = Activity("cases", "Working through the cases")
ANSWERING = Activity("answering_cases", "Answering the cases")
LONGEST_MESSAGE = 220


def add_actions(shell: Shell) -> None:
    def add(action_id: str, text: str, act: Callable[[Shell], None], keys: str, tip: str) -> None:
        shell.add_action(
            action_id,
            "Evidence/sheets",
            text,
            partial(act, shell),
            keys,
            tip,
            lambda: shell.state.network.nodes,
        )

    add(
        "paste_findings",
        "Paste &Findings",
        paste,
        "Ctrl+Shift+V",
        "A row from a spreadsheet, under a row of variable names",
    )
    add(
        "import_cases",
        "&Import Cases…",
        import_cases,
        "",
        "A spreadsheet with a column per variable and a case per row",
    )
    add(
        "answer_a_spreadsheet",
        "A&nswer a Spreadsheet…",
        answer_file,
        "",
        "Write the targets' posteriors for each row of a CSV file or a workbook",
    )
    shell.add_action(
        "save_the_cases_posteriors",
        "Evidence/sheets",
        "Save the Cases' Post&eriors…",
        lambda: _answer(shell, shell.state.cases),
        tip="Write the targets' posteriors for each named case",
        enabled=lambda: shell.state.cases,
    )
    shell.workspace.changed.connect(lambda _: _retire_notes(shell))


def paste(shell: Shell) -> None:
    if (text := QGuiApplication.clipboard().text()).strip():
        _read(shell, parse_cases, text)
    else:
        text = "First copy a row of states from a spreadsheet, with the variables' names above it."
        shell.banner.say(ACTIVITY, text)


def import_cases(shell: Shell) -> None:
    if path := _choose_file(shell, "Import Cases"):
        _read(shell, partial(import_file, saved=shell.state.data), path)


def answer_file(shell: Shell) -> None:
    if path := _choose_file(shell, "Choose the Cases to Answer"):
        _answer(shell, path)


def _read(shell: Shell, reader: Callable[..., CaseSheet], source: str | Path) -> None:
    structure = shell.state.structure

    def then(sheet: CaseSheet) -> None:
        if shell.state.structure == structure:
            _take(shell, sheet, as_findings=isinstance(source, str) and len(sheet.rows) == 1)
        else:
            shell.banner.say(ACTIVITY, "The network changed while the cases were read.", error=True)

    if shell.computations.worker(ACTIVITY).busy:
        shell.banner.say(ACTIVITY, "Wait for the earlier cases to be done, or cancel them.")
    else:
        shell.run(ACTIVITY, reader, shell.state.network, source, then=then)


def _take(shell: Shell, sheet: CaseSheet, as_findings: bool) -> None:
    found, problems = sheet.cases, sheet.problems
    some = plural(len(found), "case")
    question = f"{plural(len(problems), 'row')} cannot be read. Import the other {some}?"
    if not found:
        _report(shell, "Nothing was entered.", [*problems, *sheet.notes], error=True)
    elif as_findings:
        shell.do(exploring.set_evidence, found[0].evidence, "paste findings")
        _report(shell, f"Pasted {plural(len(found[0].evidence), 'finding')}.", sheet.notes)
    elif not problems or confirm(shell, question, problems, "Import"):
        shell.do(cases.add_cases, found)
        shell.docks["cases"].reveal()
        _report(shell, f"Imported {some}.", sheet.notes)


def _answer(shell: Shell, source: Path | Sequence[Case]) -> None:
    if shell.state.unfinished:
        shell.refuse(shell.state.unfinished)
        return
    targets = shell.state.targets
    which = plural(len(targets), "target") if targets else "every variable"
    title, file = f"Save the Posteriors of {which}", source if isinstance(source, Path) else None
    path = ask_where_to_save(shell, title, FILE_KINDS, "-posteriors", after=file)
    if path is None:
        return

    def then(outcome: tuple[int, int, Sequence[str]]) -> None:
        count, unanswered, points = outcome
        text = f"Wrote {plural(count, 'case')} to {path.name}"
        text += f", {unanswered:,} without an answer." if unanswered else "."
        _report(shell, text, points, error=bool(unanswered))

    work = partial(write_posteriors, shell.state.network, source, targets, path, shell.state.data)
    write_in_turn(shell, ANSWERING, path, work, then)


def _report(shell: Shell, text: str, points: Sequence[str], error: bool = False) -> None:
    """Say how it went, with as many of the points as fit and a way to the others."""
    if not points:
        shell.notify(text)
        return
    whole = " ".join([text, *points[:LONGEST_MESSAGE]])
    short = shorten(whole, LONGEST_MESSAGE, placeholder="…")
    more = {"Show all": partial(tell, shell, text, points)} if short != whole else {}
    shell.banner.say(ACTIVITY, short, more, error=error)


def _retire_notes(shell: Shell) -> None:
    """Notes go when the work moves on. Problems stay until they are dismissed."""
    if (message := shell.banner.messages.get(ACTIVITY)) and not message.error:
        shell.banner.dismiss(ACTIVITY)


def _choose_file(shell: Shell, title: str) -> Path | None:
    return ask_what_to_open(shell, title, "Spreadsheets", SUFFIXES)
