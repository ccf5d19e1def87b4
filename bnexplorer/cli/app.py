"""The list of commands, and the one place where errors become a sentence and an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import typer
from typer.main import get_group

from bnexplorer.cli.repairs import saying_repairs
from bnexplorer.cli.shared_options import add_shared_options
from bnexplorer.model import BNExplorerError

COMMANDS = {
    "window": "window",
    "query": "query",
    "batch": "data.batch",
    "learn": "data.learn",
    "validate": "data.validate",
    "sample": "data.sample",
    "why": "analyse",
    "suggest": "analyse",
    "sensitivity": "analyse",
    "conflict": "analyse",
    "explain": "analyse",
    "joint": "analyse",
    "diagnose": "diagnose",
    "decide": "decide",
    "export": "export",
    "report": "report",
    "convert": "convert",
    "order": "order",
    "calibrate": "calibrate",
    "experiment": "experiment",
}
"""Each command's function, and its module. Only that of the command in use is imported."""

_HELP = """Explore discrete Bayesian networks.

With no command, `bnexplorer FILE` opens the window, and `bnexplorer` opens it on a sample.
"""


def run(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments == ["--version"]:
        from importlib.metadata import version  # Slow to load.

        print(f"bnexplorer {version('bnexplorer')}")
        return 0
    if not arguments or arguments[0] not in {"-h", "--help", *COMMANDS}:
        if arguments and not arguments[0].startswith("-") and not os.path.lexists(arguments[0]):
            return _fail(f"There is no file or command {arguments[0]!r}; see --help.", status=2)
        arguments.insert(0, "window")

    app = typer.Typer(
        help=_HELP,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        app.command()(getattr(import_module(f"bnexplorer.cli.{COMMANDS[name]}"), name))
    group = get_group(app)
    add_shared_options(group)
    try:
        with saying_repairs():
            return group.main(arguments, "bnexplorer", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _fail(error.format_message(), status=2)
    except (BNExplorerError, OSError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("The computation ran out of memory.")


def _fail(message: str, status: int = 1) -> int:
    print(f"bnexplorer: {' '.join(message.splitlines())}", file=sys.stderr)
    return status
