"""What every engine offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from bnexplorer.inference.findings import Findings
from bnexplorer.model import Finding, Network, Table


class Engine(ABC):
    def __init__(self, network: Network, budget: int) -> None:
        self.network = network
        self.budget = budget
        self.findings = Findings(network)

    def set_finding(self, variable: int, finding: Finding | None) -> None:
        """Enter, replace or retract a finding."""
        self.findings.set(variable, finding)

    @abstractmethod
    def posteriors(self, targets: Sequence[int]) -> list[Table]:
        """Raises `ImpossibleEvidence` wherever the clash lies, even in a pruned part."""

    @abstractmethod
    def log_evidence(self) -> float:
        """The natural logarithm of P(e). Raises `ImpossibleEvidence` if that is 0."""
