"""What one step of a walk shows. Variables go by name here, and cliques by number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from bnexplorer.inference.ctp import Port

Names = frozenset[str]
Edge = tuple[str, str]


@dataclass(frozen=True)
class NetworkPicture:
    directed: bool = True
    observable: bool = True
    """False where findings play no part."""
    lit: Names = frozenset()
    faded: Names = frozenset()
    barren: Names = frozenset()
    separated: Names = frozenset()
    marriages: tuple[Edge, ...] = ()
    fill_in: tuple[Edge, ...] = ()
    lit_edges: frozenset[Edge] = frozenset()
    cut_edges: frozenset[Edge] = frozenset()
    tags: Mapping[str, str] = field(default_factory=dict)
    """A word or two to hang on a variable."""
    focus: Names = frozenset()
    """What to look at if the whole is too large to read."""


class PortState(Enum):
    EMPTY = "Empty port"
    EMPTIED = "Just emptied"
    FRESH = "Fresh message"
    REUSED = "Kept for reuse"


@dataclass(frozen=True)
class TreePicture:
    lit: frozenset[int] = frozenset()
    faded: frozenset[int] = frozenset()
    unjoined: frozenset[Port] = frozenset()
    """The edges that are not there yet."""
    lit_edges: frozenset[Port] = frozenset()
    ports: Mapping[Port, PortState] | None = None
    """Those left out are empty. None is a tree that has no ports yet."""
    travelling: Port | None = None
    tags: Mapping[int, str] = field(default_factory=dict)
    focus: frozenset[int] = frozenset()


Picture = NetworkPicture | TreePicture


class Caption(NamedTuple):
    heading: str
    sentence: str
    formula: str = ""
    """HTML, for its subscripts. Names in it are escaped."""


class Listing(NamedTuple):
    """A table as text."""

    title: str
    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    text_columns: int = 1


@dataclass(frozen=True)
class Frame:
    captions: tuple[Caption, ...]
    pictures: tuple[Picture, ...]
    tally: Listing | None = None
    operations: int = 0
    """The multiplications so far."""
    eliminated: tuple[str, ...] = ()
    choices: Names = frozenset()
    """The variables that could be summed out next."""
    sent: int = 0
    """How many messages this question has sent so far."""
