"""The one rule by which typed, pasted or imported text is matched to a name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from difflib import get_close_matches

from bnexplorer.model.errors import UnknownName
from bnexplorer.model.network import Network
from bnexplorer.model.node import Node

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_MOST_COMPARISONS = 20_000
"""Looking for a near miss reads every name, so a long run of misses stops getting suggestions."""


def folded(text: str) -> str:
    """The text less what spreadsheets and typists vary: case, spacing, a leading apostrophe."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("_", " ").replace("−", "-")
    return " ".join(text.split()).removeprefix("'")


def number_readings(text: str, decimal_mark: str = "") -> list[Decimal]:
    """The numbers that the text could be. Without the mark, "1,000" is one or a thousand."""
    text = folded(text)
    readings = [text.replace(",", ".")] if _NUMBER.fullmatch(text.replace(",", ".")) else []
    if grouped := _GROUPED.fullmatch(text):
        whole, separator, decimals = grouped.groups("")
        if not (readings and separator == decimal_mark):
            ungrouped = whole.replace(separator, "") + decimals.replace(",", ".")
            readings = [ungrouped] if decimal_mark else [*readings, ungrouped]
    return list(map(Decimal, readings))


class Names:
    """Finds a name as it is spelled, or else by a looser spelling, its label or its numeric value.

    Example:
        >>> Names(["very_low", "s2"], ["", "High"]).find("Very Low")
        'very_low'
        >>> Names(["very_low", "s2"], ["", "High"]).index("HIGH")
        1
    """

    def __init__(self, names: Sequence[str], labels: Sequence[str] = ()) -> None:
        self._places = {name: place for place, name in enumerate(names)}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        self._labels: dict[str, list[str]] = defaultdict(list)
        self._values: dict[Decimal, list[str]] = defaultdict(list)
        for name in names:
            self._spellings[folded(name)].append(name)
            for value in number_readings(name)[:1]:
                self._values[value].append(name)
        for name, label in zip(names, labels, strict=False):
            self._labels[folded(label)].append(name)
        self._comparisons = 0

    @classmethod
    def of_variables(cls, network: Network) -> "Names":
        return cls(network.variables, [node.title for node in network.nodes])

    @classmethod
    def of_states(cls, node: Node) -> "Names":
        return cls(node.states, node.annotation.state_labels)

    @property
    def are_numeric(self) -> bool:
        """Whether any name is itself a number."""
        return bool(self._values)

    def matches(self, text: str, decimal_mark: str = "") -> list[str]:
        """The names that the text could mean."""
        for exact in (text, text.strip()):
            if exact in self._places:
                return [exact]
        if not (key := folded(text)):
            return []
        if found := self._spellings.get(key) or self._labels.get(key):
            return found
        values = number_readings(key, decimal_mark) if self._values else ()
        return list(dict.fromkeys(name for v in values for name in self._values.get(v, ())))

    def find(self, text: str, decimal_mark: str = "") -> str | None:
        """The name that the text means, if any. Raises `UnknownName` if it could mean two."""
        found = self.matches(text, decimal_mark)
        if len(found) > 1:
            raise UnknownName(f"{text.strip()!r} could mean {found[0]!r} or {found[1]!r}.")
        return found[0] if found else None

    def index(self, text: str) -> int | None:
        """The place of the name that `find` gives."""
        name = self.find(text)
        return None if name is None else self._places[name]

    def nearest(self, text: str, similarity: float = 0.6) -> str | None:
        """The name that the text may be a misspelling of."""
        if self._comparisons > _MOST_COMPARISONS:
            return None
        known = self._labels | self._spellings
        self._comparisons += len(known)
        near = get_close_matches(folded(text)[:200], filter(None, known), 1, similarity)
        return known[near[0]][0] if near else None

    def unknown(self, problem: str, text: str) -> UnknownName:
        """The error for text that matches nothing, with the nearest name or the few choices."""
        return UnknownName.suggesting(problem, self.nearest(text), self._places)


def find_variable(network: Network, text: str) -> str:
    """The variable that the text means. Raises `UnknownName` unless there is exactly one."""
    if text in network:
        return text
    names = Names.of_variables(network)
    if (name := names.find(text)) is None:
        raise names.unknown(f"There is no variable {text!r}", text)
    return name
