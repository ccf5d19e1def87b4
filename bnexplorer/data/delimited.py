"""From delimited text to a dataset."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bnexplorer.data.dataset import Codes, Dataset, TextColumn, compact
from bnexplorer.data.header import SEPARATORS, find_header
from bnexplorer.model import FormatError, Network
from bnexplorer.model.names import folded, number_readings

MOST_ROWS = 10_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 500_000_000
_TOTALS = {"total", "totals", "grand total", "sum", "count", "end", "eof"}
_RULE = re.compile(r"[`~]{3,}\w*|[-=_]{4,}|\x1a")
"""A Markdown fence, a ruled line, or the mark with which DOS ends a file."""
_UNDERLINE = re.compile(r" *\|?( *:?-+:? *\|)+( *:?-+:?)? *")
"""The row under the header of a Markdown table."""
_DECIMAL = re.compile(r"\d([.,])\d")
_VALUES_SAMPLED = 200
_END = "\ufdd0"  # Unicode keeps this out of all text.


def parse_table(text: str, network: Network | None = None, *, typed: bool = True) -> Dataset:
    """The table in the text. Unless it was `typed`, its quotation marks can be trusted."""
    text = text.removeprefix("\ufeff")
    separator, header, above = find_header(text, network)
    body, first = text[header.end :], header.number + 1
    if "--" in (underline := body.partition("\n")[0]) and _UNDERLINE.fullmatch(underline):
        body, first = body[len(underline) + 1 :], first + 1
    titles = header.cells[: header.filled[-1] + 1]
    columns = _split(body, separator, len(header.cells))
    if columns is None or ('"' in body and any('"' in v for c in columns for v in c.values)):
        body, width = _requoted(body, separator, first)
        if (columns := _split(body, separator, max(width, len(header.cells)))) is None:
            raise FormatError("Its rows cannot be divided into cells.")
    if typed:
        _refuse_swallowed_rows(columns[: len(titles)], separator, first)

    filled = np.zeros(len(columns[0].codes), np.uint16)
    for column in columns:
        filled += column.filled
    rules = _rules(columns[0], filled)
    filled[rules] = 0
    if not filled.any():
        raise FormatError(f"There is no case below the header in row {header.number}.")
    faults = {
        first + row: f"{column[row]!r} is beyond the last column of the header."
        for column in reversed(columns[len(titles) :])
        for row in np.flatnonzero(column.filled).tolist()
    }
    notes = [f"Row {row.number} is above the header, so it is not a case." for row in above]
    kept = np.ones(len(filled), bool)
    if (filled <= 1).any() or folded(columns[0][-1]) in _TOTALS:
        undivided = _undivided(body, columns, separator) & (len(titles) > 1)
        kept = ((filled > 0) | ~undivided) & ~rules
        if len(titles) == 1:  # An empty line is then how a spreadsheet saves a blank cell.
            kept[np.flatnonzero(filled)[-1] + 1 :] = False
        end = _end_of_cases(columns, filled) if len(titles) > 1 else len(filled)
        notes += [
            f"Row {first + end + row} is taken for a footer. If it is a case, put ? in a cell."
            for row in np.flatnonzero(filled[end:])
        ]
        kept[end:] = False
        for row in np.flatnonzero(undivided & kept).tolist():
            if header.filled[0] or re.search(rf"[{SEPARATORS} ]|^\W{{3}}", columns[0][row]):
                faults[first + row] = f"It is not divided by {separator!r}, as the header is."

    titled = [
        replace(column, name=title)
        for column, title in zip(columns, titles, strict=False)
        if title or column.filled.any()
    ]
    if len(titles) == 1 and typed:
        separator = ";" if _decimal_mark(titled, separator) == "," else ","
    mark = _decimal_mark(titled, separator)
    data = Dataset(
        tuple(titled), np.arange(len(kept)) + first, separator, mark, tuple(notes), faults
    )
    return data if kept.all() else data.take(np.flatnonzero(kept))


def _split(body: str, separator: str, width: int) -> list[TextColumn] | None:
    """A row for each line, blank or not. None if one is too long, or has a misplaced quote."""
    import polars as pl

    rows = body.count("\n")
    if rows > MOST_ROWS or width > MOST_COLUMNS or rows * width > MOST_CELLS:
        raise FormatError(
            f"The table is over the limit of {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns "
            f"or {MOST_CELLS:,} cells."
        )
    schema = {str(n): pl.Categorical(pl.Categories.random()) for n in range(width)}
    source = f"{separator.join(schema)}\n{body}".encode()
    try:
        frame = pl.read_csv(source, separator=separator, schema=schema)
    except pl.exceptions.PolarsError:
        return None

    def column(cells: pl.Series) -> TextColumn:
        codes = cells.to_physical()
        assert isinstance(cells.dtype, pl.Categorical)
        texts = [_trimmed(text or "") for text in cells.dtype.categories]
        if codes.null_count():
            codes, texts = codes.fill_null(len(texts)), [*texts, ""]
        # The library numbers the texts as its threads meet them, which differs from run to run.
        values = sorted(set(texts))
        places = np.fromiter(map({v: n for n, v in enumerate(values)}.__getitem__, texts), np.intp)
        return TextColumn("", values, compact(places, len(values)).take(codes.to_numpy()))

    return [column(cells) for cells in frame]


def _trimmed(text: str) -> str:
    """Line breaks stay, since they are needed to tell where each row starts."""
    return text if "\n" in text else text.strip()


def _requoted(body: str, separator: str, first: int) -> tuple[str, int]:
    """Strict CSV, and its width. People type quotation marks after a space, and in 5" nail."""
    lines, written = io.StringIO(f"{body.removesuffix(chr(10))}\n{_END}"), io.StringIO()
    writer, row = csv.writer(written, delimiter=separator, lineterminator="\n"), first
    width = 0
    with suppress(csv.Error):  # The cell has grown past the library's limit.
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if cells == [_END]:
                return written.getvalue(), width
            if cells and cells[-1].endswith(_END):
                break
            writer.writerow(cells)
            row, width = row + 1, max(width, len(cells))
    raise FormatError(f"Row {row} opens a quotation mark that is never closed.")


def _refuse_swallowed_rows(columns: Sequence[TextColumn], separator: str, first: int) -> None:
    """Two stray quotation marks make the rows between them into one cell, which is valid CSV."""
    known: list[set[str]] = []
    for place, column in enumerate(columns):
        for code, value in enumerate(column.values):
            if separator not in value or "\n" not in value:
                continue
            known = known or [set(other.values) - {""} for other in columns]
            top, *lines = (line.split(separator) for line in value.split("\n"))
            aligned = len(top) == len(columns) - place and len(lines[-1]) == place + 1
            if aligned or any(
                cell.strip() in values
                for line in lines
                for cell, values in list(zip(line, known, strict=False))[1:]
            ):
                row = first + int(np.argmax(column.codes == code))
                raise FormatError(
                    f"Row {row} has a stray quotation mark, which puts the next row in a cell."
                )


def _rules(first: TextColumn, filled: Codes) -> NDArray[np.bool_]:
    """Whether each row only frames the table."""
    alone = filled == 1
    codes = [c for c in np.unique(first.codes[alone]).tolist() if _RULE.fullmatch(first.values[c])]
    rules: NDArray[np.bool_] = alone & np.isin(first.codes, codes)
    return rules


def _undivided(body: str, columns: Sequence[TextColumn], separator: str) -> NDArray[np.bool_]:
    """Whether each row's line is without a separator."""
    breaks = sum(np.array([v.count("\n") for v in c.values])[c.codes] for c in columns)
    starts = np.arange(len(columns[0].codes)) + np.cumsum(breaks) - breaks
    lines = body.split("\n")
    return np.array([separator not in lines[start] for start in starts.tolist()], bool)


def _end_of_cases(columns: Sequence[TextColumn], filled: Codes) -> int:
    """Where a footer starts: at a row of totals, or at notes that a blank row sets apart."""
    labels = next(column for column in columns if column.filled.any())
    rows = np.flatnonzero(filled)
    end = len(filled)
    for row, previous in zip(rows[:0:-1].tolist(), rows[-2::-1].tolist(), strict=True):
        label = labels[row]
        is_total = folded(label) in _TOTALS
        if labels.frequencies[labels.codes[row]] > 1 or not (is_total or filled[row] == 1):
            break
        # Where blank rows are strewn among the cases, one more sets nothing apart.
        apart = row > previous + 1 and filled[rows[0] : previous].all()
        if is_total or (label and " " in label and (apart or ":" in label)):
            end = previous + 1
    return end


def _decimal_mark(columns: Sequence[TextColumn], separator: str) -> str:
    """The mark in those numbers that can be read in only one way, or "" if it is in doubt."""
    marks: dict[int, set[str]] = {0: set(), 1: set(), 2: set()}
    for column in columns:
        for value in column.values[:: 1 + len(column.values) // _VALUES_SAMPLED]:
            for part in value.lstrip("~<>=").split(":"):
                if (found := _DECIMAL.findall(part)) and part.count(found[-1]) == 1:
                    marks[len(number_readings(part))].add(found[-1])
    plain, doubtful = marks[1], marks[2]
    if plain:
        return plain.pop() if len(plain) == 1 else ""
    return "" if separator == ";" or (separator != "," and "," in doubtful) else "."
