"""Refusing settings that make no sense."""

from bnexplorer.model import BNExplorerError

LARGEST_SEED = 2**31 - 1


class InvalidSetting(BNExplorerError, ValueError):
    """An experiment cannot be run, or a network generated, as asked."""


def require_within(subject: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InvalidSetting(f"{subject} must be from {least:,} to {most:,}, not {value:,}.")
