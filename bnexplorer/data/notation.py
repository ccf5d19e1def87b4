"""Findings as people type them, in a cell or on the command line."""

import math
import re

from bnexplorer.formats.reading.numbers import UNSIGNED
from bnexplorer.model import (
    BNExplorerError,
    Finding,
    InRange,
    Intervened,
    InvalidFinding,
    Kind,
    Likelihood,
    Network,
    Node,
    Observed,
    RuledOut,
)
from bnexplorer.model.names import Names, find_variable, number_readings

_NOT = re.compile(r"(?:≠|!=)(.*)", re.DOTALL)
_DO = re.compile(r"do\s*\((.*)\)", re.DOTALL | re.IGNORECASE)
_BOUND = re.compile(r"(<=|>=|[<>≤≥])(.+)")
_RANGE = re.compile(r"(.{1,40}?)(?:\.\.| to )(.+)")
_BRACKETS = re.compile(r"\[([^,]+),([^,]+)\]")
_SET = re.compile(r"(~?)\{(.*)\}")
_WEIGHTED = re.compile(rf"(\S+)\s+({UNSIGNED})")
_PLACE = re.compile(r"#(\d{1,9})")


def parse_finding(node: Node, text: str) -> Finding:
    """The finding that the text stands for.

    | text | finding |
    | --- | --- |
    | `yes` | a state, by its name or label |
    | `!=a,b` | states that are ruled out |
    | `~0.8:0.2` | a likelihood (virtual evidence) |
    | `45` | for a numeric variable, the state that holds the number |
    | `30..50`, `>=30`, `<50` | for a numeric variable, a range |
    | `do(no)` | an intervention |
    | `#0`, `{a, b}`, `~{a, b}`, `[30, 50]` | as in Netica: a state by place, sets, a range |
    | `{a 0.8, b 0.2}` | as in Netica: a likelihood |

    Raises:
        UnknownName: The variable has no such state, or the text could mean two.
        InvalidFinding: The finding does not fit the variable.
    """
    return FindingParser(node).parse(text)


def parse_named_finding(network: Network, text: str) -> tuple[str, Finding]:
    """A variable and its finding, as in `Smoker=yes`, `Age>=30` or `do(Smoker=no)`.

    Names may hold the signs themselves, so it is split where the network knows both sides.
    """
    variables = Names.of_variables(network)
    splits = _splits(text)
    if intervention := _DO.fullmatch(text.strip()):
        splits = [(name, f"do({cell})") for name, cell in _splits(intervention[1])] + splits
    if not splits:
        raise InvalidFinding(f"A finding is written VAR=STATE, which {text!r} is not.")
    findings, errors = [], []
    for name, cell in [split for split in splits if variables.matches(split[0])] or splits[:1]:
        try:
            variable = find_variable(network, name)
            findings.append((variable, parse_finding(network.node(variable), cell)))
        except BNExplorerError as error:
            errors.append(error)
    if len(set(findings)) > 1:
        raise InvalidFinding(f"{text!r} could be about {findings[0][0]!r} or {findings[1][0]!r}.")
    if not findings:
        raise errors[0]
    return findings[0]


def _splits(text: str) -> list[tuple[str, str]]:
    """Each way to read the text as a variable and what a spreadsheet's cell would hold."""
    signs = re.finditer("(?=(!=|[=≠~<>≤≥]))", text)
    return [(text[: at.start()], text[at.start() :].removeprefix("=")) for at in signs]


def parse_number(text: str, decimal_mark: str = "") -> float | None:
    """The number, if the text is one. Raises `InvalidFinding` if it could be two."""
    readings = number_readings(text, decimal_mark)
    if len(readings) > 1:
        raise InvalidFinding(
            f"{text.strip()!r} could mean {float(readings[0]):g} or {float(readings[1]):g}: "
            "write it without a thousands separator, or with another number of decimals."
        )
    return float(readings[0]) if readings else None


class FindingParser:
    """`parse_finding` for many texts about one variable."""

    def __init__(self, node: Node, decimal_mark: str = ".") -> None:
        self._node, self._decimal_mark = node, decimal_mark
        self.states = Names.of_states(node)

    def parse(self, text: str) -> Finding:
        if self._node.kind is Kind.UTILITY:
            raise InvalidFinding(f"{self._node.name!r} is a utility, which cannot be observed.")
        finding = None if self.states.matches(text) else self._with_sign(text.strip())
        if finding is None:
            return Observed(self._state(text))
        finding.vector(self._node)  # Raises unless it fits.
        return finding

    def understands(self, text: str) -> bool:
        try:
            return bool(self.parse(text))
        except BNExplorerError:
            return False

    def _with_sign(self, text: str) -> Finding | None:
        if excluded := _NOT.fullmatch(text):
            parts = [excluded[1]] if self.states.matches(excluded[1]) else excluded[1].split(",")
            return RuledOut(dict.fromkeys(map(self._state, parts)))
        if listed := _SET.fullmatch(text):
            return self._set(listed[2], excluded=bool(listed[1]))
        if text.startswith("~"):
            try:
                return Likelihood(tuple(map(float, text[1:].replace(",", ".").split(":"))))
            except ValueError:
                problem = f"A likelihood is written like ~0.8:0.2, which {text!r} is not."
                raise InvalidFinding(problem) from None
        if intervention := _DO.fullmatch(text):
            return Intervened(self._state(intervention[1]))
        if (bound := _BOUND.fullmatch(text)) and (limit := self._number(bound[2])) is not None:
            return self._beyond(bound[1], limit)
        if ends := _RANGE.fullmatch(text) or _BRACKETS.fullmatch(text):
            low, high = map(self._number, ends.groups())
            if low is not None and high is not None:
                return InRange(low, high) if low != high else Observed(self._state(ends[1]))
        return None

    def _set(self, text: str, excluded: bool) -> Finding:
        """Netica's {a, b} for one of these, ~{a, b} for none, and {a .8, b .2} for a likelihood."""
        parts = [part.strip() for part in text.split(",")]
        pairs = [found for part in parts if (found := _WEIGHTED.fullmatch(part))]
        if len(pairs) == len(parts) and not excluded and not any(map(self.states.matches, parts)):
            weights = {self._state(pair[1]): float(pair[2]) for pair in pairs}
            return Likelihood(tuple(weights.get(state, 0.0) for state in self._node.states))
        listed = set(map(self._state, parts))
        return RuledOut(state for state in self._node.states if (state in listed) == excluded)

    def _beyond(self, sign: str, limit: float) -> Finding:
        side = InRange(low=limit) if sign[0] in ">≥" else InRange(high=limit)
        lower, upper = self._node.require_quantity().bounds()
        at_limit = (lower == limit) & (upper == limit)
        if sign not in ("<", ">") or not at_limit.any():
            return side
        # A range holds its ends, so it cannot leave out a state that stands for the limit itself.
        outside = at_limit | (side.vector(self._node) == 0)
        return RuledOut(s for s, out in zip(self._node.states, outside, strict=True) if out)

    def _state(self, text: str) -> str:
        node = self._node
        if (state := self.states.find(text, self._decimal_mark)) is not None:
            return state
        if node.quantity and (value := self._number(text)) is not None:
            return node.state_holding(value)
        if (place := _PLACE.fullmatch(text.strip())) and int(place[1]) < len(node.states):
            return node.states[int(place[1])]
        raise self.states.unknown(f"{node.name!r} has no state {text.strip()!r}", text)

    def _number(self, text: str) -> float | None:
        if (quantity := self._node.quantity) and quantity.unit:
            text = text.strip().removesuffix(quantity.unit)
        value = parse_number(text, self._decimal_mark)
        return value if value is not None and math.isfinite(value) else None
