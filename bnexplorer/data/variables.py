"""The variable that a column makes when no network says what its states are."""

import math
import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from bnexplorer.data.dataset import MISSING_MARKS, Dataset, TextColumn
from bnexplorer.formats.sheets import defused
from bnexplorer.model import BNExplorerError, Domain, Intervals, Labels, Node, Numbers, Table
from bnexplorer.model.names import folded

DEFAULT_INTERVALS = 5
MOST_NUMBERS = 12
"""A numeric column with more distinct values than this is cut into intervals."""
MOST_STATES = 200
NAME_TITLES = frozenset({"case", "name", "id", "idnum", "case name", "case id"})
_SCALES = [
    words.split(", ")
    for words in (
        "none, zero, very low, low, medium, middle, moderate, average, normal, high, very high",
        "none, absent, normal, mild, moderate, severe, very severe",
        "very poor, very bad, poor, bad, fair, average, good, very good, excellent",
        "never, rarely, seldom, sometimes, often, usually, always",
        "strongly disagree, disagree, neutral, agree, strongly agree",
        "tiny, small, medium, large, big, huge",
    )
]
"""States that all lie on one of these take its order, which the alphabet would scramble."""
_NO_LABEL = re.compile(r"~[\d.{]|!=|≠|do\(.*\)$|#[A-Z/0]+[!?]$")
"""Another kind of finding, or a spreadsheet's error."""
_IDENTIFIER_TITLE = re.compile(r"(^|.*[ _.-])(?i:id|idnum|no\.?|nr|number|key)|.*[a-z]I[Dd]")


def equal_width_cuts(data: Dataset, column: str, intervals: int) -> tuple[float, ...]:
    """The inner edges that cut a numeric column's range into intervals of the same width.

    Args:
        intervals: How many to make.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("ages.csv").write_text("Age\\n10\\n20\\n30\\n90")
        >>> equal_width_cuts(bnexplorer.load_data("ages.csv"), "Age", 2)
        (50.0,)
    """
    return cuts_of_equal_width(numbers_in(data, column)[0], intervals)


def equal_count_cuts(data: Dataset, column: str, intervals: int) -> tuple[float, ...]:
    """The inner edges that give each interval about as many rows. Ties may leave fewer intervals.

    Args:
        intervals: How many to make.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("ages.csv").write_text("Age\\n10\\n20\\n30\\n90")
        >>> equal_count_cuts(bnexplorer.load_data("ages.csv"), "Age", 2)
        (30.0,)
    """
    return cuts_of_equal_count(*numbers_in(data, column), intervals)


def numbers_in(data: Dataset, title: str) -> tuple[Table, Table]:
    """A column's distinct numbers in rising order, and how many rows hold each."""
    column = data.column(title)
    if match := data.match_for(column.name):
        column = column.with_values(match.values)
    numbers, frequencies = _distinct(column, column.numbers(data.decimal_mark))
    if len(numbers) < 2:
        raise BNExplorerError(f"The column {title!r} does not hold two numbers to cut between.")
    return numbers, frequencies


def is_identifier_title(title: str) -> bool:
    return folded(title) in NAME_TITLES or bool(_IDENTIFIER_TITLE.fullmatch(title))


def why_no_variable(column: TextColumn, decimal_mark: str) -> str:
    """Why the column should not be learned from unless the user says so, or "" if it should."""
    values = [value for value in column.values[: MOST_STATES + 20] if not _is_missing(value)]
    if not values:
        return "it is empty"
    if not column.name:
        return "it has no title"
    rows, many = int(np.count_nonzero(column.filled)), len(values) > MOST_STATES
    distinct = len(column.values) - ("" in column.values)
    if is_identifier_title(column.name) and (
        distinct == rows or many or distinct > max(20, rows / 10)
    ):
        return "it identifies the cases"
    if not (many or distinct == rows >= 8):
        return ""
    numbers = column.numbers(decimal_mark)
    if _is_numeric(column, numbers):
        serial = distinct == rows and (np.diff(_distinct(column, numbers)[0]) == 1).all()
        return "it numbers the cases" if serial else ""
    if distinct == rows:
        return "it identifies the cases"
    return f"it has {distinct:,} different texts, and a variable may have {MOST_STATES}"


def variable_of(
    column: TextColumn, name: str, decimal_mark: str, cuts: Sequence[float] = ()
) -> Node:
    """A node without parents, whose states are the column's texts, its numbers or intervals."""
    numbers = column.numbers(decimal_mark)
    domain: Domain
    if cuts or _is_numeric(column, numbers):
        distinct, frequencies = _distinct(column, numbers)
        if not cuts and len(distinct) > MOST_NUMBERS:
            cuts = cuts_of_equal_count(distinct, frequencies, DEFAULT_INTERVALS)
        edges = (-math.inf, *cuts, math.inf)
        domain = Intervals(edges) if cuts else Numbers(tuple(distinct.tolist()))
        states = domain.state_names()
    else:
        domain, states = Labels(), _labels(column)
    return Node(name, states, (), np.full(len(states), 1 / len(states)), domain=domain)


def _is_missing(text: str) -> bool:
    return len(text) < 5 and text.casefold() in MISSING_MARKS


def _is_numeric(column: TextColumn, numbers: Table) -> bool:
    """A few texts among many numbers are faulty cells or ranges, and make no states."""
    texts = sum(not _is_missing(text) for text in compress(column.values, np.isnan(numbers)))
    found = int(np.isfinite(numbers).sum())
    return found > 0 and (not texts or found > max(MOST_NUMBERS, 4 * texts))


def _labels(column: TextColumn) -> tuple[str, ...]:
    """One state for the texts that differ only in spelling, named by the most frequent."""
    spellings: dict[str, str] = {}
    for at in np.argsort(-column.frequencies, kind="stable").tolist():
        value = column.values[at]
        if not _is_missing(value) and not _NO_LABEL.match(value):
            bare = value.removeprefix("'")
            spellings.setdefault(folded(value), bare if defused(bare) == value else value)
    if not 0 < len(spellings) <= MOST_STATES:
        raise BNExplorerError(
            f"The column {column.name!r} has {len(spellings):,} different texts, "
            f"but a new variable needs from 1 to {MOST_STATES}."
        )

    def naturally(key: str) -> list[str]:
        return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", key)]

    scale = next((scale for scale in _SCALES if spellings.keys() <= set(scale)), None)
    return tuple(
        spellings[key] for key in sorted(spellings, key=scale.index if scale else naturally)
    )


def _distinct(column: TextColumn, numbers: Table) -> tuple[Table, Table]:
    known = np.isfinite(numbers)
    distinct, places = np.unique(numbers[known], return_inverse=True)
    return distinct, np.bincount(places, column.frequencies[known]).astype(np.float64)


def cuts_of_equal_width(numbers: Table, intervals: int) -> tuple[float, ...]:
    edges = np.linspace(numbers[0], numbers[-1], _checked(intervals) + 1)
    slack = (edges[1] - edges[0]) / 1000
    return tuple(dict.fromkeys(_roundest(edge - slack, edge + slack) for edge in edges[1:-1]))


def cuts_of_equal_count(numbers: Table, frequencies: Table, intervals: int) -> tuple[float, ...]:
    below = frequencies.cumsum()[:-1]
    wanted = frequencies.sum() * np.arange(1, _checked(intervals)) / intervals
    gaps = sorted({int(np.abs(below - share).argmin()) for share in wanted})
    # An edge may move past a few rows, to be a number that reads well.
    slack = len(numbers) // (50 * intervals)
    ends = [(max(0, gap - slack), min(len(numbers) - 1, gap + 1 + slack)) for gap in gaps]
    return tuple(sorted({_roundest(numbers[low], numbers[high]) for low, high in ends}))


def _checked(intervals: int) -> int:
    if not 2 <= intervals <= MOST_STATES:
        raise BNExplorerError(f"A column can be cut into 2 to {MOST_STATES} intervals.")
    return intervals


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`."""
    if low < 0 <= high:
        return 0.0
    for digits in range(16):
        for number in (float(f"{(low + high) / 2:.{digits}e}"), float(f"{high:.{digits}e}")):
            if low < number <= high:
                return number
    return float(high)
