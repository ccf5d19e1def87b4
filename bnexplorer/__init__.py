"""Exact inference and exploration for discrete Bayesian networks."""

from bnexplorer import analysis
from bnexplorer.experiments.generator import Recipe, generate
from bnexplorer.figures import save_figure
from bnexplorer.formats import load, save
from bnexplorer.graphs.relevance import relevance
from bnexplorer.inference.api import Inference
from bnexplorer.model import (
    BNExplorerError,
    Case,
    Evidence,
    FormatError,
    ImpossibleEvidence,
    InvalidFinding,
    InvalidNetwork,
    Likelihood,
    Network,
    Node,
    Observed,
    RuledOut,
    TooLarge,
    UnknownName,
    editing,
)

__all__ = [
    "BNExplorerError",
    "Case",
    "Evidence",
    "FormatError",
    "ImpossibleEvidence",
    "Inference",
    "InvalidFinding",
    "InvalidNetwork",
    "Likelihood",
    "Network",
    "Node",
    "Observed",
    "Recipe",
    "RuledOut",
    "TooLarge",
    "UnknownName",
    "analysis",
    "editing",
    "generate",
    "load",
    "relevance",
    "save",
    "save_figure",
]
