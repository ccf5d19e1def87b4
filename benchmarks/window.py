"""Drive the real window and time its features. Needs a display.

    python benchmarks/window.py NETWORK... [--generated 1000 10000] [--only TEXT]

Each network gets a new process. For every feature the table gives the time until all work has
ended, and after the slash the longest that the window's thread was held meanwhile. Dialogs
are answered at once, and files are chosen in Qt's own dialog.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bnexplorer


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the window's features.")
    parser.add_argument("networks", nargs="*", type=Path)
    parser.add_argument("--generated", nargs="*", type=int, default=[], metavar="VARIABLES")
    parser.add_argument("--only", default="", metavar="TEXT", help="rows whose name holds this")
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.launched:
        from window_rows import measure

        print(json.dumps(measure(args.networks[0], args.launched, args.only)))
        return

    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        for variables in args.generated:
            args.networks.append(Path(scratch, f"{variables}.bif"))
            recipe = bnexplorer.Recipe(variables, mean_parents=1.5, mean_states=2.3)
            bnexplorer.save(bnexplorer.generate(recipe), args.networks[-1])
        for path in args.networks:
            command = [sys.executable, __file__, str(path), f"--only={args.only}"]
            command.append(f"--launched={time.time()}")
            columns[path.name.partition(".")[0]] = json.loads(subprocess.check_output(command))
    print("| ms | " + " | ".join(columns) + " |\n" + "| --- " * (len(columns) + 1) + "|")
    for row in dict.fromkeys(row for rows in columns.values() for row in rows):
        print(f"| {row} | " + " | ".join(rows.get(row, "") for rows in columns.values()) + " |")


if __name__ == "__main__":
    main()
