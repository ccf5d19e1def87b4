"""The free-text properties that BIF and XMLBIF share."""

import re
from collections.abc import Iterable

from bnexplorer.formats.builder import Variable
from bnexplorer.formats.numbers import parse_position

_PROPERTY = re.compile(r"\s*(\w+)\s*(?:= ?)?(.*)", re.DOTALL)


def parse_properties(texts: Iterable[str]) -> dict[str, str]:
    """`position = (1, 2)` and `observed yes`, by lower-case name."""
    return {match[1].lower(): match[2] for text in texts if (match := _PROPERTY.match(text))}


def described_variable(name: str, states: list[str], properties: dict[str, str]) -> Variable:
    return Variable(
        name,
        states,
        title=properties.get("label", ""),
        description=properties.get("description", ""),
        position=parse_position(properties["position"]) if "position" in properties else None,
    )
