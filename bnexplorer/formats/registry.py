"""The formats that BN Explorer knows. Adding one takes one entry in `FORMATS`."""

from collections.abc import Callable
from dataclasses import dataclass

from bnexplorer.formats import bif, uai
from bnexplorer.model import Network


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    """In lower case with the dot, the usual one first."""
    recognise: Callable[[str], bool]
    """Whether a file that starts with this text is in the format."""
    read: Callable[[str], Network]
    write: Callable[[Network], str] | None = None
    losses: Callable[[Network], list[str]] = lambda network: []
    """What `write` would drop or change, a sentence each."""
    has_evidence_files: bool = False


# The first to recognise a file reads it, so the strictest come first.
FORMATS: tuple[Format, ...] = (
    Format("UAI", (".uai",), uai.recognise_uai, uai.read_uai, has_evidence_files=True),
    Format("Ergo", (".erg",), uai.recognise_ergo, uai.read_ergo, has_evidence_files=True),
    Format("BIF", (".bif",), bif.recognise, bif.read),
)
