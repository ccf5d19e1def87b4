"""The fields of a workspace file, as docs/workspace-file.md describes them.

Files that have been saved must open for ever, so no field here may change its name, meaning or
default, or become stricter. A new field needs a default and a higher `VERSION`.
"""

import sys
from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = "bnexplorer-workspace"
VERSION = 1

Number = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Weight = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
Point = tuple[Number, Number]
Graph = Literal["dag", "moral", "cliques"]
Tab = Literal[Graph, "side_by_side"]


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Line(Record, frozen=True):
    """A record that is written on one line."""


class Camera(Line, frozen=True):
    centre: Point
    zoom: Annotated[float, Meta(gt=0, le=100)]


class View(Record, frozen=True):
    """How the work was being looked at."""

    tab: Tab = "dag"
    cameras: dict[Graph, Camera] = {}
    """A graph with no camera is fitted to the window."""
    compact: bool = False
    fill_in: bool = False
    legend: bool = True
    minimap: bool = True


class Finding(Line, frozen=True):
    variable: str
    observed: str | None = None
    ruled_out: tuple[str, ...] | None = None
    likelihood: tuple[Weight, ...] | None = None


class Case(Record, frozen=True):
    name: str
    findings: tuple[Finding, ...] = ()


class UnfinishedRow(Line, frozen=True):
    row: int
    """Counted from 1, as in every message."""
    entries: tuple[Number, ...]


class Variable(Record, frozen=True, kw_only=True):
    name: str
    title: str = ""
    description: str = ""
    states: tuple[str, ...]
    parents: tuple[str, ...] = ()
    original_position: Point | None = None
    position: Point | None = None
    carries_evidence: bool = False
    table: list[list[float]]
    unfinished_rows: tuple[UnfinishedRow, ...] = ()


class File(Record, frozen=True, kw_only=True):
    format: str
    version: int
    name: str = ""
    description: str = ""
    notes: str = ""
    variables: tuple[Variable, ...]
    findings: tuple[Finding, ...] = ()
    cases: tuple[Case, ...] = ()
    target: str | None = None
    pinned: tuple[str, ...] = ()
    ordering: tuple[str, ...] | None = None
    view: View | None = None
