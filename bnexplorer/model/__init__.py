"""The immutable values that every other layer speaks in."""

from bnexplorer.model.errors import (
    BNExplorerError,
    Cancelled,
    FormatError,
    ImpossibleEvidence,
    InvalidFinding,
    InvalidNetwork,
    TooLarge,
    UnknownName,
)
from bnexplorer.model.evidence import Case, Evidence, Finding, Likelihood, Observed, RuledOut
from bnexplorer.model.network import Network
from bnexplorer.model.node import Node, Position, Table

__all__ = [
    "BNExplorerError",
    "Cancelled",
    "Case",
    "Evidence",
    "Finding",
    "FormatError",
    "ImpossibleEvidence",
    "InvalidFinding",
    "InvalidNetwork",
    "Likelihood",
    "Network",
    "Node",
    "Observed",
    "Position",
    "RuledOut",
    "Table",
    "TooLarge",
    "UnknownName",
]
