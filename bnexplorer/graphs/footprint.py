"""The sizes of nodes and cliques, agreed between layout and drawing without asking a font."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from bnexplorer.model import Node

Size = tuple[float, float]

HEADER = 24
ROW = 17
CHIP = 21
PADDING = 4
MOST_ROWS = 8
MOST_CHIPS = 24
WIDEST_SEPARATOR = 270
SEPARATOR_ROOM = 40
"""The height kept above a clique for the separator that it hangs from."""


class Grid(NamedTuple):
    """How a clique sets out its variables."""

    columns: int
    size: Size


def node_size(node: Node) -> Size:
    title = 7.4 * _ems(node.name) + 38
    row = 6.3 * max(map(_ems, node.states)) + 90
    rows = min(len(node.states), MOST_ROWS)
    return round(min(max(title, row, 124), 256)), HEADER + rows * ROW + 2 * PADDING


def clique_grid(names: Sequence[str]) -> Grid:
    count = min(len(names), MOST_CHIPS)
    columns = 1 if count <= 5 else 2 if count <= 14 else 3
    column = min(7.2 * max(map(_ems, names), default=0) + 24, 200)
    width = max(round(columns * column) + 2 * PADDING, 112)
    return Grid(columns, (width, HEADER + math.ceil(count / columns) * CHIP + PADDING))


def separator_width(names: Sequence[str]) -> float:
    """Room for the names in one line, or 0 if they are too many and are only counted."""
    width = 6 * _ems(", ".join(names)) + 18
    return width if width <= WIDEST_SEPARATOR else 0


def _ems(text: str) -> float:
    """The width of the text in average lower-case letters."""
    if text.isascii():
        return len(text) + 0.3 * sum(map(str.isupper, text))
    return sum(1.9 if east_asian_width(letter) in "WF" else 1.1 for letter in text)
