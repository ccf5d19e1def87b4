"""Tables and results on standard output, and notes on standard error."""

import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

from bnexplorer.formats.api import is_whole
from bnexplorer.formats.sheets import Sheet, save_sheets
from bnexplorer.reports.outline import Table


def say(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def say_losses(losses: Iterable[str]) -> None:
    say(f"{'Changed' if is_whole([loss]) else 'Not kept'}: {loss}" for loss in losses)


def print_sheet(sheet: Sheet) -> None:
    rows = [sheet.headers, *sheet.texts()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["<" if column < sheet.text_columns else ">" for column in range(len(widths))]
    for row in rows:
        cells = zip(row, sides, widths, strict=True)
        print("  ".join(f"{text:{side}{width}}" for text, side, width in cells).rstrip())


def print_blocks(blocks: Iterable[str | Table]) -> None:
    """Part of a report, as plain text. Nothing is printed unless all of it can be."""
    for place, block in enumerate(list(blocks)):
        print("\n" * bool(place) + (block if isinstance(block, str) else block.caption))
        if isinstance(block, Table):
            print_sheet(block.sheet)


def save_blocks(blocks: Iterable[str | Table], path: Path) -> None:
    """The same in a file, with each table under its caption."""
    parts: list[Sheet | str] = []
    for block in blocks:
        parts += [block] if isinstance(block, str) else [block.caption, block.sheet]
    save_sheets(parts, path)


def print_json(result: object) -> None:
    """A result's fields, at full precision. What is not a number becomes null."""
    print(msgspec.json.encode(result, enc_hook=lambda array: array.tolist()).decode())
