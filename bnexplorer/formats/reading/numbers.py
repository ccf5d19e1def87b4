"""Numbers from text, a whole table at a time."""

import math
import re

import msgspec
import numpy as np

from bnexplorer.model import FormatError, Position, Table

UNSIGNED = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"

_SIGNED = re.compile(rf"[-+]?{UNSIGNED}")
_decode_floats = msgspec.json.Decoder(list[float]).decode


def parse_numbers(text: str) -> Table:
    """The numbers in a list separated by commas or white space."""
    listed = text if "," in text else ",".join(text.split())
    try:
        # Most tables are then JSON arrays, which decode several times faster.
        values = _decode_floats(f"[{listed}]")
    except msgspec.DecodeError:
        return parse_words(text.replace(",", " ").split())
    return np.fromiter(values, np.float64, len(values))


def parse_words(words: list[str]) -> Table:
    try:
        return np.array(words, dtype=np.float64)
    except ValueError:
        return np.array([parse_number(word) for word in words])


def parse_count(word: str) -> int:
    """A count or an index."""
    if not (word.isdecimal() and len(word) < 19):
        raise FormatError(f"Expected a whole number, but found {excerpt(word)}.")
    return int(word)


def parse_position(text: str) -> Position | None:
    return parse_box(text)[0]


def parse_box(text: str) -> tuple[Position | None, tuple[float, float] | None]:
    """The centre and size of "left top right bottom", or "x y". A fault only costs the layout."""
    numbers = list(map(float, _SIGNED.findall(text)))
    if len(numbers) not in (2, 4) or not math.isfinite(sum(map(abs, numbers))):
        return None, None
    if len(numbers) == 2:
        return (numbers[0], numbers[1]), None
    left, top, right, bottom = numbers
    return ((left + right) / 2, (top + bottom) / 2), (abs(right - left), abs(bottom - top))


def excerpt(text: str) -> str:
    """A piece of the file, short enough for a message."""
    text = " ".join(text.strip()[:200].split())
    return repr(text if len(text) <= 40 else text[:39] + "…") if text else "nothing"


def parse_number(word: str) -> float:
    try:
        return math.nan if word == "NA" else float(word)  # R writes NA for a row with no data.
    except ValueError:
        raise FormatError(f"Expected a number, but found {excerpt(word)}.") from None
