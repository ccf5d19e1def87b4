"""The sizes of type that a step may be set in, and breaking text into lines."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF

from bnexplorer.gui.canvas.painter import Painter, text_width

SUBSCRIPTS = re.compile("([₀-₉]+)")
_WORDS = re.compile(r"\S+(?: = \S+)?\s*")
_ITEMS = re.compile(r".+?(?:\), |$)", re.DOTALL)


class TypeRange(NamedTuple):
    """In pixels. Each part of a step takes the largest size at which it fits."""

    least: int
    most: int

    def descending(self, extra: int = 0) -> list[int]:
        return [*range(self.most + extra, self.least, -2), self.least]


DESK = TypeRange(11, 15)
PROJECTOR = TypeRange(14, 18)


def line_height(size: int) -> int:
    return round(1.3 * size)


def plain_digits(subscripts: str) -> str:
    """A font's own subscripts are too small for a projector, so digits are lowered instead."""
    return unicodedata.normalize("NFKC", subscripts)


def line_width(text: str, size: int, bold: bool = False) -> float:
    if text.isascii():
        return text_width(text, size, bold)
    return sum(text_width(run, run_size, bold) for run, run_size, _ in _runs(text, size))


def write_line(
    painter: Painter, rect: QRectF, text: str, colour: str, size: int, bold: bool = False
) -> None:
    """From the left of the rectangle."""
    for run, run_size, drop in _runs(text, size):
        place = rect.translated(0, drop)
        width = painter.number(place, run, colour, run_size, bold=bold, align=0)
        rect = rect.translated(width, 0)


def _runs(text: str, size: int) -> Iterator[tuple[str, int, float]]:
    """Each stretch of the text, with its size and how far it is lowered."""
    small = min(size, max(size - 4, PROJECTOR.least))
    for number, run in enumerate(SUBSCRIPTS.split(text)):
        yield (plain_digits(run), small, 0.25 * size) if number % 2 else (run, size, 0)


def broken(text: str, width: float, size: int, bold: bool = False) -> list[str]:
    """Lines that fit the width. They end between factors if they can, or else between words."""

    def fits(piece: str) -> bool:
        return line_width(piece.rstrip(), size, bold) <= width + 0.5

    if fits(text):
        return [text]
    lines = [""]
    for item in _ITEMS.findall(text):
        for piece in [item] if fits(item) else _WORDS.findall(item):
            if lines[-1] and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def longest_word(text: str, size: int) -> float:
    return max((line_width(word.rstrip(), size) for word in _WORDS.findall(text)), default=0)
