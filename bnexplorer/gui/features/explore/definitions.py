"""A node's local distribution as a table to read, for each way of defining one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bnexplorer.formats.sheets import Sheet
from bnexplorer.gui.theme import Theme, mix
from bnexplorer.gui.widgets.cpt_grid import condition, labelled_row, table_caption
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.model import Network, Node, Table
from bnexplorer.model.data_source import FEW_CASES
from bnexplorer.model.display import format_number, format_probability, plural
from bnexplorer.model.local import (
    CPT,
    Decision,
    Deterministic,
    Equation,
    NoisyGate,
    UtilityTable,
    WeightedSum,
)
from bnexplorer.reports import sheets
from bnexplorer.workspace.commands.tables import typed_row
from bnexplorer.workspace.state import State

MOST_MEASURED = 5000


@dataclass(frozen=True)
class Definition:
    """A caption, and a table whose rows are headed by conditions. It may have no rows."""

    caption: str
    conditions: Sequence[tuple[str, Sequence[str]]] = ()
    """The heading of each leading column, and the texts that can be in it."""
    headers: Sequence[str] = ()
    rows: int = 0
    cell: Callable[[int, int], Cell] = lambda *_: Cell()
    widest: Callable[[], str] = str
    """Finds the longest of the entries under the `headers`."""
    sheet: partial[Sheet] | None = None


def define(state: State, node: Node, theme: Theme) -> Definition:
    network, local = state.network, node.local
    parents = [network.node(parent).label for parent in node.parents]
    match local:
        case CPT():
            return _conditional_table(state, node, local, theme)
        case NoisyGate():
            return _gate(network, node, local, theme)
        case Deterministic(results):
            labels = node.state_labels
            caption = "Deterministic: its parents fix its state"
            widest = partial(_longest, labels)
            return _by_row(
                network,
                node,
                theme,
                caption,
                ["State"],
                lambda r, _: Cell(labels[results[r]]),
                widest,
            )
        case UtilityTable(values):
            caption = f"Utility, {plural(len(values), 'row')}"
            widest = partial(_widest, values, format_number)
            return _by_row(
                network, node, theme, caption, ["Utility"], lambda r, _: _number(values[r]), widest
            )
        case WeightedSum(weights):
            return Definition(
                "A weighted sum of utilities",
                [("Utility", parents or [""])],
                ["Weight"],
                len(weights),
                lambda r, c: _number(weights[r]) if c else Cell(parents[r], theme.muted),
                partial(_widest, weights, format_number),
            )
        case Equation(expression, arguments):
            pairs = zip(arguments, parents, strict=True)
            meanings = [f"{name} is {title}" for name, title in pairs if name != title]
            return Definition("\n".join([f"= {expression}", ", ".join(meanings)]).strip())
        case Decision():
            known = f", made knowing {', '.join(parents)}" if parents else ""
            return Definition(f"A decision among {', '.join(node.state_labels)}{known}.")


def _conditional_table(state: State, node: Node, local: CPT, theme: Theme) -> Definition:
    drafts, counts = state.drafts.get(node.name, {}), local.counts

    def entry(row: int, column: int) -> Cell:
        if column == len(node.states):
            few = counts[row] < FEW_CASES
            tip = "Few cases: this row is mostly the prior" if few else "The cases behind this row"
            colour = theme.danger if few else theme.muted
            return Cell(format_number(counts[row], digits=3), colour, tip=tip)
        return _probability(typed_row(state, node.name, row)[column], theme, row in drafts)

    caption = f"CPT: {table_caption(node, state.network)}"
    if counts:
        caption += f", learned from {format_number(round(sum(counts)))} cases"
    if local.unfilled:
        caption += ". Nobody has filled it in yet."
    headers = [*node.state_labels, *["Cases"] * bool(counts)]

    def widest() -> str:
        most = format_number(max(counts, default=0), digits=3)
        return _longest([_widest(local.table.ravel(), format_probability), most])

    sheet = partial(sheets.conditional, state, node.name)
    return _by_row(state.network, node, theme, caption, headers, entry, widest, sheet)


def _gate(network: Network, node: Node, gate: NoisyGate, theme: Theme) -> Definition:
    causes = [
        (parent.label, state)
        for parent in map(network.node, node.parents)
        for state in parent.state_labels
    ]
    causes.append(("Leak", ""))
    rows = [*(row for link in gate.links for row in link), gate.leak]

    def cell(row: int, column: int) -> Cell:
        if column < 2:
            return Cell(causes[row][column], theme.muted)
        return _probability(rows[row][column - 2], theme)

    prevails = "strongest" if gate.function == "max" else "weakest"
    return Definition(
        f"{gate.name[0].upper()}{gate.name[1:]}: each cause draws a state, and the {prevails} wins",
        list(zip(("Cause", "State"), zip(*causes, strict=True), strict=True)),
        node.state_labels,
        len(rows),
        cell,
        partial(_widest, np.ravel(rows), format_probability),
    )


def _by_row(
    network: Network,
    node: Node,
    theme: Theme,
    caption: str,
    headers: Sequence[str],
    entry: Callable[[int, int], Cell],
    widest: Callable[[], str],
    sheet: partial[Sheet] | None = None,
) -> Definition:
    """A row for each combination of the parents' states."""
    parents = [(p.label, p.state_labels) for p in map(network.node, node.parents)]

    def cell(row: int, column: int) -> Cell:
        given = labelled_row(network, node.name, row)
        if column < len(parents):
            return Cell(given[column][1], theme.muted)
        found = entry(row, column - len(parents))
        return replace(found, tip=(found.tip or found.text) + condition(given))

    rows = network.table_size(network.index(node.name)) // len(node.states)
    return Definition(caption, parents, headers, rows, cell, widest, sheet)


def _probability(entry: float, theme: Theme, unfinished: bool = False) -> Cell:
    tint = (theme.danger, 0.14) if unfinished else (theme.accent, 0.22 * entry)
    background = mix(theme.surface, *tint)
    return Cell(format_probability(entry), background=background, tip=repr(entry), value=entry)


def _number(number: float) -> Cell:
    return Cell(format_number(number), tip=repr(number), value=number)


def _widest(numbers: Sequence[float] | Table, write: Callable[[float], str]) -> str:
    if len(numbers) > MOST_MEASURED:
        return "0.00000000"
    return _longest(map(write, set(numbers)))


def _longest(texts: Iterable[str]) -> str:
    return max(texts, key=len, default="")
