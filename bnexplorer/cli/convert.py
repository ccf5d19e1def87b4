"""`bnexplorer convert`."""

from pathlib import Path
from typing import Annotated

import typer

from bnexplorer.cli.printing import say_losses
from bnexplorer.formats.api import is_whole
from bnexplorer.model import FormatError
from bnexplorer.workspace.documents import losses_on_saving, open_document, write_file


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A network, in any format we read.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="Its extension names the format.")],
    strict: Annotated[
        bool, typer.Option("--strict", help="Write nothing if anything would be lost.")
    ] = False,
) -> None:
    """Write a network in another format, saying first what that cannot hold."""
    opened = open_document(source)
    state = opened.state
    say_losses(lost := losses_on_saving(state, {}, target, opened.view))
    replaces_source = target.exists() and target.samefile(source)
    if not is_whole(lost) and (strict or replaces_source):
        raise FormatError(f"{target.name} was not written, because it cannot hold everything.")
    write_file(state, {}, target, opened.view)
