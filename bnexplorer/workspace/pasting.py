"""Numbers as people type them, and blocks of them as spreadsheets copy them."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice, product, takewhile

from bnexplorer.formats.numbers import excerpt
from bnexplorer.formats.sheets import Sheet
from bnexplorer.model import FormatError, Network, Node
from bnexplorer.model.display import plural
from bnexplorer.workspace.commands import Edit
from bnexplorer.workspace.state import State
from bnexplorer.workspace.tables import set_entries, set_rows, typed_row

Line = list[str]

_NUMBER = re.compile(
    r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+))(?:[eE]([-+]?\d{1,3}))?\s*(?:(%)|/\s*([1-9]\d{0,15}))?"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_TOTALS = ("sum", "total", "")


def parse_entry(text: str) -> float:
    """A number such as "0.25", "0,25", "25 %", "2.5E-01" or "1/4"."""
    if not (match := _NUMBER.fullmatch(text.strip())):
        raise FormatError(f"Expected a probability, but found {excerpt(text)}.")
    digits, exponent, percent, divisor = match.groups()
    # Shifting the exponent gives the float nearest to 0.007, which 0.7 / 100 does not.
    number = float(f"{digits.replace(',', '.')}e{int(exponent or 0) - 2 * bool(percent)}")
    if number < 0:
        raise FormatError(f"A probability cannot be negative, as {excerpt(text)} is.")
    return abs(number) / int(divisor or 1)


def format_entry(entry: float, decimal_mark: str) -> str:
    """At full precision."""
    return repr(entry).removesuffix(".0").replace(".", decimal_mark)


def copy(state: State, variable: str, rows: range, columns: range, decimal_mark: str) -> str:
    """Part of the table, whose columns are the parents and then the states.

    Parents' states come with whole rows only. The header comes with all the rows, if `columns`
    reaches past the states.
    """
    node = state.network.node(variable)
    labels = len(node.parents)
    table = node.table.copy()
    for row, draft in state.drafts.get(variable, {}).items():
        table[row] = draft
    states = slice(max(columns.start - labels, 0), max(columns.stop - labels, 0))
    lines = [
        "\t".join([format_entry(entry, decimal_mark) for entry in entries])
        for entries in table[rows.start : rows.stop, states].tolist()
    ]
    if columns.start == 0 and columns.stop >= labels + len(node.states):
        given = product(*(map(_quoted, state.network.states(parent)) for parent in node.parents))
        labelled = zip(islice(given, rows.start, rows.stop), lines, strict=True)
        lines = ["\t".join([*names, line]) for names, line in labelled]
        if len(rows) == len(table) and columns.stop > labels + len(node.states):
            lines.insert(0, "\t".join(map(_quoted, (*node.parents, *node.states))))
    return "\n".join(lines) + "\n"


def paste(state: State, variable: str, text: str, rows: range, column: int) -> Edit:
    """Paste at the first of the selected `rows`, from a state's `column`.

    A header of state names says which columns are meant, and labels of parent states say which
    rows. A whole table goes in whole, and a single row fills the selected ones.
    """
    node = state.network.node(variable)
    header, lines = _split_header(node, _lines(text))
    columns = _named_columns(node, header) or _plain_columns(node, lines[0], column)
    block = _numbers([[line[at] for at in columns] for line in lines])
    if node.parents and min(columns) == len(node.parents):
        places: Sequence[int] = _labelled_rows(state.network, node, header, lines)
    elif len(block) == 1:
        places, block = rows, block * len(rows)
    else:
        first = 0 if len(block) == len(node.table) else rows.start
        places = range(first, first + len(block))
        _check_room("row", len(block), len(node.table) - first)

    if len(columns) == 1:
        single = {row: entry for row, [entry] in zip(places, block, strict=True)}
        return set_entries(state, variable, min(columns.values()), single)
    changed = {}
    for row, entries in zip(places, block, strict=True):
        changed[row] = list(typed_row(state, variable, row))
        for at, entry in zip(columns.values(), entries, strict=True):
            changed[row][at] = entry
    return set_rows(state, variable, changed)


def _quoted(name: str) -> str:
    return Sheet([name], []).csv("\t").removesuffix("\r\n")


def _lines(text: str) -> list[Line]:
    """The cells, without empty rows and columns."""
    # A comma separates cells only where a point is there to mark decimals.
    delimiter = next((mark for mark in "\t;" if mark in text), "," if "." in text else "\t")
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except csv.Error:
        raise FormatError("What was pasted is not a table of numbers.") from None
    lines = [line for row in rows if any(line := [cell.strip() for cell in row])]
    used = sorted({at for line in lines for at, cell in enumerate(line) if cell})
    if len(lines) * len(used) > 10 * len(text):
        raise FormatError("The pasted rows are of very different lengths.")
    return [[line[at] if at < len(line) else "" for at in used] for line in lines]


def _split_header(node: Node, lines: list[Line]) -> tuple[Line, list[Line]]:
    """The last line above the numbers, and the lines from there on."""
    for at, line in enumerate(lines):
        numbers = set(filter(_NUMBER.fullmatch, line))
        # States may be named 0 and 1. Then a parent's name, or a line too many, marks a header.
        marked = len(lines) - at == len(node.table) + 1 or _find(node.parents, line[0]) is not None
        if numbers and not (marked and numbers <= set(node.states) <= set(line)):
            return lines[at - 1] if at else [], lines[at:]
        if numbers and lines[at + 1 :]:
            return line, lines[at + 1 :]
    raise FormatError("There are no numbers to paste.")


def _named_columns(node: Node, header: Line) -> dict[int, int]:
    """The state that each pasted column is headed by."""
    labels = len(_parent_columns(node, header))
    columns: dict[int, int] = {}
    for at, name in list(enumerate(header))[labels:]:
        if (state := _find(node.states, name)) in columns.values():
            raise FormatError(f"Two pasted columns are headed {excerpt(name)}.")
        if state is not None:
            columns[at] = state
        elif columns and name.casefold() not in _TOTALS:
            raise FormatError(f"The heading {excerpt(name)} is not a state of {node.name!r}.")
    return columns


def _plain_columns(node: Node, line: Line, column: int) -> dict[int, int]:
    """The state for each pasted column after the labels."""
    labels = len(list(takewhile(lambda cell: not _NUMBER.fullmatch(cell), line)))
    if len(line) == len(node.parents) + len(node.states):
        labels = len(node.parents)
    elif labels not in (len(node.parents), len(line) - len(node.states)):
        labels = 0  # That is no label, but a faulty cell.
    width = len(line) - labels
    first = 0 if width >= len(node.states) else column
    _check_room("column", width, len(node.states) - first)
    return {labels + at: first + at for at in range(width)}


def _parent_columns(node: Node, header: Line) -> list[int]:
    """The column that each parent heads, if the header starts with all of them."""
    found = [_find(header[: len(node.parents)], parent) for parent in node.parents]
    columns = [at for at in found if at is not None]
    return columns if len(set(columns)) == len(found) else []


def _labelled_rows(network: Network, node: Node, header: Line, lines: list[Line]) -> list[int]:
    rows = [0] * len(lines)
    columns = _parent_columns(node, header) or range(len(node.parents))
    for parent, at in zip(node.parents, columns, strict=True):
        states, label = network.states(parent), ""
        places = {name: _find(states, name) for name in {line[at] for line in lines}}
        for number, line in enumerate(lines):
            label = line[at] or label  # A merged cell is copied as its text, then blanks.
            if (place := places[label]) is None:
                raise FormatError(
                    f"Pasted row {number + 1:,} is labelled {excerpt(label)}, "
                    f"which is not a state of the parent {parent!r}."
                )
            rows[number] = rows[number] * len(states) + place
    if len(set(rows)) < len(rows):
        raise FormatError("Two pasted rows are labelled with the same parent states.")
    return rows


def _numbers(lines: list[Line]) -> list[list[float]]:
    block = []
    for number, line in enumerate(lines, 1):
        try:
            block.append([parse_entry(cell) for cell in line])
        except FormatError as error:
            raise FormatError(f"Pasted row {number:,}: {error}") from None
    if max(map(max, block)) > 1:  # These are counts, in which 1,250 may well be over a thousand.
        for mark in ".,":
            marked = [cell for line in lines for cell in line if mark in cell]
            if marked and all(map(_THOUSANDS.fullmatch, marked)):
                raise FormatError(
                    f"{excerpt(marked[0])} could hold decimals or thousands. "
                    "Copy the numbers without thousands separators."
                )
    return block


def _find(names: Sequence[str], name: str) -> int | None:
    """A name's place, allowing for spreadsheets: they turn true into TRUE, and quote formulas."""
    if name in names:
        return names.index(name)
    folded, name = [each.casefold().lstrip("'") for each in names], name.casefold().lstrip("'")
    return folded.index(name) if folded.count(name) == 1 else None


def _check_room(noun: str, wanted: int, room: int) -> None:
    if wanted > room:
        raise FormatError(f"You pasted {plural(wanted, noun)}, but there is room for {room:,}.")
