"""Measuring and wrapping names without a font, so that a layout is the same on every machine."""

import math
import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import combining, east_asian_width

LEADING = 1.14
"""The height of a line, as a multiple of the size of its text."""
_MOST_LINES = 8
_CONDENSED = 0.84

# The widths of the printable ASCII characters in Arial and Helvetica, in hundredths of an em.
_REGULAR = """
28 28 36 56 56 89 67 19 33 33 39 58 28 33 28 28 56 56 56 56 56 56 56 56 56 56 28 28 58 58 58 56
102 67 67 72 72 67 61 78 72 28 50 67 56 83 72 78 67 78 72 67 61 72 67 94 67 67 61 28 28 28 47 56
33 56 56 50 56 56 28 56 56 22 22 50 22 83 56 56 56 56 33 50 28 56 50 72 50 50 50 33 26 33 58"""
_BOLD = """
28 33 47 56 56 89 72 24 33 33 39 58 28 33 28 28 56 56 56 56 56 56 56 56 56 56 33 33 58 58 58 61
98 72 72 72 72 67 61 78 72 28 56 72 61 83 72 78 67 78 72 67 61 72 67 94 67 67 61 33 28 33 58 56
33 56 61 56 61 56 33 61 61 28 28 56 28 89 61 61 61 61 39 56 33 61 56 78 56 56 50 39 28 39 58"""
_WIDTHS = [bytes([28] * 32 + [*map(int, w.split())]).ljust(256, b"\x1c") for w in (_REGULAR, _BOLD)]

_BREAKS = re.compile(
    r"(?<=[\s_/-])(?=[^\s_/-])"  # after a space or a joining mark
    r"|(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"  # within CamelCase
    r"|(?<=[A-Za-z]{4})(?=[0-9]+\b)"  # before a number that ends a word
    r"|(?<=[\u3040-\u9fff])(?=[\u3040-\u9fff])"  # between ideographs
)
_LONGEST_UNBROKEN = 10


class Wrapping(NamedTuple):
    lines: tuple[str, ...]
    width: float
    """Of the widest line, in ems."""


def printable(text: str) -> str:
    """The text without control characters, which XML cannot hold."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u00a0\u202f" else " " for c in text)


def ems(text: str, bold: bool = False) -> float:
    """The width of the text, as a multiple of its size."""
    if text.isascii():
        return sum(text.encode().translate(_WIDTHS[bold])) / 100
    return sum(ems(letter, bold) if letter.isascii() else _other_ems(letter) for letter in text)


@lru_cache(maxsize=1 << 14)
def wrappings(text: str, bold: bool = False, hyphenate: bool = False) -> tuple[Wrapping, ...]:
    """The narrowest way to set the text on one line, on two, and so on while that is narrower."""
    words = _BREAKS.split(text)
    pieces = [piece for word in words for piece in _split(word)] if hyphenate else words
    found = {1: Wrapping((text,), ems(text, bold))}
    width = found[1].width
    while len(pieces) > 1:
        lines = _filled(pieces, 0.97 * width, bold)
        widest = max(ems(line, bold) for line in lines)
        if widest >= width or len(lines) > _MOST_LINES:
            break
        found[len(lines)], width = Wrapping(lines, widest), widest
    return tuple(found.values())


def wrapped(text: str, width: float, bold: bool = False) -> Wrapping:
    """The fewest lines that fit a width in ems, or else the narrowest that break no word."""
    if (whole := ems(text, bold)) <= width:
        return Wrapping((text,), whole)
    options = wrappings(text, bold)
    return next((option for option in options if option.width <= width), options[-1])


@lru_cache(maxsize=1 << 14)
def fitted(
    text: str, width: float, height: float, most: int, least: float, bold: bool = False
) -> tuple[int, tuple[str, ...]]:
    """The largest size up to `most` at which the text fits a box, and its lines.

    Only to reach the size `least` is it condensed, and failing that are its words broken.
    """

    def best(most: float, width: float, hyphenate: bool) -> tuple[int, tuple[str, ...]]:
        options = (
            (int(min(most, width / (ems or 1) + 0.05, height / (LEADING * len(lines)))), lines)
            for lines, ems in wrappings(text, bold, hyphenate)
        )
        return max(options, key=lambda option: option[0])

    found = best(most, width, False)
    for hyphenate in False, True:
        if found[0] < min(least, most):
            tighter = best(min(math.ceil(least), most), width / _CONDENSED, hyphenate)
            found = tighter if tighter[0] > found[0] else found
    return found


def _filled(pieces: list[str], width: float, bold: bool) -> tuple[str, ...]:
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if ems(_shown(lines[-1] + piece), bold) <= width:
            lines[-1] += piece
        else:
            lines.append(piece)
    return tuple(map(_shown, lines))


def _split(word: str) -> list[str]:
    """A long word in even parts, each but the last ending in a soft hyphen."""
    count = -(-len(word.rstrip()) // _LONGEST_UNBROKEN) or 1
    cuts = [part * len(word) // count for part in range(count + 1)]
    return [word[cuts[i] : cuts[i + 1]] + "\xad" * (i + 1 < count) for i in range(count)]


def _shown(line: str) -> str:
    return line.rstrip().replace("\xad", "") + "-" * line.endswith("\xad")


def _other_ems(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 1
    return 0 if combining(letter) else 0.76 if letter.isupper() else 0.61
