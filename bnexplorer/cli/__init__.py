"""The command line."""


def main() -> None:
    # Worker processes import the program's entry point again, and need none of this.
    from bnexplorer.cli.app import run

    raise SystemExit(run())
