"""Reading and writing network files: one module a format, and one validating builder."""

from bnexplorer.formats.api import load, losses, save
from bnexplorer.formats.registry import FORMATS, Format

__all__ = ["FORMATS", "Format", "load", "losses", "save"]
