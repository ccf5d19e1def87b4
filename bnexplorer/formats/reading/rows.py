"""Checking a file's rows: rescaling those that are near enough, and finding those that are not."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnexplorer.formats.reading.family import ParsedFamily
from bnexplorer.model import FormatError, NoisyGate, Table
from bnexplorer.model.display import plural
from bnexplorer.model.local.cpt import ROW_SUM_TOLERANCE

ROUNDING_TOLERANCE = 0.00201
"""How far from 1 a row may sum and be rescaled without remark: six times 0.167 is 1.002."""

REPAIR_TOLERANCE = 0.0201
"""How far from 1 a row may sum and be rescaled at all: six times 0.17 is 1.02."""


class RowSums(Enum):
    """What a format allows a row to sum to."""

    ONE = auto()
    ANY_WEIGHT = auto()
    AT_MOST_ONE = auto()


class CheckedRows(NamedTuple):
    table: Table
    """Valid throughout: each faulty row has been made uniform."""
    original: Table
    faulty: NDArray[np.bool_]
    blank: NDArray[np.bool_]
    """The faulty rows that are missing or all 0, which is harmless where they cannot occur."""
    carries_evidence: bool

    def fault(self, row: int) -> str:
        """What is wrong with a faulty row, to follow its name in a sentence."""
        entries = self.original[row]
        if np.isnan(entries).all():
            return "is missing"
        if not np.isfinite(entries).all():
            return "has an entry that is no number"
        return (
            "has a negative entry" if entries.min() < 0 else f"sums to {entries.sum():.6g}, not 1"
        )


def check_rows(name: str, table: Table, rule: RowSums, repairs: list[str]) -> CheckedRows:
    """A row that the model accepts is kept bit for bit. More than rounding goes in `repairs`."""
    # The same sum as the model takes, so that both agree on the rows at the tolerance.
    sums = np.ascontiguousarray(table) @ np.ones(table.shape[1])
    error = np.abs(sums - 1)
    faulty = ~((table >= 0).all(axis=1) & np.isfinite(sums))
    short = rule is RowSums.AT_MOST_ONE and bool((1 - sums > ROW_SUM_TOLERANCE).any())
    if short:
        error[sums < 1] = 0
    faulty |= sums == 0 if rule is RowSums.ANY_WEIGHT else error > REPAIR_TOLERANCE
    error[faulty] = 0
    if rescaled := int(np.count_nonzero(error > ROUNDING_TOLERANCE)):
        repairs.append(
            f"Rescaled {plural(rescaled, 'row')} of {name!r} to sum to 1; "
            f"the furthest summed to {sums[error.argmax()]:.13g}."
        )
    valid = table / np.where(error > ROW_SUM_TOLERANCE, sums, 1)[:, None]
    valid[faulty] = 1 / table.shape[1]
    blank = faulty & (np.isnan(table) | (table == 0)).all(axis=1)
    return CheckedRows(valid, table, faulty, blank, short)


def check_gate(family: ParsedFamily, gate: NoisyGate, repairs: list[str]) -> NoisyGate:
    """The gate with its rounded rows rescaled. Raises if any is faulty."""
    name, table = family.child.name, gate.probability_rows()
    checked = check_rows(name, table, RowSums.ONE, repairs)
    if checked.faulty.any():
        labels = [f"row ({p.name} = {state})" for p in family.parents for state in p.states]
        row = int(checked.faulty.argmax())
        label = [*labels, "leak"][row]
        raise FormatError(f"{family.place()}The {label} of {name!r} {checked.fault(row)}.")
    return gate.with_probability_rows(checked.table)
