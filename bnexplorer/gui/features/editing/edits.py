"""Applying an edit from the canvas, a menu or the panel."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from threading import Thread
from typing import Concatenate, NamedTuple, ParamSpec

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.shell.writing import LONG
from bnexplorer.model import BNExplorerError, Domain
from bnexplorer.workers.live_query import Question
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.commands import changing, intervals, structure, table_parts, tables
from bnexplorer.workspace.commands.exploring import Edit
from bnexplorer.workspace.state import State

P = ParamSpec("P")

EDITING = Activity("editing", "Editing the table")
CHOOSING_INTERVALS = Activity("intervals", "Choosing intervals")


def apply(
    shell: Shell, command: Callable[Concatenate[State, P], Edit], *args: P.args, **kwargs: P.kwargs
) -> bool:
    """Edit with the nodes kept in place, and say what it removed. False if it is refused."""
    before, places = shell.state, shell.laid_out
    done = shell.do(
        changing.preserve_positions, places, lambda state: command(state, *args, **kwargs)
    )
    _tell_losses(shell, before)
    return done


def keep_intervals_current(shell: Shell) -> None:
    """Complete each edit that bears on an equation, once a worker has chosen the intervals."""

    def ask(state: State) -> Question | None:
        return (state.model, state.stale_intervals) if state.stale_intervals else None

    def adopt(domains: Mapping[str, Domain]) -> None:
        before, command = shell.state, partial(intervals.adopt_domains, domains=domains)
        shell.workspace.amend(changing.preserve_positions, shell.laid_out, command)
        _tell_losses(shell, before)

    def on_answer() -> None:
        error = query.error
        if query.result is not None:
            try:
                adopt(query.result)
            except BNExplorerError as refusal:
                error = refusal
        if error:
            adopt({})
            text = f"The equations keep their old intervals, which may no longer suit. {error}"
            shell.banner.say("edit", text, {"Undo": shell.workspace.undo}, error=True)

    query = shell.computations.live_query(CHOOSING_INTERVALS, intervals.choose_domains, ask)
    query.changed.connect(on_answer)


def _tell_losses(shell: Shell, before: State) -> None:
    if lost := changing.losses(before, shell.state):
        text = f"This edit also removed {'; '.join(lost)}."
        shell.banner.say("edit", text, {"Undo": shell.workspace.undo})


class NodePart(NamedTuple):
    """One of a node's local distributions: its only one, or that of some time slices."""

    variable: str
    number: int = 0


def edit_rows(shell: Shell, part: NodePart, command: tables.TableCommand, rows: int) -> bool:
    """Apply a command that goes through this many of a table's rows: in a worker, if long."""
    if rows * len(shell.state.network.states(part.variable)) <= LONG:
        return apply(shell, table_parts.edit_table, *part, command)
    edit_in_background(shell, part, command)
    return True


def edit_in_background(shell: Shell, part: NodePart, command: tables.TableCommand) -> None:
    if _may_start(shell):
        start = table_parts.table_alone(shell.state, *part)
        shell.run(
            EDITING,
            table_parts.table_edit,
            start,
            part.variable,
            command,
            then=lambda edit: apply(shell, table_parts.adopt_table, *part, start, edit),
        )


def apply_to_tables(
    shell: Shell,
    variables: Iterable[str],
    command: Callable[[State], Edit],
    then: Callable[[], object],
) -> None:
    """As `apply`, for a picklable command that needs these variables' full tables.

    An equation's table can take seconds to make, so a worker then runs the command.
    """
    start = shell.state

    def finish(edit: Edit) -> None:
        if replace(shell.state, ordering=start.ordering) != start:
            text = "The network changed in the meantime. Please try again."
            shell.refuse(text)
        elif apply(shell, lambda _: edit):
            then()

    if not any(start.network.node(name).local.discretised for name in variables):
        if apply(shell, command):
            then()
    elif _may_start(shell):
        arguments = start, shell.laid_out, command
        shell.run(EDITING, changing.preserve_positions, *arguments, then=finish)


def _may_start(shell: Shell) -> bool:
    if busy := shell.computations.worker(EDITING).busy:  # A new job would end the last.
        shell.refuse("Wait for the last edit to be done, or cancel it.")
    return not busy


def rename(shell: Shell, variable: str, name: str) -> bool:
    """The variable stays selected, if it was."""
    selection, name = shell.workspace.selection, name.strip()
    renamed = apply(shell, structure.rename_node, variable, name)
    if renamed:
        shell.workspace.select(name if other == variable else other for other in selection)
    return renamed


def rename_state(shell: Shell, variable: str, value: str, name: str) -> bool:
    return apply(shell, structure.rename_state, variable, value, name.strip())


def begins_number(typed: str) -> bool:
    return typed.isdecimal() or typed in (".", ",", "=")


def import_ahead(module: str) -> None:
    """Start importing what an edit will need, so that the window does not wait for it then."""
    if module not in sys.modules:
        Thread(target=import_module, args=(module,)).start()
