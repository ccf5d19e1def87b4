"""What reading and writing XDSL agree on."""

from collections.abc import Sequence

from bnexplorer.model import DiagnosticRole

APPLICATION = "BN Explorer"
SAMPLES = "10000"
INTERIOR = "e5f6f7"
OUTLINE = "000080"
FONT = {"color": "000000", "name": "Arial", "size": "8"}
ICON_SIZE = (80, 40)
ROLES = {"target": DiagnosticRole.FAULT, "observation": DiagnosticRole.TEST}

STATE_CODE = "GeNIe label of "
"""Starts the name of the property for a label such as F12, which is GeNIe's and not for show."""


def to_prose(text: str) -> str:
    """GeNIe spells a line break in a name, a comment or a caption with a backslash."""
    return text.strip().replace("\\", "\\\\").replace("\n", "\\n")


def from_prose(text: str) -> str:
    return "\\".join([part.replace("\\n", "\n") for part in text.split("\\\\")])


def strength_order(link: Sequence[Sequence[float]]) -> list[int]:
    """A parent's states in the order of a noisy-MAX node: one that has no effect comes last."""
    neutral = [state for state, row in enumerate(link) if not any(row[:-1])][-1:]
    return [state for state in range(len(link)) if state not in neutral] + neutral
