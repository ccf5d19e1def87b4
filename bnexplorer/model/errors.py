"""Every error that the product raises on purpose. Each message is a sentence fit to show."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from bnexplorer.model.display import format_bytes


class BNExplorerError(Exception):
    """The base of every error that the package raises. Its message names the cause."""


class FormatError(BNExplorerError):
    """A file cannot be read, or a network cannot be written in the format asked for."""


class InvalidNetwork(BNExplorerError, ValueError):
    """The nodes do not make a Bayesian network."""


class InvalidFinding(BNExplorerError, ValueError):
    """A finding does not fit its variable."""


class UnknownName(BNExplorerError, LookupError):
    """No variable, state or option has this name."""

    @classmethod
    def among(cls, problem: str, name: object, known: Iterable[str]) -> "UnknownName":
        """The error for `problem`, with the nearest known name if one is close."""
        by_fold = {candidate.casefold(): candidate for candidate in known}
        nearest = get_close_matches(str(name).casefold(), by_fold, n=1)
        return cls.suggesting(problem, by_fold[nearest[0]] if nearest else None, by_fold.values())

    @classmethod
    def suggesting(cls, problem: str, nearest: str | None, known: Collection[str]) -> "UnknownName":
        if nearest:
            return cls(f"{problem}; did you mean {nearest!r}?")
        if 0 < len(known) <= 8:
            return cls(f"{problem}; the choices are {', '.join(map(repr, known))}.")
        return cls(f"{problem}.")


class ImpossibleEvidence(BNExplorerError):
    """The findings have probability zero."""

    def __init__(self, message: str = "The findings cannot all hold: P(e) is 0.") -> None:
        super().__init__(message)


class TooLarge(BNExplorerError):
    """An exact answer needs more memory than the budget allows. Sizes are in bytes."""

    def __init__(self, needed: int, budget: int) -> None:
        super().__init__(needed, budget)
        self.needed = needed
        self.budget = budget

    def __str__(self) -> str:
        return (
            f"An exact answer needs {format_bytes(self.needed)} of memory, "
            f"over the budget of {format_bytes(self.budget)}."
        )


class Cancelled(BNExplorerError):
    """The caller withdrew the request."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)
