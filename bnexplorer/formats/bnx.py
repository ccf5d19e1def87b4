"""Reading a workspace file, which is JSON. Nothing is repaired and nothing is skipped."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from bnexplorer.formats import bnx_schema as schema
from bnexplorer.formats.document import Document
from bnexplorer.formats.limits import MAX_ENTRIES
from bnexplorer.model import (
    BNExplorerError,
    Case,
    Evidence,
    Finding,
    FormatError,
    Likelihood,
    Network,
    Node,
    Observed,
    RuledOut,
)
from bnexplorer.model.display import format_count, plural
from bnexplorer.model.progress import checkpoint

EXTENSION = ".bnx"

_SIGNATURE = re.compile(rf'"format"\s*:\s*"{schema.FORMAT}"')


def recognise(text: str) -> bool:
    return text.lstrip().startswith("{") and bool(_SIGNATURE.search(text))


def read(text: str) -> Document:
    file = _validated(_parsed(text))
    if sum(len(v.table) * len(v.states) for v in file.variables) > MAX_ENTRIES:
        raise FormatError(f"The tables pass the limit of {format_count(MAX_ENTRIES)} entries.")
    return document_of(file, Network(map(_node, file.variables)))


def document_of(file: schema.File, bare: Network) -> Document:
    """The file's work on a network of its variables. Raises unless all of it fits them."""
    cases = [
        Case(case.name, _evidence(bare, case.findings, f"the case {case.name!r}"))
        for case in file.cases
    ]
    with _within("the target"):
        if file.target is not None:
            bare.index(file.target)
    with _within("the pinned targets"):
        _refuse_repeats(bare.node(name).name for name in file.pinned)
    with _within("the ordering"):
        if file.ordering is not None:
            bare.permutation(file.ordering)
    return Document(
        Network(bare.nodes, name=file.name, description=file.description, cases=cases),
        evidence=_evidence(bare, file.findings, "the findings"),
        target=file.target,
        pinned=file.pinned,
        positions={v.name: v.position for v in file.variables if v.position},
        notes=file.notes,
        ordering=file.ordering,
        drafts={v.name: _drafts(v) for v in file.variables if v.unfinished_rows},
        view=file.view,
    )


def _parsed(text: str) -> dict[str, Any]:
    """The standard parser gives line numbers, and shows the repeats that a bad merge leaves."""

    def record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        checkpoint()
        fields = dict(pairs)
        if len(fields) < len(pairs):
            with _within(repr(fields["name"]) if "name" in fields else "the file"):
                _refuse_repeats(key for key, _ in pairs)
        return fields

    try:
        data: dict[str, Any] = json.loads(text, object_pairs_hook=record)
    except json.JSONDecodeError as error:
        fault = "is cut off" if error.pos >= len(text.rstrip()) else "is not valid JSON"
        place = f"line {error.lineno}, column {error.colno}"
        raise FormatError(f"It {fault} at {place}: {error.msg.removesuffix(' at')}.") from None
    except (RecursionError, ValueError):
        raise FormatError("It has brackets nested too deeply, or a number too long.") from None
    return data


def _validated(data: dict[str, Any]) -> schema.File:
    version = data.get("version")
    if data.get("format") != schema.FORMAT or type(version) is not int or version < 1:
        raise FormatError(f'It needs "format": "{schema.FORMAT}" and a "version" of 1 or more.')
    if version > schema.VERSION:
        raise FormatError(
            f"It was saved by a newer BN Explorer, as version {version} of the workspace file; "
            f"this one reads up to version {schema.VERSION}. Update BN Explorer to open it."
        )
    try:
        return msgspec.convert(data, schema.File)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem = str(error).replace("`$.", "`").replace(" - at ", " at ")
        if index := re.search(r"at `variables\[(\d+)\]", problem):
            variable = data["variables"][int(index[1])]
            if isinstance(variable, dict) and "name" in variable:
                problem = f"In the variable {variable['name']!r}: {problem}"
        raise FormatError(f"{problem}.") from None


def _node(variable: schema.Variable) -> Node:
    checkpoint()
    with _within(f"the table of {variable.name!r}"):
        for number, row in enumerate(variable.table, 1):
            _check_width(variable, number, len(row))
    return Node(
        variable.name,
        variable.states,
        variable.parents,
        variable.table,
        title=variable.title,
        description=variable.description,
        position=variable.original_position,
        carries_evidence=variable.carries_evidence,
    )


def _drafts(variable: schema.Variable) -> dict[int, tuple[float, ...]]:
    with _within(f"the unfinished rows of {variable.name!r}"):
        _refuse_repeats(draft.row for draft in variable.unfinished_rows)
        for draft in variable.unfinished_rows:
            if not 1 <= draft.row <= len(variable.table):
                raise FormatError(f"The table has no row {draft.row}.")
            _check_width(variable, draft.row, len(draft.entries))
    return {draft.row - 1: draft.entries for draft in variable.unfinished_rows}


def _check_width(variable: schema.Variable, row: int, width: int) -> None:
    if width != len(variable.states):
        entries, states = plural(width, "entry", "entries"), plural(len(variable.states), "state")
        raise FormatError(f"Row {row} has {entries} for {states}.")


def _evidence(network: Network, findings: tuple[schema.Finding, ...], place: str) -> Evidence:
    with _within(place):
        _refuse_repeats(finding.variable for finding in findings)
        evidence = Evidence((finding.variable, _finding(finding)) for finding in findings)
        network.check(evidence)
    return evidence


def _finding(finding: schema.Finding) -> Finding:
    match finding.observed, finding.ruled_out, finding.likelihood:
        case str(state), None, None:
            return Observed(state)
        case None, tuple(states), None:
            return RuledOut(states)
        case None, None, tuple(weights):
            return Likelihood(weights)
    raise FormatError(
        f'{finding.variable!r} needs exactly one of "observed", "ruled_out" and "likelihood".'
    )


def _refuse_repeats(items: Iterable[object]) -> None:
    for item, count in Counter(items).items():
        if count > 1:
            raise FormatError(f"{item!r} is given more than once.")


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except BNExplorerError as error:
        raise FormatError(f"In {place}: {error}") from None
