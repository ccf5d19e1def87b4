"""The command line."""


def main() -> None:
    # Worker processes import the program's entry point again, and need none of this.
    from bnexplorer.cli.app import run
    from bnexplorer.inference.garbage_collection import collect_rarely

    collect_rarely()
    raise SystemExit(run())
