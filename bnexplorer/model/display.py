"""Numbers as text, the same way in the window, the terminal and every report."""

import math
from decimal import Decimal


def format_percent(probability: float) -> str:
    """A percentage without its sign. Only true certainty reads as 0 or 100."""
    if probability <= 0:
        return "0"
    if probability >= 1:
        return "100"
    if probability < 0.0005:
        return "<0.1"
    if probability >= 0.9995:
        return ">99.9"
    return f"{100 * probability:.1f}"


def format_points(change: float, signed: bool = True) -> str:
    """A difference of probabilities, in percentage points."""
    size = abs(round(float(change), 12))  # What is left of no change at all is rounding error.
    if 0 < size < 0.00001:
        return "<0.001"
    text = f"{100 * size:.1g}" if size < 0.00095 else format_percent(size)
    return ("+" if change > 0 else "\N{MINUS SIGN}") + text if signed and size else text


def format_probability(probability: float, digits: int = 4) -> str:
    """A probability to `digits` significant figures. Only true certainty reads as 0 or 1."""
    text = f"{probability:.{digits}g}"
    return f">0.{'9' * digits}" if text == "1" and probability < 1 else text


def format_log10(log10: float, digits: int = 3) -> str:
    """The probability with this logarithm, even below the smallest float."""
    if log10 == -math.inf:
        return "0"
    if -4 < log10 < 4:
        return format_probability(10**log10, digits)
    return f"{Decimal(10) ** Decimal(log10):.{digits - 1}e}"


def format_count(count: float) -> str:
    """A count of cells or operations, which can be far beyond any float."""
    if count < 100_000:
        return f"{count:,.0f}"
    return _scaled(count, ("", "k", "M", "G", "T"), "")


def format_bytes(size: float) -> str:
    return _scaled(size, ("B", "kB", "MB", "GB", "TB", "PB"), " B")


def format_seconds(seconds: float) -> str:
    if seconds >= 999.5:
        return f"{format_count(seconds)} s"
    return _scaled(seconds * 1e6, ("µs", "ms", "s"), " µs")


def plural(count: int, noun: str, nouns: str = "") -> str:
    """The count with its noun: "1 finding", "1,041 variables"."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def _scaled(amount: float, units: tuple[str, ...], base_unit: str) -> str:
    for power, unit in enumerate(units):
        if amount < 999.5 * 1000**power:
            return f"{amount / 1000**power:.3g} {unit}"
    return f"{Decimal(amount):.1e}{base_unit}"
