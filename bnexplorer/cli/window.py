"""`bnexplorer [FILE]`."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from bnexplorer.model import BNExplorerError


def window(file: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None) -> None:
    """Open the window. This is the default command."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise BNExplorerError("The window needs a display; see --help for commands that do not.")
    from bnexplorer.gui.app import run

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would sit on KeyboardInterrupt.
    raise typer.Exit(run(file))
