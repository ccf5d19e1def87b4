"""The distributions of the language, with GeNIe's parameters.

Each gives both of its tails, since one minus the other would round a small tail to 0. They are
built on `scipy.special`, as `scipy.stats` takes longer to import than a model takes to tabulate.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bnexplorer.model.equations.functions import Array, special
from bnexplorer.model.equations.tails import (
    ROUNDING,
    Tails,
    point_tails,
    uniform_tails,
    unless_certain,
)


class Distribution(NamedTuple):
    parameters: str
    requirement: str
    valid: Callable[..., Array]
    """Whether the parameters meet the requirement."""
    tails: Callable[..., Tails]
    """Takes a threshold, then the parameters."""
    quantile: Callable[..., Array]
    """Takes a level between 0 and 1, then the parameters."""
    discrete: bool = False


def _normal_tails(t: Array, mean: Array, sd: Array) -> Tails:
    z = (t - mean) / sd
    small = special.ndtr(-np.abs(z))
    large = 1 - small
    tails = Tails(np.where(z < 0, small, large), 0.0, np.where(z < 0, large, small))
    return unless_certain(tails, sd == 0, t, mean)


def _normal_between(low: Array, high: Array) -> Array:
    """Of the standard normal, from whichever tail keeps the digits."""
    ndtr = special.ndtr
    return np.where(low > 0, ndtr(-low) - ndtr(-high), ndtr(high) - ndtr(low))


def _truncated_tails(t: Array, mean: Array, sd: Array, low: Array, high: Array = np.inf) -> Tails:
    a, z, b = ((x - mean) / sd for x in (low, np.clip(t, low, high), high))
    total = _normal_between(a, b)
    return Tails(_normal_between(a, z) / total, 0.0, _normal_between(z, b) / total)


def _truncated_quantile(
    u: Array, mean: Array, sd: Array, low: Array, high: Array = np.inf
) -> Array:
    a, b = (low - mean) / sd, (high - mean) / sd
    side = np.where(a > 0, -1, 1)
    level = (1 - u) * special.ndtr(side * a) + u * special.ndtr(side * b)
    return np.clip(mean + sd * side * special.ndtri(level), low, high)


def _hazard_tails(hazard: Array) -> Tails:
    return Tails(-np.expm1(-hazard), 0.0, np.exp(-hazard))


def _gamma_tails(t: Array, shape: Array, scale: Array) -> Tails:
    x = np.maximum(t, 0) / scale
    return Tails(special.gammainc(shape, x), 0.0, special.gammaincc(shape, x))


def _beta_tails(t: Array, a: Array, b: Array) -> Tails:
    x = np.clip(t, 0, 1)
    return Tails(special.betainc(a, b, x), 0.0, special.betainc(b, a, 1 - x))


def _counting(
    parameters: str,
    requirement: str,
    valid: Callable[..., Array],
    split: Callable[..., tuple[Array, Array]],
    mean: Callable[..., Array],
) -> Distribution:
    """A distribution over 0, 1, 2…, where `split` gives P(X ≤ k) and P(X > k) for such a k."""

    def split_anywhere(k: Array, *given: Array) -> tuple[Array, Array]:
        at_most, more = split(np.maximum(k, 0), *given)
        return np.where(k < 0, 0, at_most), np.where(k < 0, 1, more)

    def tails(t: Array, *given: Array) -> Tails:
        t = np.clip(t, -1, 1e15)
        t = np.where(np.abs(t - np.rint(t)) <= ROUNDING * np.abs(t), np.rint(t), t)
        below, from_t = split_anywhere(np.ceil(t) - 1, *given)
        up_to_t, above = split_anywhere(np.floor(t), *given)
        return Tails(below, np.where(below < above, up_to_t - below, from_t - above), above)

    def quantile(u: Array, *given: Array) -> Array:
        centre = np.clip(np.nan_to_num(mean(*given)), 0, 1e15)
        reach = 8 * np.sqrt(centre) + 16
        low, high = np.maximum(np.floor(centre - reach), -1), np.ceil(centre + reach)
        while np.any(high - low > 1):  # Bisection.
            middle = np.ceil((low + high) / 2)
            reached = split(middle, *given)[0] >= u
            low, high = np.where(reached, low, middle), np.where(reached, middle, high)
        return high

    return Distribution(parameters, requirement, valid, tails, quantile, discrete=True)


def _binomial_split(k: Array, n: Array, p: Array) -> tuple[Array, Array]:
    left = np.rint(n) - k
    at_most, more = special.betainc(left, k + 1, 1 - p), special.betainc(k + 1, left, p)
    return np.where(left <= 0, 1, at_most), np.where(left <= 0, 0, more)


def _halves(given: Sequence[Array]) -> tuple[Sequence[Array], Sequence[Array]]:
    """A list of places followed by a list of weights, which may be one shorter."""
    middle = (len(given) + 1) // 2
    return given[:middle], given[middle:]


def _weights_valid(weights: Sequence[Array]) -> Array:
    return (reduce(np.minimum, weights) >= 0) & (sum(weights) > 0)


def _discrete_tails(t: Array, *given: Array) -> Tails:
    values, weights = _halves(given)
    points, total = [point_tails(t, value) for value in values], sum(weights)
    parts = zip(*points, strict=True)
    return Tails(*(sum(map(np.multiply, part, weights)) / total for part in parts))


def _discrete_quantile(u: Array, *given: Array) -> Array:
    values, weights = _halves(given)
    left, drawn = u * sum(weights), values[0]
    for value, weight in zip(values, weights, strict=True):
        drawn, left = np.where((left > 0) & (weight > 0), value, drawn), left - weight
    return drawn


_Segment = tuple[Array, Array, Array, Array]
"""Where a straight piece of a density starts and ends, and its height at each."""


def _piecewise(
    parameters: str, requirement: str, segments: Callable[..., list[_Segment]]
) -> Distribution:
    """A density made of straight pieces, which is scaled to an area of 1."""

    def area(pieces: list[_Segment]) -> Array:
        return sum((end - start) * (first + last) / 2 for start, end, first, last in pieces)

    def valid(*given: Array) -> Array:
        pieces = segments(*given)
        least = reduce(np.minimum, (x for a, b, p, q in pieces for x in (b - a, p, q)))
        return (least >= 0) & (area(pieces) > 0)

    def tails(t: Array, *given: Array) -> Tails:
        pieces, before, after = segments(*given), [], []
        for start, end, first, last in pieces:
            cut = np.clip(t, start, end)
            height = np.nan_to_num((first * (end - cut) + last * (cut - start)) / (end - start))
            before.append((start, cut, first, height))
            after.append((cut, end, height, last))
        return Tails(area(before) / area(pieces), 0.0, area(after) / area(pieces))

    def quantile(u: Array, *given: Array) -> Array:
        pieces = segments(*given)
        left, drawn = u * area(pieces), pieces[0][0]
        for start, end, first, last in pieces:
            height = np.sqrt(np.maximum(first**2 + 2 * left * (last - first) / (end - start), 0))
            inside = np.fmin(start + 2 * left / (first + height), end)
            drawn = np.where(left > 0, inside, drawn)
            left = left - area([(start, end, first, last)])
        return drawn

    return Distribution(parameters, requirement, valid, tails, quantile)


def _steps(*given: Array) -> list[_Segment]:
    places, heights = _halves(given)
    return [
        (a, b, height, height) for (a, b), height in zip(pairwise(places), heights, strict=True)
    ]


def _polyline(*given: Array) -> list[_Segment]:
    return [(a, b, p, q) for (a, p), (b, q) in pairwise(zip(*_halves(given), strict=True))]


DISTRIBUTIONS = {
    "Normal": Distribution(
        "mean, sd",
        "a standard deviation of 0 or more",
        lambda mean, sd: sd >= 0,
        _normal_tails,
        lambda u, mean, sd: mean + sd * special.ndtri(u),
    ),
    "TruncNormal": Distribution(
        "mean, sd, lower, [upper]",
        "a standard deviation above 0, and a lower bound below the upper",
        lambda mean, sd, low, high=np.inf: (sd > 0) & (low < high),
        _truncated_tails,
        _truncated_quantile,
    ),
    "Lognormal": Distribution(
        "mean of log, sd of log",
        "a standard deviation of 0 or more",
        lambda mean, sd: sd >= 0,
        lambda t, mean, sd: _normal_tails(np.log(np.maximum(t, 0)), mean, sd),
        lambda u, mean, sd: np.exp(mean + sd * special.ndtri(u)),
    ),
    "Uniform": Distribution(
        "lower, upper",
        "a lower bound that is not above the upper",
        lambda low, high: low <= high,
        uniform_tails,
        lambda u, low, high: low + u * (high - low),
    ),
    "Triangular": _piecewise(
        "lower, mode, upper",
        "a mode between two different bounds",
        lambda low, mode, high: _polyline(low, mode, high, 0.0, 1.0, 0.0),
    ),
    "Beta": Distribution(
        "a, b",
        "two shapes above 0",
        lambda a, b: (a > 0) & (b > 0),
        _beta_tails,
        lambda u, a, b: special.betaincinv(a, b, u),
    ),
    "Gamma": Distribution(
        "shape, scale",
        "a shape and a scale above 0",
        lambda shape, scale: (shape > 0) & (scale > 0),
        _gamma_tails,
        lambda u, shape, scale: scale * special.gammaincinv(shape, u),
    ),
    "Exponential": Distribution(
        "rate",
        "a rate above 0",
        lambda rate: rate > 0,
        lambda t, rate: _hazard_tails(rate * np.maximum(t, 0)),
        lambda u, rate: -np.log1p(-u) / rate,
    ),
    "Weibull": Distribution(
        "scale, shape",
        "a scale and a shape above 0",
        lambda scale, shape: (scale > 0) & (shape > 0),
        lambda t, scale, shape: _hazard_tails((np.maximum(t, 0) / scale) ** shape),
        lambda u, scale, shape: scale * (-np.log1p(-u)) ** (1 / shape),
    ),
    "Bernoulli": Distribution(
        "p",
        "a probability from 0 to 1",
        lambda p: (p >= 0) & (p <= 1),
        lambda t, p: _discrete_tails(t, 0.0, 1.0, 1 - p, p),
        lambda u, p: (u < p) * 1.0,
        discrete=True,
    ),
    "Binomial": _counting(
        "n, p",
        "0 or more trials and a probability from 0 to 1",
        lambda n, p: (n >= 0) & (p >= 0) & (p <= 1),
        _binomial_split,
        np.multiply,
    ),
    "Poisson": _counting(
        "mean",
        "a mean of 0 or more",
        lambda mean: mean >= 0,
        lambda k, mean: (special.pdtr(k, mean), special.pdtrc(k, mean)),
        np.positive,
    ),
    "Discrete": Distribution(
        "x1, …, p1, …",
        "a weight of 0 or more for each value",
        lambda *given: _weights_valid(_halves(given)[1]),
        _discrete_tails,
        _discrete_quantile,
        discrete=True,
    ),
    "Steps": _piecewise(
        "x0, x1, …, height1, …", "rising edges, and a height of 0 or more for each step", _steps
    ),
    "CustomPDF": _piecewise(
        "x1, x2, …, y1, y2, …", "rising places, and a height of 0 or more at each", _polyline
    ),
}
