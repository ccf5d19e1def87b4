"""The tails of an expression, by distribution functions wherever they apply.

In `2 * X + Normal(0, 1)`, only X needs sampling: at each of its points, the chance that the sum
passes t is the normal's tail at t - 2X. That is conditional Monte Carlo. It keeps a tail that no
sample would reach, and it is exact when nothing is left to sample.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import reduce
from typing import cast

import numpy as np

from bnexplorer.model.equations.distributions import DISTRIBUTIONS
from bnexplorer.model.equations.evaluation import Points, Source, draws, evaluate
from bnexplorer.model.equations.functions import Array
from bnexplorer.model.equations.syntax import COMPARISONS, Call, Expression, Name, Number, walk
from bnexplorer.model.equations.tails import Tails, either, point_tails, uniform_tails

TailFunction = Callable[[Points, Array], Tails]
"""The tails at each sample point and each threshold."""

_SIDES = {"<": (0,), "<=": (0, 1), "=": (1,), "<>": (0, 2), ">=": (1, 2), ">": (2,)}
"""Which of below, at and above make a comparison true."""
_INVERSES: dict[str, Callable[[Array], Array]] = {"Exp": np.log, "Pow10": np.log10}
_INVERTIBLE = {"+", "-", "*", "Min", "Max", "If", "And", "Or", *_INVERSES, *COMPARISONS}


def end_keys(key: str) -> tuple[str, str]:
    """Where the points hold the two ends of a parent's interval."""
    return f"{key} from", f"{key} to"


class Integrator:
    """Decides what to integrate and what to sample.

    Args:
        tree: A bound expression.
        spread: The keys of the parents that are spread over intervals.
        pilot: A few points, by which to judge which term varies most.
    """

    def __init__(self, tree: Expression, spread: Collection[str], pilot: Points) -> None:
        uses = Counter(part.identifier for part in walk(tree) if isinstance(part, Name))
        # Two uses of one parent are not independent, so it must be sampled.
        self._used_once = {key for key in spread if uses[key] == 1}
        self._spread, self._pilot = spread, pilot
        self.sampled: dict[Source, None] = {}
        """The sources that need sample points, in a fixed order."""
        self.leaves = 0
        """How many distribution functions `tails` computes."""
        self.applies = self._integrable(tree)
        self.tails = self._tails(tree)

    def _integrable(self, tree: Expression) -> bool:
        if not isinstance(tree, Call):
            return isinstance(tree, Name) and tree.identifier in self._used_once
        if tree.function in ("/", "Choose"):
            places = slice(1) if tree.function == "/" else slice(1, None)
            return any(map(self._integrable, tree.arguments[places]))
        if tree.function in _INVERTIBLE:
            return any(map(self._integrable, tree.arguments))
        return tree.function in DISTRIBUTIONS

    def _sample(self, tree: Expression) -> Callable[[Points], Array]:
        names = (part.identifier for part in walk(tree) if isinstance(part, Name))
        sources: list[Source] = [*draws(tree), *(key for key in names if key in self._spread)]
        self.sampled.update(dict.fromkeys(sources))
        return lambda points: evaluate(tree, points)

    def _tails(self, tree: Expression) -> TailFunction:
        if not self._integrable(tree):
            self.leaves += 1
            value = self._sample(tree)
            return lambda points, t: point_tails(t, value(points))
        if isinstance(tree, Name):
            self.leaves += 1
            low, high = end_keys(tree.identifier)
            return lambda points, t: _defined(uniform_tails(t, points[low], points[high]), t == t)
        function, arguments = cast(Call, tree).function, cast(Call, tree).arguments
        if function in DISTRIBUTIONS:
            return self._draw(function, arguments)
        if function == "-":
            inner = self._tails(arguments[0])
            return lambda points, t: _mirrored(inner(points, -t))
        if inverse := _INVERSES.get(function):
            inner = self._tails(arguments[0])
            return lambda points, t: inner(points, inverse(np.maximum(t, 0)))
        if function == "+":
            inner, rest = self._widest(function, arguments)
            return lambda points, t: inner(points, t - rest(points))
        if function in ("*", "/"):
            return self._product(function, arguments)
        if function in ("Min", "Max"):
            parts = [self._tails(argument) for argument in arguments]
            pair = _larger if function == "Max" else _smaller
            return lambda points, t: reduce(pair, (part(points, t) for part in parts))
        if function == "Choose":
            return self._choice(arguments[0], arguments[1:])
        if function == "If":
            return self._branches(*arguments)
        return self._branches(tree, Number(1), Number(0))

    def _draw(self, function: str, arguments: Iterable[Expression]) -> TailFunction:
        self.leaves += 1
        distribution, parameters = DISTRIBUTIONS[function], list(map(self._sample, arguments))

        def tails(points: Points, t: Array) -> Tails:
            given = [parameter(points) for parameter in parameters]
            found = distribution.tails(t, *given)
            return _defined(found, distribution.valid(*given) & ~np.isnan(found.below))

        return tails

    def _widest(
        self, function: str, operands: tuple[Expression, ...]
    ) -> tuple[TailFunction, Callable[[Points], Array]]:
        """The tails of the operand that is best integrated, and the value of all the others."""

        def merit(operand: Expression) -> tuple[bool, bool, float]:
            kinds = [DISTRIBUTIONS[draw.function].discrete for draw in draws(operand)]
            values = np.atleast_2d(evaluate(operand, self._pilot))
            width = values.std(axis=1) / (1 if function == "+" else np.abs(values).mean(axis=1))
            return not all(kinds), bool(kinds), float(np.nan_to_num(width).mean())

        best = max(filter(self._integrable, operands), key=merit)
        others = tuple(operand for operand in operands if operand is not best) or (Number(0),)
        return self._tails(best), self._sample(Call(function, others))

    def _product(self, function: str, operands: tuple[Expression, ...]) -> TailFunction:
        if function == "/":
            inner = self._tails(operands[0])
            factor = self._sample(Call("/", (Number(1), operands[1])))
        elif event := next((x for x in operands if _is_event(x) and self._integrable(x)), None):
            others = tuple(operand for operand in operands if operand is not event)
            rest = Call("*", others) if len(others) > 1 else others[0]
            return self._branches(event, rest, Number(0))
        else:
            inner, factor = self._widest(function, operands)

        def tails(points: Points, t: Array) -> Tails:
            scale = factor(points)
            found = inner(points, t / scale)
            if np.any(scale < 0):
                found = either(scale < 0, _mirrored(found), found)
            return either(scale == 0, point_tails(t, 0.0), found) if np.any(scale == 0) else found

        return tails

    def _choice(self, index: Expression, options: Iterable[Expression]) -> TailFunction:
        chosen, parts = self._sample(index), [self._tails(option) for option in options]

        def tails(points: Points, t: Array) -> Tails:
            place = np.floor(chosen(points))
            found = _defined(point_tails(t, 0.0), place == place)
            for number, part in enumerate(parts):
                if np.any(place == number):
                    found = either(place == number, part(points, t), found)
            return found

        return tails

    def _branches(self, condition: Expression, then: Expression, other: Expression) -> TailFunction:
        chances, if_true, if_false = self._chances(condition), self._tails(then), self._tails(other)

        def tails(points: Points, t: Array) -> Tails:
            true, false = chances(points)
            pairs = zip(if_true(points, t), if_false(points, t), strict=True)
            return Tails(*(true * a + false * b for a, b in pairs))

        return tails

    def _chances(self, condition: Expression) -> Callable[[Points], tuple[Array, Array]]:
        """The probabilities that a condition is true, and that it is false."""
        function = condition.function if isinstance(condition, Call) else ""
        sides, difference = _SIDES["<>"], condition
        if isinstance(condition, Call) and self._integrable(condition):
            if function in ("And", "Or"):
                parts = [self._chances(argument) for argument in condition.arguments]
                pair = _both if function == "And" else _any
                return lambda points: reduce(pair, (part(points) for part in parts))
            if function in COMPARISONS:
                left, right = condition.arguments
                sides, difference = _SIDES[function], Call("+", (left, Call("-", (right,))))
        inner = self._tails(difference)

        def chances(points: Points) -> tuple[Array, Array]:
            tails = inner(points, np.float64(0))
            false = sum(part for side, part in enumerate(tails) if side not in sides)
            return sum(tails[side] for side in sides), false

        return chances


def _is_event(tree: Expression) -> bool:
    """Whether it is always 0 or 1."""
    return isinstance(tree, Call) and tree.function in ("Bernoulli", "And", "Or", *COMPARISONS)


def _defined(tails: Tails, where: Array) -> Tails:
    return tails if np.all(where) else either(where, tails, Tails(0.0, 0.0, 0.0))


def _mirrored(tails: Tails) -> Tails:
    return Tails(tails.above, tails.at, tails.below)


def _larger(a: Tails, b: Tails) -> Tails:
    """Of the maximum of two independent numbers."""
    at = a.at * (b.below + b.at) + a.below * b.at
    return Tails(a.below * b.below, at, a.above * sum(b) + (a.below + a.at) * b.above)


def _smaller(a: Tails, b: Tails) -> Tails:
    return _mirrored(_larger(_mirrored(a), _mirrored(b)))


def _both(a: tuple[Array, Array], b: tuple[Array, Array]) -> tuple[Array, Array]:
    return a[0] * b[0], a[1] * (b[0] + b[1]) + a[0] * b[1]


def _any(a: tuple[Array, Array], b: tuple[Array, Array]) -> tuple[Array, Array]:
    false, true = _both(a[::-1], b[::-1])
    return true, false
