"""Writing a workspace file: the same work always gives the same text, a table row to a line."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
import numpy as np

from bnexplorer.formats import bnx_schema as schema
from bnexplorer.formats.bnx import document_of
from bnexplorer.formats.document import Document
from bnexplorer.formats.limits import MAX_ENTRIES, MAX_FILE_BYTES
from bnexplorer.model import Evidence, FormatError, Likelihood, Node, Observed, RuledOut, Table
from bnexplorer.model.display import format_bytes, format_count
from bnexplorer.model.progress import checkpoint

_ENTRIES_AT_A_TIME = 5_000
"""Few enough that a thread which is writing never holds up the window's."""

_inline = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=float).encode


def write(document: Document) -> str:
    """Raises rather than give a text that could not be opened again."""
    network = document.network
    if sum(node.table.size for node in network.nodes) > MAX_ENTRIES:
        raise FormatError(f"A workspace file holds up to {format_count(MAX_ENTRIES)} entries.")
    file = schema.File(
        format=schema.FORMAT,
        version=schema.VERSION,
        name=network.name,
        description=network.description,
        notes=document.notes,
        variables=tuple(_variable(node, document) for node in network.nodes),
        findings=_findings(document.evidence),
        cases=tuple(schema.Case(case.name, _findings(case.evidence)) for case in network.cases),
        target=document.target,
        pinned=document.pinned,
        ordering=document.ordering,
        view=document.view,
    )
    document_of(file, network)
    try:
        text = "".join(_pieces(file, "\n")) + "\n"
    except ValueError:
        raise FormatError("A workspace file cannot hold a number that is not finite.") from None
    # Half a surrogate pair has no UTF-8, but the escape that stands in for it is valid JSON.
    data = text.encode(errors="backslashreplace")
    if len(data) > MAX_FILE_BYTES:
        raise FormatError(f"A workspace file holds up to {format_bytes(MAX_FILE_BYTES)}.")
    return data.decode()


def _variable(node: Node, document: Document) -> schema.Variable:
    drafts = sorted(document.drafts.get(node.name, {}).items())
    table: Any = node.table  # Its rows become lists a few at a time, in `_rows`.
    return schema.Variable(
        name=node.name,
        title=node.title,
        description=node.description,
        states=node.states,
        parents=node.parents,
        original_position=node.position,
        position=document.positions.get(node.name),
        carries_evidence=bool(node.carries_evidence),
        table=table,
        unfinished_rows=tuple(schema.UnfinishedRow(int(row) + 1, typed) for row, typed in drafts),
    )


def _findings(evidence: Evidence) -> tuple[schema.Finding, ...]:
    return tuple(
        schema.Finding(
            variable,
            observed=finding.state if isinstance(finding, Observed) else None,
            ruled_out=finding.states if isinstance(finding, RuledOut) else None,
            likelihood=finding.weights if isinstance(finding, Likelihood) else None,
        )
        for variable, finding in evidence.items()
    )


def _pieces(value: object, margin: str) -> Iterator[str]:
    """The JSON of a value, on a line that starts with `margin`."""
    inner = margin + "  "
    if isinstance(value, schema.Line):
        yield _inline(_fields(value))
    elif isinstance(value, np.ndarray):
        yield f"[{inner}{f',{inner}'.join(_rows(value, inner))}{margin}]"
    elif isinstance(value, schema.Record | dict):
        fields = _fields(value) if isinstance(value, schema.Record) else value
        yield "{"
        for number, (name, field) in enumerate(fields.items()):
            yield f'{"," if number else ""}{inner}"{name}": '
            yield from _pieces(field, inner)
        yield f"{margin if fields else ''}}}"
    elif isinstance(value, tuple) and value and isinstance(value[0], schema.Record):
        for number, record in enumerate(value):
            yield f"{',' if number else '['}{inner}"
            yield from _pieces(record, inner)
        yield f"{margin}]"
    else:
        yield _inline(value)


def _fields(record: schema.Record) -> dict[str, object]:
    """The fields that differ from their defaults."""
    defaults = _defaults(type(record))
    return {
        name: value
        for name, value in msgspec.structs.asdict(record).items()
        if isinstance(value, np.ndarray) or value != defaults[name]
    }


@cache
def _defaults(kind: type[schema.Record]) -> dict[str, object]:
    return {
        field.name: field.default_factory() if callable(field.default_factory) else field.default
        for field in msgspec.structs.fields(kind)
    }


def _rows(table: Table, margin: str) -> Iterator[str]:
    """Runs of rows, each number in the fewest digits that read back as the same bits."""
    step = 1 + _ENTRIES_AT_A_TIME // table.shape[1]
    for start in range(0, len(table), step):
        checkpoint()
        rows = msgspec.json.encode(table[start : start + step].tolist()).decode()[1:-1]
        yield rows.replace(",", ", ").replace("], ", f"],{margin}")
